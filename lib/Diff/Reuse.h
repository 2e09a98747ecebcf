// Spares parsing the base's sources where the change cannot have reached them.
#pragma once

#include "Diff/Snapshot.h"
#include "Load/LoadOptions.h"

namespace catscan {

/// Gives a step of `Base`, which has the copy's paths, the facts of the work tree's step with the
/// same command, if those came from no file that changed.
void reuseFacts(Project &Base, const Project &Head, const Snapshot &Copy, const LoadOptions &O);

} // namespace catscan
