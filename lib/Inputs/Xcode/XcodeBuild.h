// Reads a build that Xcode planned or logged.
#pragma once

#include "Inputs/Inputs.h"

namespace catscan {

/// Reads the last used plan that suits `Wanted`. `Input` is one that `isXcodeBuild` accepts.
PlannedBuild readXcodeBuild(Path Input, const Variant &Wanted);

/// Reads the output of `xcodebuild`. "-" is standard input.
PlannedBuild readXcodeLog(Path File, const Variant &Wanted);

} // namespace catscan
