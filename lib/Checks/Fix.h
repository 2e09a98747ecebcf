#pragma once

#include "Support/Name.h"

#include <cstdint>

namespace catscan {

/// Replaces `Length` bytes at `Offset` of a file.
struct Fix {
  Path File;
  uint32_t Offset = 0;
  uint32_t Length = 0;
  std::string Text;
  /// The xxh3 hash of the file that the offset counts in.
  uint64_t FileHash = 0;

  auto operator<=>(const Fix &) const = default;
};

} // namespace catscan
