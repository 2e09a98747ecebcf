// JSON from files that cannot be trusted. LLVM's parser recurses without a limit.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/JSON.h"

namespace catscan {

inline constexpr size_t MaxJsonDepth = 64;

/// Removes the object or array at the front of `Text`, and parses it.
Expected<llvm::json::Value> takeJson(StringRef &Text);

Expected<llvm::json::Value> readJson(Path File);

} // namespace catscan
