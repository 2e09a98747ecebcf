// Runs Clang's preprocessor over a file whose headers may be missing.
#pragma once

#include "Extract/Tolerant/Tokens.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

struct Preprocessed {
  Tokens All;
  /// An `#if` left out methods for want of a macro that a missing header may define.
  bool Partial = false;
};

/// Every token of the main file and its includes. Headers that are not found are passed over, and
/// `@import` reads the module's header. Unless there is an SDK, Apple's common macros are defined.
Preprocessed preprocess(clang::Preprocessor &PP, bool HasSdk);

} // namespace catscan
