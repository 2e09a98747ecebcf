// Recognises files that are clearly not Mach-O binaries.
#pragma once

#include "Support/Name.h"

namespace catscan {

/// Why a file that is recognisably something else cannot be read, or "".
StringRef whyForeign(StringRef Bytes);

/// Whether the file is an object or a library for a system that is not Apple's.
bool isForeignBinary(Path File);

} // namespace catscan
