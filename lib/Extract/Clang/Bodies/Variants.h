// Where another configuration of a file could give other code than this parse saw.
#pragma once

#include "Extract/Clang/Scope.h"

#include "clang/AST/DeclObjC.h"

#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

/// A macro that the main file uses, itself or through another macro.
struct MacroUse {
  uint32_t Offset = 0;
  clang::SourceLocation Definition;
};

/// The result fills up as the preprocessor runs.
std::shared_ptr<const std::vector<MacroUse>> watchMacros(clang::Preprocessor &PP);

class Variants {
public:
  explicit Variants(Scope &File) : File(File), Sources(File.context().getSourceManager()) {}

  /// Whether a method holds an `#if`, or uses a macro that an `#if` or the command defines. Macros
  /// are watched only in the main file, so a method of any other file counts too.
  bool mayChange(const clang::ObjCMethodDecl &Method, ArrayRef<MacroUse> Macros);

  /// Whether such a macro stands between an implementation's methods.
  bool mayGainMethods(const clang::ObjCImplDecl &Impl, ArrayRef<MacroUse> Macros);

  /// Whether a method's `@implementation` spells the name of its class, in every configuration that
  /// has the method.
  bool spellsClass(const clang::ObjCMethodDecl &Method);

  bool mayChangeSuperclass(const clang::ObjCInterfaceDecl &Class);

  /// The classes for which an `#if` of the main file holds a `+load`, or a macro that may write
  /// one. `Decls` are the unit's definitions.
  std::vector<Name> conditionalLoads(ArrayRef<const clang::Decl *> Decls);

private:
  /// An `#if`, `#else`, `#endif` or the like, other than those of an include guard.
  struct Directive {
    uint32_t Offset = 0;
    /// How many conditionals are open after it.
    unsigned Depth = 0;
    bool EndsBranch = false;
  };

  ArrayRef<Directive> directivesOf(clang::FileID Id);
  ArrayRef<Directive> directivesBetween(clang::FileID Id, uint32_t Begin, uint32_t End);
  unsigned depthAt(clang::FileID Id, uint32_t Offset);
  /// Whether the text at a place in a file depends on an `#if` or on the command.
  bool isConditional(clang::SourceLocation Where);
  /// The offsets in the main file, if it holds both ends.
  std::optional<std::pair<uint32_t, uint32_t>> inMainFile(clang::SourceRange Range) const;

  Scope &File;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::vector<Directive>> Directives;
};

/// The token at a place, as its file or its macro spells it.
StringRef spellingAt(clang::SourceLocation Where, const clang::ASTContext &Context);

} // namespace catscan
