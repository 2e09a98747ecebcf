// Reads the binaries of a project: those that were named, and those that its link steps use.
#pragma once

#include "Load/LoadOptions.h"

namespace catscan {

/// Replaces each named binary by the Mach-O files that it holds, and reads them.
void readNamedBinaries(Project &Steps, const Variant &Wanted, LoadObserver &Observer);

/// Reads the files that link steps use and no step makes. Call it again once sources are read, for
/// the libraries that those ask for.
void readLinkedBinaries(Project &Steps, LoadObserver &Observer);

} // namespace catscan
