// Uses the facts that the compiler plugin wrote during a build.
#pragma once

#include "Console.h"

namespace catscan {

/// Gives each step the facts that lie beside its object, if parsing it now would give the same
/// ones, and takes those steps out of `Unread`.
void takePluginFacts(std::vector<CompileStep *> &Unread, Console &Log);

} // namespace catscan
