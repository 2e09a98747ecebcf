// Reads the dependency files that compilers write under `-MD`.
#pragma once

#include "Support/Name.h"

#include <vector>

namespace catscan {

/// The files that the first rule of a `.d` file depends on. They are relative to `Directory`.
Expected<std::vector<Path>> readDependencies(Path File, Path Directory);

} // namespace catscan
