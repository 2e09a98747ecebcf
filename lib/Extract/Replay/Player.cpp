#include "Extract/Replay/Player.h"

namespace catscan::replay {

using namespace clang;

/// Clang's own limit, which replays must not hide.
static constexpr size_t MaxIncludeDepth = 190;
static constexpr size_t MaxReadings = 64;
static constexpr tok::TokenKind PauseToken = tok::annot_repl_input_end;

Player::Player(clang::Parser &Parser, Memory &Known)
    : Parser(Parser), PP(Parser.getPreprocessor()), Sources(PP.getSourceManager()), Known(Known),
      Shape(Known.Modules, Known.Identifiers) {}

bool Player::play(FileID Main, FileID Prelude, llvm::function_ref<bool()> IsHarmed) {
  PP.setTokenWatcher([this](const Token &Next) { Shape.see(Next); });
  Known.Modules.startFile();
  Known.Modules.OnRefusal = [this] {
    if (!Pausing)
      pause();
  };
  for (FileID Root : {Main, Prelude}) {
    PP.EnterSourceFile(Root, nullptr, {});
    Frames.push_back({{Sources.getFileEntryRefForID(Root)}});
    Frames.back().Lexer = static_cast<Lexer *>(PP.getCurrentLexer());
  }
  Entered.insert(&Frames.front().File->getFileEntry());
  PP.markIncluded(*Frames.front().File);
  beginPassage(nullptr);
  Parser.ConsumeAnyToken();

  auto IsFit = [&] {
    return !Spoilt && Unexplained == 0 && !Known.Identifiers.isSpoilt() &&
           !Known.Declared->isSpoilt();
  };
  auto Imports = Sema::ModuleImportState::NotACXX20Module;
  while (IsFit() && !isAbandoned() && Parser.getCurToken().isNot(tok::eof)) {
    if (Parser.getCurToken().isNot(PauseToken)) {
      clang::Parser::DeclGroupPtrTy Parsed;
      Parser.ParseTopLevelDecl(Parsed, Imports);
      continue;
    }
    Spoilt |= hasEnded();
    if (Spoilt)
      break;
    Pausing = false;
    Shape.settle();
    while (!PP.getCurrentLexer())
      PP.RemoveTopOfLexerStack();
    endPassage();
    advance();
    Parser.ConsumeAnyToken();
  }
  PP.setTokenWatcher(nullptr);
  // Only an error in a body leaves the declarations sound enough to be taken out.
  if (!IsFit() || IsHarmed())
    return false;
  Known.Modules.requireAll();
  endPassage();
  bool Fit = IsFit() && (!Pausing || isAbandoned()) && Known.Declared->isNeutral();
  if (Fit && isAbandoned() && !hasEnded())
    skipToEnd();
  return Fit;
}

bool Player::isAbandoned() const {
  return Known.Modules.Wanted || PP.getDiagnostics().hasErrorOccurred();
}

bool Player::hasEnded() const { return PP.getCurrentFileLexer() == nullptr; }

void Player::skipToEnd() {
  for (const Frame &F : Frames)
    if (F.Lexer) {
      F.Lexer->seek(F.Lexer->getBuffer().size(), /*IsAtStartOfLine=*/true);
      F.Lexer->setConditionalLevels({});
      forgetGuard(*F.Lexer);
    }
  while (Parser.getCurToken().isNot(tok::eof))
    Parser.ConsumeAnyToken();
}

/// The parser looks a token ahead, so it has not yet acted on the passage's last declaration. This
/// token lets it do so, and then stops it.
void Player::pause() {
  Spoilt |= std::exchange(Pausing, true) || hasEnded();
  if (!hasEnded())
    PP.EnterAnnotationToken(Frames.back().Lexer->getSourceLocation(), PauseToken, nullptr);
}

void Player::beginPassage(Place *From) {
  Start = From;
  Recording = From ? std::make_unique<Passage>(Frames.back().Kind) : nullptr;
  DiagnosticDepth = 0;
  Known.Identifiers.begin(/*Record=*/From != nullptr);
  Known.Declared->begin();
}

void Player::endPassage() {
  std::unique_ptr<Passage> Read = std::move(Recording);
  bool Named = Known.Identifiers.end(Read ? &Read->Identifiers : nullptr);
  if (!Known.Declared->end(Read ? &Read->Declared : nullptr) || !Named || DiagnosticDepth != 0 ||
      isAbandoned() || Start->Readings.size() == MaxReadings)
    return;
  Known.Declared->keep(Read->Declared);
  Start->Readings.push_back(std::move(Read));
}

Passage *Player::choose(const Frame &Top) {
  auto SameAnswer = [&](const std::pair<Request, bool> &Probe) {
    const Answer *Found = Known.Headers.recall(Probe.first, Top);
    return Found && Found->File.has_value() == Probe.second;
  };
  auto IsIncluded = [&](const Request &What) {
    const Answer *Found = Known.Headers.recall(What, Top);
    return Found && Found->File && PP.alreadyIncluded(*Found->File);
  };
  // The oldest reading goes first: most other passages were recorded on top of it.
  for (const std::unique_ptr<Passage> &Read : Top.At->Readings)
    if (Read->Kind == Top.Kind && Known.Identifiers.allow(Read->Identifiers) &&
        Known.Declared->allow(Read->Declared) && llvm::all_of(Read->Probes, SameAnswer) &&
        llvm::all_of(Read->Repeats, IsIncluded))
      return Read.get();
  return nullptr;
}

/// Replays up to the next text that Clang must read.
void Player::advance() {
  bool Ordinary = Known.Declared->isOrdinary();
  while (!Spoilt && Frames.back().At) {
    Frame &Top = Frames.back();
    Place &Here = *Top.At;
    Passage *Read = Ordinary ? choose(Top) : nullptr;
    if (!Read) {
      handOver(Here.Offset, Here);
      return beginPassage(Ordinary ? &Here : nullptr);
    }
    Known.Identifiers.replay(Read->Identifiers);
    Known.Declared->replay(Read->Declared);
    for (const Request &What : Read->Repeats)
      include({What, /*Import=*/true});
    if (Read->PragmaOnce)
      PP.getHeaderSearchInfo().MarkFileIncludeOnce(*Top.File);
    if (Read->PragmaSystemHeader) {
      PP.getHeaderSearchInfo().MarkFileSystemHeader(*Top.File);
      Top.Kind = SrcMgr::C_System;
    }
    // A lexer's kind is fixed, so a system header needs a new one.
    if (Top.Lexer && (!Read->Ending || Read->PragmaSystemHeader)) {
      PP.RemoveTopOfLexerStack();
      Top.Lexer = nullptr;
    }
    if (!Read->Ending) {
      Frames.pop_back();
      continue;
    }
    Top.Behind = true;
    Top.At = Read->Ending->After;
    if (!include(*Read->Ending)) {
      handOver(Read->Ending->Offset, *Top.At);
      break;
    }
  }
  beginPassage(nullptr);
}

/// False if only Clang knows which header is meant.
bool Player::include(const Inclusion &Directive) {
  const Answer *Header = Known.Headers.recall(Directive.What, Frames.back());
  if (!Header || !Header->File)
    return false;
  // The passage holds the import.
  if (Header->Modular)
    return true;
  HeaderSearch &Search = PP.getHeaderSearchInfo();
  bool IsFirst = false;
  if (Search.ShouldEnterIncludeFile(PP, *Header->File, Directive.Import, PP.getLangOpts().Modules,
                                    nullptr, IsFirst))
    push(*Header);
  else
    PP.markIncluded(*Header->File);
  return true;
}

void Player::push(const Answer &Header) {
  // All of a file's places go by the name under which a source first includes it.
  SrcMgr::ContentCache &Contents = contentsOf(Sources, *Header.File);
  if (Entered.insert(&Header.File->getFileEntry()).second)
    Contents.OrigEntry = Header.File;
  PP.getHeaderSearchInfo().getFileInfo(*Header.File).DirInfo = Header.FolderKind;
  Frames.push_back({{Contents.OrigEntry, Header.Folder, Header.Kind},
                    &Known.placeAt(Header.File->getFileEntry(), 0)});
  Spoilt |= Frames.size() > MaxIncludeDepth;
}

/// Gives each open file a lexer that stands where its replay does, and the last at `Offset`.
void Player::handOver(unsigned Offset, const Place &Within) {
  auto Seek = [](Frame &F, unsigned To, const Place &Conditions) {
    if (!std::exchange(F.Behind, false))
      return;
    F.Lexer->seek(To, /*IsAtStartOfLine=*/true);
    F.Lexer->setConditionalLevels(Conditions.Conditions);
    forgetGuard(*F.Lexer);
  };
  for (auto [Index, F] : llvm::enumerate(Frames)) {
    if (!F.Lexer) {
      SourceLocation From = Frames[Index - 1].Lexer->getSourceLocation();
      FileID File = Sources.createFileID(*F.File, From, F.Kind);
      if (File.isInvalid() || PP.EnterSourceFile(File, F.Folder, From)) {
        Spoilt = true;
        return;
      }
      F.Lexer = static_cast<Lexer *>(PP.getCurrentLexer());
    }
    if (&F == &Frames.back())
      Seek(F, Offset, Within);
    else if (F.At)
      Seek(F, F.At->Offset, *F.At);
  }
}

void Player::InclusionDirective(SourceLocation Hash, const Token &Directive, StringRef Spelling,
                                bool Angled, CharSourceRange /*Range*/, OptionalFileEntryRef File,
                                StringRef /*SearchPath*/, StringRef /*RelativePath*/,
                                const Module *Module, bool Imported,
                                SrcMgr::CharacteristicKind Kind) {
  tok::PPKeywordKind Keyword = Directive.getIdentifierInfo()->getPPKeywordID();
  Frame &Top = Frames.back();
  Request What{Spelling, Angled, Keyword == tok::pp_include_next};
  Answer &Header = Known.Headers.learn(What, Top, File, Kind);
  Header.Modular = Imported;
  Entering = Imported ? nullptr : &Header;
  // The headers of the module that is being compiled are read as text, yet belong to it.
  Spoilt |= !File || !Header.File || *Header.File != *File || (Module && !Imported);
  if (Top.Embedded || !Shape.isBetweenDeclarations()) {
    if (Recording && Keyword == tok::pp_import && !Imported)
      Recording->Repeats.push_back(What);
    else
      Recording.reset();
    return;
  }
  if (Imported)
    pause();
  if (!Top.At)
    return;
  Top.At = &Known.placeAt(Top.File->getFileEntry(), Top.Lexer->getCurrentBufferOffset());
  Top.At->Conditions.assign(Top.Lexer->conditional_begin(), Top.Lexer->conditional_end());
  if (Recording)
    Recording->Ending = {What, Keyword == tok::pp_import, Sources.getFileOffset(Hash), Top.At};
}

void Player::FileSkipped(const FileEntryRef &File, const Token & /*Spelling*/,
                         SrcMgr::CharacteristicKind /*Kind*/) {
  Entering = nullptr;
  // If an earlier source revealed its guard, a fresh Clang would have entered it.
  PP.markIncluded(File);
  if (Frames.back().At && Shape.isBetweenDeclarations())
    pause();
}

void Player::LexedFileChanged(FileID /*File*/, LexedFileChangeReason Reason,
                              SrcMgr::CharacteristicKind /*Kind*/, FileID /*Previous*/,
                              SourceLocation /*Where*/) {
  --Unexplained;
  bool Embedded = !Frames.empty() && Frames.back().Embedded;
  if (Reason == LexedFileChangeReason::ExitFile) {
    Frames.pop_back();
    if (Embedded || !Shape.isBetweenDeclarations())
      Recording.reset();
    else
      pause();
  } else if (const Answer *Header = std::exchange(Entering, nullptr); Header && !Spoilt) {
    push(*Header);
    Frame &Top = Frames.back();
    Top.Lexer = static_cast<Lexer *>(PP.getCurrentLexer());
    Top.Embedded = Embedded || !Shape.isBetweenDeclarations();
    if (!Top.Embedded)
      return pause();
    Top.At = nullptr;
    Recording.reset();
  } else if (Header) {
    Frames.push_back({.Lexer = static_cast<Lexer *>(PP.getCurrentLexer()), .Embedded = true});
  }
}

void Player::FileChanged(SourceLocation /*Where*/, FileChangeReason Reason,
                         SrcMgr::CharacteristicKind Kind, FileID /*Previous*/) {
  if (Reason == EnterFile || Reason == ExitFile) {
    ++Unexplained;
  } else if (Reason == SystemHeaderPragma) {
    Frames.back().Kind = SrcMgr::C_System;
    if (Recording)
      Recording->PragmaSystemHeader = true;
  } else {
    // After #line, a lexer that starts midway would count otherwise.
    Frames.back().Kind = Kind;
    Frames.back().At = nullptr;
    Recording.reset();
  }
}

void Player::HasInclude(SourceLocation /*Where*/, StringRef Spelling, bool Angled,
                        OptionalFileEntryRef File, SrcMgr::CharacteristicKind Kind) {
  Request What{Spelling, Angled, ProbesNext};
  Known.Headers.learn(What, Frames.back(), File, std::max(Kind, Frames.back().Kind));
  if (Recording)
    Recording->Probes.emplace_back(What, File.has_value());
}

void Player::EmbedDirective(SourceLocation /*Hash*/, StringRef /*Spelling*/, bool /*Angled*/,
                            OptionalFileEntryRef /*File*/,
                            const LexEmbedParametersResult & /*Parameters*/) {
  Spoilt = true;
}

void Player::MacroDefined(const Token &Macro, const MacroDirective *Directive) {
  Known.Identifiers.setMacro(*Macro.getIdentifierInfo(),
                             const_cast<MacroInfo *>(Directive->getMacroInfo()));
}

void Player::MacroUndefined(const Token &Macro, const MacroDefinition & /*Old*/,
                            const MacroDirective * /*Directive*/) {
  Known.Identifiers.setMacro(*Macro.getIdentifierInfo(), nullptr);
}

void Player::MacroExpands(const Token &Macro, const MacroDefinition &Definition,
                          SourceRange /*Range*/, const MacroArgs * /*Arguments*/) {
  if (!Definition.getMacroInfo()->isBuiltinMacro())
    return;
  StringRef Builtin = Macro.getIdentifierInfo()->getName();
  if (Builtin.starts_with("__has_include"))
    ProbesNext = Builtin.ends_with("_next");
  else if (Builtin == "__COUNTER__")
    Recording.reset();
  else
    Spoilt |=
        Builtin == "__INCLUDE_LEVEL__" || Builtin == "__BASE_FILE__" || Builtin == "__has_embed";
}

void Player::PragmaDirective(SourceLocation /*Where*/, PragmaIntroducerKind How) {
  if (How == PIK___pragma) {
    Spoilt = true;
    return;
  }
  const auto *Text = static_cast<const Lexer *>(PP.getCurrentLexer());
  StringRef Rest(Text->getBufferLocation(), Text->getBuffer().end() - Text->getBufferLocation());
  auto TakeWord = [&] {
    Rest = Rest.ltrim(" \t");
    StringRef Word = Rest.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Rest = Rest.drop_front(Word.size());
    return Word;
  };
  StringRef Word = TakeWord();
  if (Word == "clang" || Word == "GCC")
    Word = TakeWord();
  if (Word == "once" && Recording)
    Recording->PragmaOnce = true;
  // These leave nothing behind, or only what `Entities::isNeutral` sees.
  static constexpr StringRef Harmless[] = {
      "once",      "mark",    "region", "endregion", "message",        "warning",
      "unused",    "unroll",  "loop",   "omp",       "diagnostic",     "system_header",
      "pack",      "options", "align",  "attribute", "assume_nonnull", "arc_cf_code_audited",
      "visibility"};
  Spoilt |= !llvm::is_contained(Harmless, Word);
}

void Player::PragmaDiagnosticPush(SourceLocation /*Where*/, StringRef /*Namespace*/) {
  ++DiagnosticDepth;
}

void Player::PragmaDiagnosticPop(SourceLocation /*Where*/, StringRef /*Namespace*/) {
  if (--DiagnosticDepth < 0)
    Recording.reset();
}

void Player::PragmaDiagnostic(SourceLocation /*Where*/, StringRef /*Namespace*/,
                              diag::Severity Severity, StringRef /*Flag*/) {
  // Warnings are off, so this matters only to the collector, which must see it if it lasts.
  if (DiagnosticDepth == 0)
    Recording.reset();
  Spoilt |= Severity >= diag::Severity::Error;
}

} // namespace catscan::replay
