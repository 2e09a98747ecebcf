// Splits static libraries into their members. LLVM's reader of archives follows names and sizes
// before it checks them, and so reads out of bounds on a damaged file.
#pragma once

#include "Support/Name.h"

#include <vector>

namespace catscan::macho {

/// It points into the bytes that it was read from.
struct Archive {
  struct Member {
    StringRef Title;
    StringRef Bytes;
  };

  /// Without the tables of names and symbols.
  std::vector<Member> Members;
  /// The members have no bytes, and their titles are paths from the archive's folder.
  bool Thin = false;
  bool SortedSymbols = false;
};

/// Reads a BSD, GNU or thin archive. An error gives the cause, without the file's name.
Expected<Archive> splitArchive(StringRef Bytes);

} // namespace catscan::macho
