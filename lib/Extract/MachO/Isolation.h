// LLVM's readers of bitcode and text stubs trust their input, so they run in a worker process.
#pragma once

#include "Model/Binary.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace catscan::macho {

/// Appends to `Into` what `Read` gives for each number below `Count`, up to the first error. A
/// reader that crashes, stalls or runs out of memory counts as having met a damaged file.
Error readIsolated(size_t Count, llvm::function_ref<Expected<Binary>(size_t)> Read,
                   std::vector<Binary> &Into);

} // namespace catscan::macho
