// Reads commands that are written as shell text, one per line.
#pragma once

#include "Build/Commands.h"

namespace catscan {

/// Adds the commands of `Script`, which starts in `Directory`. A `cd` holds for the rest of its
/// line, or for the lines below if it stands alone. `File` is named in failures.
void readScript(StringRef Script, Path File, Path Directory, Name Target, StepBuilder &Steps);

/// `--commands`. Paths start at the file's folder, or at the working directory if only that has
/// the sources.
void readCommandFile(Path File, StepBuilder &Steps);

} // namespace catscan
