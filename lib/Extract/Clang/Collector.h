// Turns one parsed file into facts. The program, the compiler plugin and the clang-tidy module all
// go through here.
#pragma once

#include "Extract/Clang/Silences.h"
#include "Model/Unit.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace catscan {

class Collector {
public:
  /// Call before parsing starts.
  explicit Collector(clang::Preprocessor &PP) : Quiet(PP) {}

  /// Call when the whole file has been parsed. `Unit::Bitcode` is left to the caller.
  Unit collect(clang::ASTContext &Context) const;

private:
  Silences Quiet;
};

/// Adds what only the command says about the object file.
void applyOutputFlags(const clang::CompilerInvocation &Invocation, Unit &Facts);

} // namespace catscan
