#pragma once

#include "Support/Record.h"

namespace catscan {

/// A place in a source file, counted from 1, with the column in bytes. A place in a binary has only
/// its file; an archive member is spelt `libPod.a(Dog.o)`.
struct Location {
  Path File;
  uint32_t Line = 0;
  uint32_t Column = 0;

  /// Whether there is a line to show. To learn where facts came from, ask their `Unit`.
  bool hasLine() const { return Line != 0; }

  CATSCAN_RECORD(Location, File, Line, Column);
  auto operator<=>(const Location &) const = default;
};

} // namespace catscan
