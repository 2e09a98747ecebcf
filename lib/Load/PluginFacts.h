// Uses the facts that the compiler plugin wrote during a build.
#pragma once

#include "Load/LoadOptions.h"

namespace catscan {

/// Gives each step the facts that lie beside its object, if parsing it now would give the same
/// ones, and takes those steps out of `Unread`.
void takePluginFacts(std::vector<const CompileStep *> &Unread, FactStore &Into,
                     LoadObserver &Observer);

} // namespace catscan
