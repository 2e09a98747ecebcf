#pragma once

#include "Support/Name.h"

#include "llvm/ADT/STLExtras.h"

namespace catscan {

/// Options of Apple's clang that take the next word. Upstream would take that word for an input.
inline bool isAppleOptionWithValue(StringRef Word) {
  return llvm::is_contained({"-ivfsstatcache", "-index-store-path", "-index-unit-output-path",
                             "-iapinotes-path", "-target-variant", "-target-arch-variant"},
                            Word);
}

} // namespace catscan
