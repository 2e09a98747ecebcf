// After a build, reads the linked products, which show what the linker really did.
#pragma once

#include "Console.h"

namespace catscan {

/// Adds to `Project::Binaries` each linked image that is no older than what went into it.
void readProducts(Project &Steps, const Options &O, Console &Log);

} // namespace catscan
