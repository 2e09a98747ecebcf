// Declares, when Clang's look-up fails, what a missing header would have declared.
#pragma once

#include "Extract/Tolerant/TokenRepair.h"

#include "clang/AST/Type.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/SemaObjC.h"
#include "llvm/ADT/DenseMap.h"

namespace catscan {

/// Whatever this declares has no source location.
class SynthesizedDecls : public clang::ExternalSemaSource {
public:
  /// `In` holds the tokens of `File`.
  SynthesizedDecls(clang::Sema &Sema, const Tokens &In, const RepairedTokens &File);

  /// Declares the classes that directives name and no `@interface` defines. Call before parsing.
  void declareClasses();

  bool LookupUnqualified(clang::LookupResult &Result, clang::Scope *Scope) override;

  /// Empties Clang's pool of methods, whose entries are then given back as Clang asks for them. For
  /// each unknown message, Clang searches the whole pool for a spelling to suggest, and without an
  /// SDK most messages are unknown. Call between top-level declarations.
  void shelveMethods();
  void ReadMethodPool(clang::Selector Selector) override;

  /// Whether a type's encoding is what it would be with the real headers.
  bool understands(clang::QualType Type) const;

  /// The place of the token at `Where`, if that is an identifier, a sign or a brace.
  std::optional<size_t> placeOf(clang::SourceLocation Where) const;

private:
  clang::NamedDecl *supply(clang::IdentifierInfo &Id, clang::SourceLocation Where);
  bool isInstanceVariable(clang::IdentifierInfo &Id) const;
  clang::ObjCInterfaceDecl *makeClass(clang::IdentifierInfo &Id);
  void addRootMethods(clang::ObjCInterfaceDecl &Root);
  clang::NamedDecl *makeProtocol(clang::IdentifierInfo &Id);
  clang::NamedDecl *makeTypedef(clang::IdentifierInfo &Id, clang::QualType Type);
  clang::NamedDecl *makeFunction(clang::IdentifierInfo &Id);
  clang::NamedDecl *makeValue(clang::IdentifierInfo &Id);
  clang::QualType resultOf(StringRef Function);
  clang::QualType systemType(StringRef Word);
  clang::QualType makeStructure(StringRef Tag, StringRef FieldType, StringRef Fields);

  clang::Sema &Sema;
  clang::ASTContext &Context;
  const Tokens &In;
  const RepairedTokens &File;
  llvm::DenseMap<clang::SourceLocation, uint32_t> Places;
  /// Classes and types. A name that has been one stays one.
  llvm::DenseMap<const clang::IdentifierInfo *, clang::NamedDecl *> Types;
  llvm::DenseMap<const clang::IdentifierInfo *, clang::NamedDecl *> Protocols;
  llvm::DenseMap<const clang::IdentifierInfo *, clang::NamedDecl *> Functions;
  llvm::DenseMap<const clang::IdentifierInfo *, clang::NamedDecl *> Values;
  llvm::StringMap<clang::QualType> Structures;
  /// Classes that are known only from a `*`, and so may be structures.
  llvm::DenseSet<const clang::IdentifierInfo *> Guessed;
  clang::SemaObjC::GlobalMethodPool Shelved;
  clang::DeclContext *ExternC = nullptr;
};

} // namespace catscan
