// Parses one source file with Clang. This is the plain way to get facts, and the reference for
// every faster one.
#pragma once

#include "Extract/Clang/Invocation.h"
#include "Store/Freshness.h"

namespace catscan {

struct Extraction {
  Unit Facts;
  Reads Files;

  CATSCAN_RECORD(Extraction, Facts, Files);
};

/// A parse failed for want of a header, a module or a file that a flag names.
class MissingFileError : public llvm::ErrorInfo<MissingFileError, llvm::StringError> {
public:
  MissingFileError(const std::string &Message, std::string Wanted)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()), Wanted(std::move(Wanted)) {}

  /// As it was asked for, if Clang says.
  std::string Wanted;
  static inline char ID = 0;
};

/// The facts of a step's source, or its first error. Clang may crash or hang, so call this in a
/// worker process. Nothing is written outside `Options.ModuleCache`.
Expected<Extraction> parse(const CompileStep &Step, const ParseOptions &Options);

} // namespace catscan
