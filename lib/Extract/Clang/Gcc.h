// What it takes for Clang to see the code that GCC compiled.
#pragma once

#include "Model/BuildPlan.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace catscan {

/// Adds the folder in which the newest installed GCC keeps the GNU runtime's headers, where Clang
/// does not look.
void addGnuRuntimeHeaders(clang::CompilerInvocation &Invocation);

/// If the step's compiler is GCC, puts the flags that stand for its defaults ahead of `Flags`.
void imitateGcc(const CompileStep &Step, std::vector<std::string> &Flags);

} // namespace catscan
