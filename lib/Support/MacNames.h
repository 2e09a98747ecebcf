// A Mac's disk ignores letter case, and whether an accent is a character of its own. So a project
// written there may spell a file's name otherwise than the file does.
#pragma once

#include "Support/Name.h"

namespace catscan {

/// Equal for names that a Mac takes to be one. It knows the accents of Latin, modern Greek and
/// Cyrillic, and how kana and Hangul are composed.
std::string foldedName(StringRef File);

} // namespace catscan
