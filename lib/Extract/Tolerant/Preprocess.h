// Runs Clang's preprocessor over a file whose headers may be missing.
#pragma once

#include "Extract/Tolerant/Loss.h"
#include "Extract/Tolerant/Tokens.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

/// Defined if the command enables modules, which the tolerant parser has to turn off.
inline constexpr llvm::StringLiteral ModulesMacro = "__CATSCAN_MODULES";

struct Preprocessed {
  Tokens All;
  /// Each `#if` that left out methods for want of a macro that a missing header may define.
  std::vector<Loss> Methods;
  /// Those that left out a part of a body.
  std::vector<Loss> Statements;
};

/// Every token of the main file and its includes. Headers that are not found are passed over, and
/// `@import` reads the module's header. Unless there is an SDK, Apple's common macros are defined.
Preprocessed preprocess(clang::Preprocessor &PP, clang::LangOptions &Language, bool HasSdk);

} // namespace catscan
