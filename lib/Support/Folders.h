// Looking round in folders.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/Chrono.h"

#include <optional>
#include <vector>

namespace catscan {

/// What a folder holds, by name. Empty if it cannot be read.
std::vector<Path> listFolder(Path Folder);

/// When a file last changed, if it exists.
std::optional<llvm::sys::TimePoint<>> modified(Path File);

void sortNewestFirst(std::vector<Path> &Files);

} // namespace catscan
