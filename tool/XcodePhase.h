// `catscan xcode`: the whole of a Run Script phase.
#pragma once

#include "Subcommands.h"

namespace catscan {

/// Checks the build that the environment describes, and prints lines for Xcode's issue navigator.
/// Unless `Strict`, it returns `Clean` whatever goes wrong, even if `O` is an error or the check
/// crashes. Only `--warnings-as-errors` can then stop the build.
ExitStatus runXcodePhase(Expected<Options> O, bool Strict);

} // namespace catscan
