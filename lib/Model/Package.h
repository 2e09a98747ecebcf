// Tells the user's code from the code of its dependencies.
#pragma once

#include "Support/Name.h"

namespace catscan {

/// The name of the checkout under Pods, SourcePackages, Carthage or node_modules that holds a file.
/// Empty for the user's own code, which includes local pods and packages.
Name dependencyOf(Path File);

} // namespace catscan
