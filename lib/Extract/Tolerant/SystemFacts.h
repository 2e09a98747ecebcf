// Puts what the system index knows in the place of what stand-in classes pretended.
#pragma once

#include "Model/Unit.h"

namespace catscan {

/// A `@synthesize` of a property whose declaration was not seen.
struct LostProperty {
  Name Class;
  Name Identifier;
  Location Where;
};

/// Gives each class without an `@interface` its true superclasses, or makes it opaque, and adds the
/// system's declarations to the methods and properties of categories. Adds the accessors of lost
/// properties that a system superclass has; the others make the unit partial.
void addSystemFacts(Unit &Facts, ArrayRef<LostProperty> Lost, const llvm::Triple &Target);

} // namespace catscan
