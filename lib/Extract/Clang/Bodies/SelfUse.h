// Tells a class method that only registers its receiver from one that does other work.
#pragma once

#include "Extract/Clang/Bodies/Spelling.h"

namespace catscan {

/// A `[super load]` counts for nothing, as its work is another method's.
SelfUse selfUseOf(const clang::ObjCMethodDecl &Method, Lexicon &Names);

} // namespace catscan
