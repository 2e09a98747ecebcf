#include "Support/Name.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <mutex>

namespace catscan {

Name::Name(StringRef Text) {
  if (Text.empty())
    return;
  // Never freed, so that names stay valid in other objects' destructors.
  static auto &Pool = *new llvm::StringMap<char, llvm::BumpPtrAllocator>(1 << 12);
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  Entry = &*Pool.try_emplace(Text).first;
}

} // namespace catscan
