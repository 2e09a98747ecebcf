// Reads commands that are written as shell text, one per line.
#pragma once

#include "Inputs/Commands.h"

namespace catscan {

/// Adds the commands of a generator's script, which starts in `Directory`.
void readGeneratedScript(StringRef Script, Path Directory, Name Target, StepBuilder &Steps);

/// `--commands`. Paths start at the file's folder, or at the working directory if only that has
/// the sources. A `cd` holds for the rest of its line, or for the lines below if it stands alone.
void readCommandFile(Path File, StepBuilder &Steps);

} // namespace catscan
