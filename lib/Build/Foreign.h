#pragma once

#include "Support/Name.h"

namespace catscan {

/// Whether the file is an object or a library for a system that is not Apple's.
bool isForeignBinary(Path File);

} // namespace catscan
