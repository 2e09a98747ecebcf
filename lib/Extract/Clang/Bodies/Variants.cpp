#include "Extract/Clang/Bodies/Variants.h"

#include "Extract/Tolerant/Macros.h"
#include "Extract/Tolerant/Tokens.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace catscan {

using clang::FileID;
using clang::SourceLocation;

namespace {

class MacroWatcher : public clang::PPCallbacks {
public:
  explicit MacroWatcher(const clang::SourceManager &Sources) : Sources(Sources) {}

  void MacroExpands(const clang::Token &Word, const clang::MacroDefinition &Macro,
                    clang::SourceRange /*Range*/, const clang::MacroArgs * /*Arguments*/) override {
    auto [Id, Offset] = Sources.getDecomposedExpansionLoc(Word.getLocation());
    if (Id == Sources.getMainFileID() && Macro.getMacroInfo())
      Uses->push_back({Offset, Macro.getMacroInfo()->getDefinitionLoc()});
  }

  std::shared_ptr<std::vector<MacroUse>> Uses = std::make_shared<std::vector<MacroUse>>();

private:
  const clang::SourceManager &Sources;
};

/// The tokens of a file with a conditional, in all its branches. None for any other file.
class RawTokens {
public:
  RawTokens(FileID Id, const clang::ASTContext &Context) {
    const clang::SourceManager &Sources = Context.getSourceManager();
    StringRef Text = Sources.getBufferDataOrNone(Id).value_or("");
    if (!Text.contains("endif"))
      return;
    clang::Lexer Lex(Sources.getLocForStartOfFile(Id), Context.getLangOpts(), Text.begin(),
                     Text.begin(), Text.end());
    clang::Token Token;
    for (Lex.LexFromRawLexer(Token); Token.isNot(tok::eof); Lex.LexFromRawLexer(Token)) {
      StringRef Spelt(Lex.getBufferLocation() - Token.getLength(), Token.getLength());
      List.push_back(
          {Spelt, static_cast<uint32_t>(Spelt.begin() - Text.begin()), Token.isAtStartOfLine()});
    }
  }

  struct Entry {
    StringRef Text;
    uint32_t Offset = 0;
    bool StartsLine = false;
  };

  size_t size() const { return List.size(); }
  Entry operator[](size_t I) const { return I < List.size() ? List[I] : Entry(); }
  /// The name of the directive that starts at `I`, or else "".
  StringRef directive(size_t I) const {
    return (*this)[I].StartsLine && List[I].Text == "#" ? (*this)[I + 1].Text : "";
  }

  /// Whether the file starts with `#ifndef X` and a `#define X` without a value.
  bool hasIncludeGuard() const {
    return directive(0) == "ifndef" && directive(3) == "define" &&
           (*this)[2].Text == (*this)[5].Text && (*this)[6].StartsLine;
  }

private:
  std::vector<Entry> List;
};

} // namespace

std::shared_ptr<const std::vector<MacroUse>> watchMacros(clang::Preprocessor &PP) {
  auto Watcher = std::make_unique<MacroWatcher>(PP.getSourceManager());
  std::shared_ptr<const std::vector<MacroUse>> Uses = Watcher->Uses;
  PP.addPPCallbacks(std::move(Watcher));
  return Uses;
}

StringRef spellingAt(SourceLocation Where, const clang::ASTContext &Context) {
  if (Where.isInvalid())
    return "";
  const clang::SourceManager &Sources = Context.getSourceManager();
  return clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(Sources.getSpellingLoc(Where)), Sources,
      Context.getLangOpts());
}

ArrayRef<Variants::Directive> Variants::directivesOf(FileID Id) {
  auto [Entry, New] = Directives.try_emplace(Id);
  if (!New)
    return Entry->second;
  RawTokens In(Id, File.context());
  unsigned Depth = 0;
  for (size_t I = In.hasIncludeGuard() ? 1 : 0; I < In.size(); ++I) {
    StringRef Word = In.directive(I);
    if (Word.starts_with("if"))
      Entry->second.push_back({In[I].Offset, ++Depth});
    else if (Depth > 0 && (Word.starts_with("el") || Word == "endif"))
      Entry->second.push_back({In[I].Offset, Word == "endif" ? --Depth : Depth, true});
  }
  return Entry->second;
}

ArrayRef<Variants::Directive> Variants::directivesBetween(FileID Id, uint32_t Begin, uint32_t End) {
  ArrayRef<Directive> All = directivesOf(Id);
  return {std::ranges::lower_bound(All, Begin, {}, &Directive::Offset),
          std::ranges::lower_bound(All, std::max(Begin, End), {}, &Directive::Offset)};
}

unsigned Variants::depthAt(FileID Id, uint32_t Offset) {
  ArrayRef<Directive> Before = directivesBetween(Id, 0, Offset);
  return Before.empty() ? 0 : Before.back().Depth;
}

bool Variants::isConditional(SourceLocation Where) {
  if (Where.isInvalid() || File.isSystem(Where))
    return false;
  auto [Id, Offset] = Sources.getDecomposedLoc(Where);
  return Sources.getFileEntryRefForID(Id) ? depthAt(Id, Offset) > 0
                                          : Sources.isWrittenInCommandLineFile(Where);
}

