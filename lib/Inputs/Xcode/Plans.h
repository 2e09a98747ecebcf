// Finds the build plans in a DerivedData folder.
#pragma once

#include "Support/Name.h"

#include <vector>

namespace catscan {

/// Whether Xcode builds into this folder or did so once, or it is a plan or a plan's task store.
bool isXcodeBuild(Path Input);

/// The `.xcbuilddata` folders of real builds, the last used first. With `Wanted`, only the plan
/// that has this path, or whose id starts so. Never empty.
Expected<std::vector<Path>> findPlans(Path Input, StringRef Wanted);

} // namespace catscan
