// The migration of indexes of format version 1.
#pragma once

#include "Store/Encoding.h"
#include "Store/Index.h"

namespace catscan {

/// Reads the rest of an opened file.
IndexFile migrateVersion1(Decoder &In);

} // namespace catscan
