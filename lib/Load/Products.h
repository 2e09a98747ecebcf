// After a build, reads the linked products, which show what the linker really did.
#pragma once

#include "Load/LoadOptions.h"

namespace catscan {

/// Adds to `FactStore::Binaries` each linked image that is no older than what went into it.
void readProducts(Project &Steps, const LoadOptions &O, LoadObserver &Observer);

} // namespace catscan
