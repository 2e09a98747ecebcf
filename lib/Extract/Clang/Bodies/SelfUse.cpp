#include "Extract/Clang/Bodies/SelfUse.h"

#include "clang/AST/StmtObjC.h"

namespace catscan {
namespace {

using namespace clang;

bool isSuperLoad(const Stmt &S) {
  const auto *Send = dyn_cast<ObjCMessageExpr>(&S);
  return Send && Send->getSuperLoc().isValid() && Send->getSelector().isUnarySelector("load");
}

class SelfReader {
public:
  SelfReader(const ObjCMethodDecl &Method, Lexicon &Names) : Code(Method, Names) {}

  bool usesSelf(const Stmt &Whole) const {
    for (SmallVector<const Stmt *> Pending = {&Whole}; !Pending.empty();) {
      const Stmt *S = Pending.pop_back_val();
      if (!S || isSuperLoad(*S))
        continue;
      const auto *Send = dyn_cast<ObjCMessageExpr>(S);
      const auto *Reference = dyn_cast<DeclRefExpr>(S);
      const VarDecl *Variable = Reference ? Spelling::variable(Reference) : nullptr;
      if ((Send && Send->getSuperLoc().isValid()) ||
          (Variable && (Code.sourcesOf(*Variable) & FromSelf) != 0))
        return true;
      if (const auto *Block = dyn_cast<BlockExpr>(S))
        Pending.push_back(Block->getBody());
      llvm::append_range(Pending, S->children());
    }
    return false;
  }

  /// Whether each statement that does anything hands `self` on, or is a message to it.
  bool onlyRegisters(const Stmt *S, unsigned Depth = 0) {
    if (!S || isa<NullStmt, ReturnStmt>(S))
      return true;
    auto Inner = [&](const Stmt *Child) {
      return Depth < MaxDepth && onlyRegisters(Child, Depth + 1);
    };
    if (isa<CompoundStmt, ObjCAutoreleasePoolStmt>(S))
      return llvm::all_of(S->children(), Inner);
    if (const auto *If = dyn_cast<IfStmt>(S))
      return Inner(If->getThen()) && Inner(If->getElse());
    if (const auto *Loop = dyn_cast<DoStmt>(S))
      return Inner(Loop->getBody());
    if (const auto *Locked = dyn_cast<ObjCAtSynchronizedStmt>(S))
      return Inner(Locked->getSynchBody());
    if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->getInit())
          Code.assign(*Variable, nullptr, usesSelf(*Variable->getInit()) ? FromSelf : 0);
      return true;
    }
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      return false;
    E = E->IgnoreParenCasts();
    if (isSuperLoad(*E))
      return true;
    // A block may do anything.
    Registers = isa<CallExpr, ObjCMessageExpr, PseudoObjectExpr>(E) && usesSelf(*E) &&
                llvm::none_of(E->children(), [](const Stmt *Child) {
                  const auto *Operand = dyn_cast_or_null<Expr>(Child);
                  return Operand && isa<BlockExpr>(Operand->IgnoreParenCasts());
                });
    return Registers;
  }

  bool Registers = false;

private:
  static constexpr unsigned MaxDepth = 16;

  Spelling Code;
};

} // namespace

SelfUse selfUseOf(const ObjCMethodDecl &Method, Lexicon &Names) {
  if (!Method.getReturnType()->isVoidType())
    return SelfUse::Some;
  SelfReader Reader(Method, Names);
  if (Reader.onlyRegisters(Method.getBody()) && Reader.Registers)
    return SelfUse::Registers;
  return Reader.usesSelf(*Method.getBody()) ? SelfUse::Some : SelfUse::None;
}

} // namespace catscan
