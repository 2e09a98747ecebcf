#include "Extract/Tolerant/Preprocess.h"

#include "Extract/Tolerant/Macros.h"
#include "Extract/Tolerant/MissingHeaders.h"
#include "Support/Text.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"

namespace catscan {
namespace {

/// Turns modules on for no longer than `__has_feature` needs to see them.
class ModulesFeature : public clang::PPCallbacks {
public:
  ModulesFeature(clang::Preprocessor &PP, clang::LangOptions &Language)
      : PP(PP), Language(Language) {}

  void MacroExpands(const clang::Token &Word, const clang::MacroDefinition & /*Macro*/,
                    clang::SourceRange /*Range*/, const clang::MacroArgs * /*Arguments*/) override {
    Language.Modules = PP.isParsingIfOrElifDirective() &&
                       llvm::is_contained({"__has_feature", "__has_extension"},
                                          Word.getIdentifierInfo()->getName()) &&
                       PP.isMacroDefined(ModulesMacro);
  }
  void If(clang::SourceLocation /*Where*/, clang::SourceRange /*Test*/,
          ConditionValueKind /*Value*/) override {
    Language.Modules = false;
  }
  void Elif(clang::SourceLocation /*Where*/, clang::SourceRange /*Test*/,
            ConditionValueKind /*Value*/, clang::SourceLocation /*Start*/) override {
    Language.Modules = false;
  }

private:
  clang::Preprocessor &PP;
  clang::LangOptions &Language;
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

Preprocessed preprocess(clang::Preprocessor &PP, clang::LangOptions &Language, bool HasSdk) {
  auto Callbacks = std::make_unique<MissingHeaders>(PP);
  MissingHeaders &Missing = *Callbacks;
  PP.addPPCallbacks(std::move(Callbacks));
  PP.addPPCallbacks(std::make_unique<ModulesFeature>(PP, Language));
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
    Missing.follow(List.back());
    if (List.back().is(tok::semi))
      importModule(PP, List);
  } while (List.empty() || List.back().isNot(tok::eof));
  PP.getIdentifierTable().setExternalIdentifierLookup(nullptr);
  return {Tokens(std::move(List)), std::move(Missing.Methods), std::move(Missing.Statements)};
}

} // namespace catscan
