#include "Extract/Clang/Bodies/Edits.h"

#include "Support/Text.h"

#include "clang/AST/ExprObjC.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace catscan {
namespace {

using namespace clang;

class Editor {
public:
  Editor(const ObjCMethodDecl &Method, const CompoundStmt &Code, Scope &File)
      : Method(Method), Code(Code), File(File), Sources(File.context().getSourceManager()),
        Id(Sources.getFileID(Code.getLBracLoc())), Text(Sources.getBufferData(Id)) {}

  void addGuard() {
    // The superclass may have work to do for every subclass, so it goes first.
    ArrayRef<Stmt *> Statements(Code.body_begin(), Code.body_end());
    std::optional<size_t> After = offsetOf(Code.getLBracLoc().getLocWithOffset(1));
    if (!Statements.empty() && callsSuper(*Statements.front()))
      After = endOf(*Statements.consume_front());
    if (!After || Statements.empty() ||
        llvm::any_of(Statements, [&](const Stmt *S) { return callsSuper(*S); }))
      return;
    std::optional<size_t> First =
        offsetOf(Sources.getExpansionLoc(Statements.front()->getBeginLoc()));
    if (!First || *First < *After || hasOpenDirective(Text.slice(0, *After)))
      return;

    std::string Test = text("if (self != [{0} class])", Method.getClassInterface()->getName());
    Location For = File.locate(Method.getSelectorStartLoc());
    size_t LineEnd = Text.find_first_of("\r\n", *After);
    StringRef Rest = Text.slice(*After, LineEnd).ltrim();
    if (*First < LineEnd || (!Rest.empty() && !Rest.starts_with("//")) || Rest.ends_with("\\"))
      return add(For, *After, *After, text(" {0} return;", Test));
    StringRef Break = Text.substr(LineEnd, Text.substr(LineEnd).starts_with("\r\n") ? 2 : 1);
    StringRef Indent = Text.substr(lineStart(*First)).take_while(isBlank);
    add(For, LineEnd, LineEnd,
        text("{0}{1}{2}{0}{1}{3}return;", Break, Indent, Test, Indent.empty() ? "  " : Indent));
  }

  void removeSuperCalls(const Stmt &Parent, unsigned Depth = 0) {
    for (const Stmt *S : Parent.children()) {
      if (!S || Depth > MaxDepth)
        continue;
      if (!callsSuper(*S))
        removeSuperCalls(*S, Depth + 1);
      else if (isa<CompoundStmt>(Parent))
        remove(*S);
    }
  }

  std::vector<Edit> Edits;

private:
  static constexpr unsigned MaxDepth = 16;

  static bool isBlank(char C) { return C == ' ' || C == '\t'; }

  /// Whether the brace stands in one arm of an #if that the method's name is outside of.
  bool hasOpenDirective(StringRef Before) const {
    std::optional<size_t> Start = offsetOf(Method.getSelectorStartLoc());
    return !Start || Before.substr(*Start).contains('#');
  }

  bool callsSuper(const Stmt &S) const {
    const auto *E = dyn_cast<Expr>(&S);
    const auto *Send = E ? dyn_cast<ObjCMessageExpr>(E->IgnoreImplicit()) : nullptr;
    return Send && Send->getSuperLoc().isValid() && Send->getSelector() == Method.getSelector();
  }

  void remove(const Stmt &S) {
    std::optional<size_t> Begin = offsetOf(S.getBeginLoc());
    std::optional<size_t> End = endOf(S);
    if (!Begin || !End)
      return;
    *End += Text.substr(*End).take_while(isBlank).size();
    StringRef Rest = Text.substr(*End);
    if (Rest.starts_with("\r") || Rest.starts_with("\n")) {
      *Begin = Text.take_front(*Begin).rtrim(" \t").size();
      if (*Begin == lineStart(*Begin))
        *End += Rest.starts_with("\r\n") ? 2 : 1;
    }
    add(File.locate(S.getBeginLoc()), *Begin, *End, "");
  }

  size_t lineStart(size_t Offset) const { return Text.take_front(Offset).find_last_of("\r\n") + 1; }

  std::optional<size_t> offsetOf(SourceLocation Where) const {
    if (Where.isInvalid() || Where.isMacroID() || Sources.getFileID(Where) != Id)
      return std::nullopt;
    return Sources.getFileOffset(Where);
  }

  /// Just past a statement's semicolon.
  std::optional<size_t> endOf(const Stmt &S) const {
    if (!offsetOf(S.getEndLoc()))
      return std::nullopt;
    return offsetOf(Lexer::findLocationAfterToken(S.getEndLoc(), tok::semi, Sources,
                                                  Method.getLangOpts(), false));
  }

  void add(const Location &For, size_t Begin, size_t End, const std::string &With) {
    Edits.push_back({For, static_cast<uint32_t>(Begin), static_cast<uint32_t>(End - Begin), With,
                     llvm::xxh3_64bits(Text)});
  }

  const ObjCMethodDecl &Method;
  const CompoundStmt &Code;
  Scope &File;
  const SourceManager &Sources;
  FileID Id;
  StringRef Text;
};

} // namespace

std::vector<Edit> editsFor(const ObjCMethodDecl &Method, Scope &File, Variants &Others) {
  StringRef Selector =
      Method.getSelector().isUnarySelector() ? Method.getSelector().getNameForSlot(0) : "";
  const auto *Code = dyn_cast<CompoundStmt>(Method.getBody());
  if ((Selector != "load" && Selector != "initialize") || !Code || !Method.getClassInterface() ||
      Code->getLBracLoc().isInvalid() || Code->getLBracLoc().isMacroID())
    return {};
  Editor Changes(Method, *Code, File);
  if (Selector == "load")
    Changes.removeSuperCalls(*Code);
  // A root class of the program's own may have no +class.
  else if (Method.getClassInterface()->lookupClassMethod(
               GetNullarySelector("class", File.context())) &&
           Others.spellsClass(Method))
    Changes.addGuard();
  return std::move(Changes.Edits);
}

} // namespace catscan