std::optional<std::pair<uint32_t, uint32_t>> Variants::inMainFile(clang::SourceRange Range) const {
  if (Range.isInvalid())
    return std::nullopt;
  auto [First, Begin] = Sources.getDecomposedExpansionLoc(Range.getBegin());
  auto [Last, End] = Sources.getDecomposedLoc(Sources.getExpansionRange(Range.getEnd()).getEnd());
  if (First != Sources.getMainFileID() || Last != First)
    return std::nullopt;
  return std::pair(Begin, End);
}

bool Variants::mayChange(const clang::ObjCMethodDecl &Method, ArrayRef<MacroUse> Macros) {
  auto Range = inMainFile(Method.getSourceRange());
  if (!Range)
    return true;
  auto [Begin, End] = *Range;
  return !directivesBetween(Sources.getMainFileID(), Begin, End).empty() ||
         llvm::any_of(Macros, [&](const MacroUse &Use) {
           return Use.Offset >= Begin && Use.Offset <= End && isConditional(Use.Definition);
         });
}

bool Variants::mayGainMethods(const clang::ObjCImplDecl &Impl, ArrayRef<MacroUse> Macros) {
  auto Whole = inMainFile(Impl.getSourceRange());
  if (!Whole)
    return true;
  std::vector<std::pair<uint32_t, uint32_t>> Methods;
  for (const clang::ObjCMethodDecl *Method : Impl.methods())
    if (auto Range = Method->hasBody() && Method->getBeginLoc().isFileID()
                         ? inMainFile(Method->getSourceRange())
                         : std::nullopt)
      Methods.push_back(*Range);
  llvm::sort(Methods);
  return llvm::any_of(Macros, [&](const MacroUse &Use) {
    auto Next = llvm::partition_point(Methods, [&](auto M) { return M.second < Use.Offset; });
    return Use.Offset > Whole->first && Use.Offset < Whole->second &&
           (Next == Methods.end() || Use.Offset < Next->first) && isConditional(Use.Definition);
  });
}

bool Variants::spellsClass(const clang::ObjCMethodDecl &Method) {
  SourceLocation Where = llvm::cast<clang::Decl>(Method.getDeclContext())->getLocation();
  auto [Id, Begin] = Sources.getDecomposedLoc(Where);
  auto [MethodFile, End] = Sources.getDecomposedExpansionLoc(Method.getBeginLoc());
  if (Id != MethodFile ||
      spellingAt(Where, File.context()) != Method.getClassInterface()->getName())
    return false;
  unsigned Depth = depthAt(Id, Begin);
  return llvm::none_of(directivesBetween(Id, Begin, End), [&, Open = Depth](Directive D) mutable {
    return std::exchange(Open, D.Depth) <= Depth && D.EndsBranch;
  });
}

bool Variants::mayChangeSuperclass(const clang::ObjCInterfaceDecl &Class) {
  SourceLocation Where = Class.hasDefinition() ? Class.getSuperClassLoc() : SourceLocation();
  if (Where.isInvalid() || !Class.getSuperClass() || File.isSystem(Where))
    return false;
  // An alias or a typedef may be declared in several ways.
  if (spellingAt(Where, File.context()) != Class.getSuperClass()->getName())
    return true;
  llvm::SmallSetVector<SourceLocation, 8> Places;
  Places.insert(Where);
  for (size_t I = 0; I < Places.size(); ++I) {
    SourceLocation Place = Places[I];
    if (Place.isMacroID()) {
      Places.insert(Sources.getImmediateSpellingLoc(Place));
      Places.insert(Sources.getImmediateExpansionRange(Place).getBegin());
    } else if (isConditional(Place)) {
      return true;
    }
  }
  return false;
}

std::vector<Name> Variants::conditionalLoads(ArrayRef<const clang::Decl *> Decls) {
  FileID Main = Sources.getMainFileID();
  RawTokens In(Main, File.context());
  std::vector<Name> Classes;
  auto Add = [&](StringRef Spelt, uint32_t Offset) {
    Classes.emplace_back(Spelt);
    for (const clang::Decl *D : Decls)
      if (const auto *Impl = llvm::dyn_cast<clang::ObjCImplDecl>(D))
        if (auto Range = inMainFile(Impl->getSourceRange());
            Range && Range->first < Offset && Offset < Range->second && Impl->getClassInterface())
          Classes.emplace_back(Impl->getClassInterface()->getObjCRuntimeNameAsString());
  };
  StringRef Class;
  // Each branch of a conditional starts with the braces that were open before it.
  llvm::SmallVector<int> Before;
  int Braces = 0;
  for (size_t I = 0; I < In.size(); ++I) {
    StringRef Word = In[I].Text;
    if (StringRef Kind = In.directive(I); Kind.starts_with("if"))
      Before.push_back(Braces);
    else if (!Before.empty() && Kind.starts_with("el"))
      Braces = Before.back();
    else if (!Before.empty() && Kind == "endif")
      Before.pop_back();
    Braces += int{Word == "{"} - int{Word == "}"};
    if (Word == "@" && llvm::is_contained({"implementation", "end"}, In[I + 1].Text)) {
      Class = In[I + 1].Text == "end" ? "" : In[I + 2].Text;
      Braces = 0;
    }
    if (Class.empty() || Before.empty() || Braces > 0)
      continue;
    bool IsLoad = Word == "load" && In[I + 1].Text != ":" &&
                  (In[I - 1].Text == "+" || (In[I - 1].Text == ")" && In[I - 4].Text != "-"));
    if (IsLoad || (In[I].StartsLine && looksLikeMacro(Word) && !isSystemMacro(Word)))
      Add(Class, In[I].Offset);
  }
  return Classes;
}

} // namespace catscan
