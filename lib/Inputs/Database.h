// Reads compile databases, and the fragments of them that Clang writes.
#pragma once

#include "Inputs/Commands.h"

namespace catscan {

/// Reads a `compile_commands.json`, or the output of `-MJ`. The entries before a fault are kept.
void readDatabase(Path File, StepBuilder &Steps);

/// The database fragments at the top of a folder, newest first. Empty if it is not such a folder.
std::vector<Path> findFragments(Path Folder);

/// Fragments pile up over builds, so only the newest for each source counts, and none whose source
/// is gone.
void readFragments(ArrayRef<Path> Fragments, StepBuilder &Steps);

} // namespace catscan
