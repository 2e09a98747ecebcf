// What the parts of extraction share about the file being read.
#pragma once

#include "Model/Unit.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace catscan {

/// Whether a declaration is the definition of a function or a variable.
bool isDefinition(const clang::Decl &D);

/// Whether the tolerant parser made a declaration up, in the place of a missing header's.
inline bool isSynthesized(const clang::Decl &D) { return D.getLocation().isInvalid(); }

class Scope {
public:
  explicit Scope(clang::ASTContext &Context) : Context(Context) {}

  clang::ASTContext &context() const { return Context; }

  /// Where the user sees a token: for one that a macro wrote, the place of the macro's use.
  Location locate(clang::SourceLocation Where);

  /// Whether a place is in an SDK or in an installed library's headers, however those were put on
  /// the search path.
  bool isSystem(clang::SourceLocation Where);

  /// The name that the runtime knows a class by. Also adds it and its superclasses to `classes`.
  Name noteClass(const clang::ObjCInterfaceDecl &Class);

  /// The noted classes, sorted by name.
  std::vector<ClassInfo> classes() const;

private:
  Path fileOf(clang::FileID File);

  clang::ASTContext &Context;
  llvm::DenseMap<clang::FileID, Path> Files;
  llvm::DenseMap<clang::FileID, bool> SystemFiles;
  llvm::DenseMap<const clang::Decl *, ClassInfo> Classes;
};

} // namespace catscan
