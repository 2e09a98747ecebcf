// The one walk over a body.
#pragma once

#include "Extract/Clang/Bodies/Spelling.h"

namespace catscan {

/// `Code` is a method or a function that has a body.
Body summarise(const clang::Decl &Code, Lexicon &Names);

} // namespace catscan
