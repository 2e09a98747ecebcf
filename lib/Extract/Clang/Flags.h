// Picks out of a recorded compile command the flags that are needed and safe.
#pragma once

#include "Model/BuildPlan.h"

#include "llvm/Option/ArgList.h"

namespace catscan {

/// Groups words by Clang's table of options, as the driver or `clang -cc1` sees it. The result
/// points into the words.
llvm::opt::InputArgList parseArguments(ArrayRef<const char *> Argv, unsigned Visibility);

/// The words as C strings, which last as long as they do.
std::vector<const char *> argvOf(ArrayRef<std::string> Words);

/// The flags of a step that bear on parsing, without its source, its outputs or the compiler's
/// name. Flags that Clang does not know, and those that load, start or write anything, are gone.
std::vector<std::string> parseFlags(const CompileStep &Step, const HeaderTable &Headers = {});

/// A header map, overlay or module map that the step names and its build has not made, if any.
/// Clang ignores a missing header map, and then only fails to find a header.
Path missingBuildProduct(const CompileStep &Step);

} // namespace catscan
