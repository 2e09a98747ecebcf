// Which accessors the compiler synthesises depends on the properties of a class's superclasses.
#pragma once

#include "Model/Unit.h"

namespace catscan {

/// Corrects a unit whose parse could not see the system's headers. It loses the accessors that a
/// system superclass already has, and gains those of `Implementation::UndeclaredProperties`. One of
/// those that no superclass has makes it partial. A second call changes nothing.
void completeAccessors(Unit &Facts);

} // namespace catscan
