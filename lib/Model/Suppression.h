// clang-tidy's NOLINT comments.
#pragma once

#include "Support/Location.h"

namespace catscan {

/// A NOLINT comment, and a stretch of one file that it covers.
struct Suppression {
  Location Where;
  /// Both ends are included. They have no file if the comment lacks its NOLINTBEGIN or NOLINTEND.
  Location From;
  Location To;
  /// Globs separated by commas.
  Name Checks;

  CATSCAN_RECORD(Suppression, Where, From, To, Checks);
  auto operator<=>(const Suppression &) const = default;

  bool covers(const Location &Place) const {
    return !From.File.empty() && From <= Place && Place <= To;
  }
};

/// The NOLINT, NOLINTNEXTLINE and NOLINTBEGIN comments in the text of a file. The rules are those
/// of clang-tidy's `NoLintDirectiveHandler`.
std::vector<Suppression> findSuppressions(Path File, StringRef Text);

} // namespace catscan
