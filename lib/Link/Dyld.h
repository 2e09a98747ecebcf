// The order in which dyld lists and initialises images.
#pragma once

#include "Link/Program.h"

namespace catscan {

/// Adds an image, and the libraries that it brings in, to a process. `Host` is the executable that
/// opens it after launch, if one does.
void load(Process &Into, const Image &Root, const Image *Host = nullptr);

} // namespace catscan
