// Turns a recorded compile command into one that catscan's Clang can run safely.
#pragma once

#include "Build/Project.h"

#include "llvm/Option/ArgList.h"

#include <memory>

namespace clang {
class CompilerInvocation;
class DiagnosticConsumer;
} // namespace clang

namespace catscan {

struct ParseOptions {
  /// The folder that holds Clang's built-in headers, in `include/`.
  Path ResourceDir;
  /// Where Clang may write the modules that it builds.
  Path ModuleCache;
  /// Find a header in any letter case, as a Mac does.
  bool AnyCase = false;
};

/// Groups words by Clang's table of options, as the driver or `clang -cc1` sees it. The result
/// points into the words.
llvm::opt::InputArgList parseArguments(ArrayRef<const char *> Argv, unsigned Visibility);

/// The words as C strings, which last as long as they do.
std::vector<const char *> argvOf(ArrayRef<std::string> Words);

/// The flags of a step that bear on parsing, without its source, its outputs or the compiler's
/// name. Flags that Clang does not know, and those that load, start or write anything, are gone.
std::vector<std::string> parseFlags(const CompileStep &Step);

/// A header map, overlay or module map that the step names and its build has not made, if any.
/// Clang ignores a missing header map, and then only fails to find a header.
Path missingBuildProduct(const CompileStep &Step);

/// Runs Clang's driver on `Flags` for the step's source. Null if it gives up.
std::unique_ptr<clang::CompilerInvocation> makeInvocation(const CompileStep &Step,
                                                          ArrayRef<std::string> Flags,
                                                          const ParseOptions &Options,
                                                          clang::DiagnosticConsumer &Errors);

} // namespace catscan
