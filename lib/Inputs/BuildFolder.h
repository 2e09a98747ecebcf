// Finds the link commands that a generator left beside a compile database.
#pragma once

#include "Inputs/Commands.h"

namespace catscan {

/// Adds the links of a `build.ninja`, or of the `link.txt` files of CMake's Makefiles, and names
/// CMake's targets. A folder with neither adds nothing.
void readGeneratedLinks(Path Folder, StepBuilder &Steps);

} // namespace catscan
