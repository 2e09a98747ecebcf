// Reads an @implementation as the compiler would emit it.
#pragma once

#include "Extract/Clang/Bodies.h"
#include "Extract/Clang/Scope.h"
#include "Extract/Clang/Silences.h"

#include "clang/AST/DeclObjC.h"

namespace catscan {

/// Empty for a category that carries nothing, which the compiler leaves out. `LoadRank` is 1 for
/// every non-lazy implementation; the caller numbers them.
std::optional<Implementation> readImplementation(const clang::ObjCImplDecl &Impl, Scope &File,
                                                 BodyReader &Bodies, const Silences &Pragmas);

} // namespace catscan
