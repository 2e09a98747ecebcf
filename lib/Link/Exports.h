#pragma once

#include "Link/Program.h"

namespace catscan {

/// Calls `Visit` for each symbol that other images can take from this one.
void forEachExport(const LinkedImage &Image, llvm::function_ref<void(Name)> Visit);

} // namespace catscan
