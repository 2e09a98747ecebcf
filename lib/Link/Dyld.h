// The order in which dyld lists, searches and initialises images.
#pragma once

#include "Link/Program.h"

namespace catscan {

/// The images whose symbols a library offers, in the order in which they are searched.
std::vector<const LinkedImage *> withReexports(const LinkedImage &Library);

/// Adds an image, and the libraries that it brings in, to a process. `Host` is the executable that
/// opens it after launch, if one does.
void load(Process &Into, const LinkedImage &Root, const LinkedImage *Host = nullptr);

} // namespace catscan
