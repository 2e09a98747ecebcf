// What a run has to say about its inputs, as opposed to its findings.
#pragma once

#include "Support/Record.h"

namespace catscan {

enum class FailureKind : uint8_t {
  Unreadable,
  /// An index of a part of the build leaves the source to another part.
  InOtherIndex,
  Last = InOtherIndex
};

/// Something that could not be analysed. A run with any is never clean.
struct Failure {
  Path File;
  /// A whole sentence without a full stop. It names the file, and the remedy if there is one.
  std::string Reason;
  FailureKind Kind = FailureKind::Unreadable;

  CATSCAN_RECORD(Failure, File, Reason, Kind);
};

struct Diagnostics {
  std::vector<Failure> Failures;
  /// Lines for the summary, such as which build plan was chosen.
  std::vector<std::string> Notes;

  void fail(Path File, Error Cause) {
    Failures.push_back({File, llvm::toString(std::move(Cause))});
  }

  CATSCAN_RECORD(Diagnostics, Failures, Notes);
};

} // namespace catscan
