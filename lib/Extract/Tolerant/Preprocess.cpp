#include "Extract/Tolerant/Preprocess.h"

#include "Extract/Tolerant/Macros.h"
#include "Support/Text.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"

namespace catscan {
namespace {

/// Passes over missing headers, and notices when a macro of theirs may have hidden methods.
class MissingHeaders : public clang::PPCallbacks {
public:
  explicit MissingHeaders(clang::Preprocessor &PP) : PP(PP) {}

  bool FileNotFound(StringRef File) override {
    // The headers of C and C++ are named in lower case, and set no library's switches.
    LibraryMissing |= llvm::any_of(File, llvm::isUpper);
    return true;
  }

  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation /*End*/) override {
    const clang::SourceManager &Sources = PP.getSourceManager();
    auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
    if (!LibraryMissing || MayHideMethods || File != Sources.getMainFileID())
      return;
    StringRef Text = Sources.getBufferData(File);
    clang::Lexer Lex(Sources.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
                     Text.begin() + Offset, Text.end());
    clang::Token Token;
    Lex.LexFromRawLexer(Token);
    // `#ifdef` and `defined` expect that a macro may be absent, while `#if` needs its value.
    bool Unknown = false;
    bool Tested = false;
    while (!Lex.LexFromRawLexer(Token) && !Token.isAtStartOfLine())
      if (Token.is(tok::raw_identifier)) {
        StringRef Word = Token.getRawIdentifier();
        Unknown |= !Tested && looksLikeMacro(Word) && !Word.starts_with("_") &&
                   !Word.starts_with("TARGET_") && !PP.isMacroDefined(Word);
        Tested = Word == "defined" || Word.ends_with("def");
      }
    while (Unknown && Token.isNot(tok::eof) && Token.getLocation() < Range.getEnd()) {
      bool Sign = Token.isAtStartOfLine() && Token.isOneOf(tok::minus, tok::plus);
      Lex.LexFromRawLexer(Token);
      MayHideMethods |= Sign && Token.is(tok::l_paren);
    }
  }

  bool MayHideMethods = false;

private:
  clang::Preprocessor &PP;
  bool LibraryMissing = false;
};

/// Defines a version's macro, such as `__IPHONE_13_4`, when the file first names it.
class VersionMacros : public clang::IdentifierInfoLookup {
public:
  explicit VersionMacros(clang::Preprocessor &PP) : PP(PP) {}

  clang::IdentifierInfo *get(StringRef Word) override {
    std::optional<unsigned> Version = versionNamed(Word);
    if (!Version)
      return nullptr;
    clang::Token Number;
    Number.startToken();
    Number.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(*Version), Number);
    clang::MacroInfo *Macro = PP.AllocateMacroInfo(Number.getLocation());
    Macro->setTokens(Number, PP.getPreprocessorAllocator());
    Macro->setDefinitionEndLoc(Number.getLocation());
    clang::IdentifierInfo *Defined = &PP.getIdentifierTable().getOwn(Word);
    PP.appendDefMacroDirective(Defined, Macro);
    return Defined;
  }

private:
  clang::Preprocessor &PP;
};

/// If `List` ends with `@import A.B;`, takes that off and has the module's headers read next.
void importModule(clang::Preprocessor &PP, std::vector<clang::Token> &List) {
  if (List.size() < 4)
    return;
  size_t First = List.size() - 2;
  while (First >= 4 && List[First].is(tok::identifier) && List[First - 1].is(tok::period))
    First -= 2;
  if (List[First - 2].isNot(tok::at) || List[First].isNot(tok::identifier) ||
      !List[First - 1].isObjCAtKeyword(tok::objc_import))
    return;
  StringRef Module = List[First].getIdentifierInfo()->getName();
  StringRef Part = List[List.size() - 2].getIdentifierInfo()->getName();
  std::string Lines = text("#import <{0}/{0}.h>\n#import <{0}/{1}.h>\n", Module, Part);
  clang::SourceLocation Where = PP.getSourceManager().getExpansionLoc(List.back().getLocation());
  List.resize(First - 2);
  PP.EnterSourceFile(
      PP.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBufferCopy(Lines, "<import>"),
                                         clang::SrcMgr::C_User, 0, 0, Where),
      nullptr, Where);
}

} // namespace

Preprocessed preprocess(clang::Preprocessor &PP, bool HasSdk) {
  auto Callbacks = std::make_unique<MissingHeaders>(PP);
  const MissingHeaders &Missing = *Callbacks;
  PP.addPPCallbacks(std::move(Callbacks));
  const llvm::Triple &Target = PP.getTargetInfo().getTriple();
  VersionMacros Versions(PP);
  if (!HasSdk) {
    // First, so that the command's own -D and -include come after them.
    PP.setPredefines(sdkMacros(Target, PP.getLangOpts().CPlusPlus) + PP.getPredefines());
    if (Target.isOSDarwin())
      PP.getIdentifierTable().setExternalIdentifierLookup(&Versions);
  }
  PP.EnterMainSourceFile();
  std::vector<clang::Token> List;
  do {
    PP.Lex(List.emplace_back());
    if (List.back().is(tok::semi))
      importModule(PP, List);
  } while (List.empty() || List.back().isNot(tok::eof));
  PP.getIdentifierTable().setExternalIdentifierLookup(nullptr);
  return {Tokens(std::move(List)), Missing.MayHideMethods};
}

} // namespace catscan
