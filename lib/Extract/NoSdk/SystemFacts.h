// Puts what the system index knows in the place of what stand-in classes pretended.
#pragma once

#include "Facts/Unit.h"

namespace catscan {

/// Gives each class without an `@interface` its true superclasses, or makes it opaque, and adds the
/// system's declarations to the methods and properties of categories.
void addSystemFacts(Unit &Facts, const llvm::Triple &Target);

} // namespace catscan
