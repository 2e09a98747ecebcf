#pragma once

#include "Support/Name.h"

namespace catscan {

enum class Language : uint8_t { ObjC, ObjCXX, C, CXX, Swift, Other, Last = Other };

inline bool isObjC(Language L) { return L == Language::ObjC || L == Language::ObjCXX; }

inline bool isCxx(Language L) { return L == Language::ObjCXX || L == Language::CXX; }

/// The language that a file's extension stands for.
Language languageOf(StringRef File);

/// Whether a file's extension is that of a header.
bool isHeader(StringRef File);

inline bool isSourceOrHeader(StringRef File) {
  return languageOf(File) != Language::Other || isHeader(File);
}

} // namespace catscan
