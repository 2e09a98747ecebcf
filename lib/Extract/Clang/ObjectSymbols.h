// The symbols that a unit's object would define and need. They decide which archive members link.
#pragma once

#include "Extract/Clang/Scope.h"

namespace catscan {

/// Fills `Defines`, `References` and `AutoLinkedLibraries`. `Decls` are the top-level definitions
/// outside system headers. Symbols that only system headers declare are left out, apart from
/// classes. Where it is unsure, it lists a reference, so that no member is wrongly said to be
/// dropped.
void readSymbols(ArrayRef<const clang::Decl *> Decls, Scope &File, Unit &Facts);

} // namespace catscan
