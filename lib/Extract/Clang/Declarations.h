// What headers say about the methods that a category implements.
#pragma once

#include "Extract/Clang/Scope.h"

#include "clang/AST/DeclObjC.h"

namespace catscan {

/// A method's encoding; with `Spell`, its types in words too.
Signature signatureOf(const clang::ObjCMethodDecl &Method, bool Spell);

/// The declarations of a selector on a category's class and then on each superclass, apart from
/// those in the category's own interface, unless that is a system header's.
std::vector<Declaration> declarationsMet(const clang::ObjCCategoryImplDecl &Category, MethodSide On,
                                         clang::Selector Selector, Scope &File);

} // namespace catscan
