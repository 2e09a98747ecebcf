#include "Extract/Replay/Session.h"

#include "Extract/Clang/Collector.h"
#include "Extract/Clang/HeaderFileSystem.h"
#include "Extract/Replay/Player.h"

#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/ScopeExit.h"

namespace catscan::replay {

namespace {

/// An error in a function's body harms nothing that a session keeps. With modules it may, because
/// Clang recovers by making one visible.
struct Triage : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic & /*Info*/) override {
    if (Level >= clang::DiagnosticsEngine::Error)
      Harmful |= Level == clang::DiagnosticsEngine::Fatal || !Sema || Sema->getLangOpts().Modules ||
                 !Sema->CurContext->isFunctionOrMethod();
  }

  const clang::Sema *Sema = nullptr;
  bool Harmful = false;
};

} // namespace

struct Session::Parts {
  explicit Parts(const clang::CompilerInvocation &Shared)
      : Disk(llvm::makeIntrusiveRefCnt<LoggedDisk>(Shared.getHeaderSearchOpts().ModuleCachePath)),
        Clang(Shared) {}
  Parts(const Parts &) = delete;
  ~Parts() {
    if (!Parser)
      return;
    Parser.reset();
    Action.EndSourceFile();
  }

  llvm::IntrusiveRefCntPtr<LoggedDisk> Disk;
  Path Directory;
  std::string Imports = "\n";
  Triage Errors;
  /// Clang's parts refer to these two until they are gone.
  std::unique_ptr<clang::PPCallbacks> SemaCallbacks;
  std::optional<Memory> Known;
  ModuleGate Clang;
  clang::SyntaxOnlyAction Action;
  std::optional<clang::Parser> Parser;
  /// Every source counts as included from here, so that Clang can order any two places.
  clang::SourceLocation Root;
  size_t SourceBytes = 0;
};

Session::Session(std::unique_ptr<Parts> Own) : Own(std::move(Own)) {}
Session::~Session() = default;

std::unique_ptr<Session> Session::create(const clang::CompilerInvocation &Shared,
                                         ArrayRef<Name> Modules, const CompileStep &First,
                                         const ParseOptions &Settings) {
  clang::noteBottomOfStack();
  auto Own = std::make_unique<Parts>(Shared);
  Own->Directory = First.Directory;
  if (Own->Disk->setCurrentWorkingDirectory(First.Directory.str()))
    return nullptr;
  ModuleGate &Clang = Own->Clang;
  Clang.createVirtualFileSystem(withHeaders(Settings.Headers, Own->Disk), &Own->Errors);
  Clang.createDiagnostics(&Own->Errors, /*ShouldOwnClient=*/false);
  for (Name Module : Modules)
    Own->Imports += "#pragma clang module import " + Module.string() + "\n";
  clang::FrontendInputFile Empty(llvm::MemoryBufferRef(Own->Imports, "<session>"),
                                 Clang.getFrontendOpts().DashX);
  if (!Clang.createTarget() || !Own->Action.BeginSourceFile(Clang, Empty))
    return nullptr;
  if (Clang.getLangOpts().Modules)
    Clang.createReader();
  Clang.createSema(clang::TU_Complete, nullptr);
  clang::Preprocessor &PP = Clang.getPreprocessor();
  Own->Parser.emplace(PP, Clang.getSema(), /*SkipFunctionBodies=*/false);
  PP.EnterMainSourceFile();
  Own->Parser->Initialize();
  auto State = clang::Sema::ModuleImportState::NotACXX20Module;
  for (clang::Parser::DeclGroupPtrTy Parsed; Own->Parser->getCurToken().isNot(clang::tok::eof);)
    Own->Parser->ParseTopLevelDecl(Parsed, State);
  if (PP.getDiagnostics().hasErrorOccurred())
    return nullptr;
  Clang.seal();
  Own->Errors.Sema = &Clang.getSema();
  ignoreBool(Clang.getASTContext());
  Own->Root = PP.getSourceManager().getLocForStartOfFile(PP.getSourceManager().getMainFileID());
  Own->SemaCallbacks = takeCallbacks(PP);
  Own->Known.emplace(Clang, *Own->Disk);
  return std::unique_ptr<Session>(new Session(std::move(Own)));
}

bool Session::worksIn(Path Directory) const {
  return Directory == Own->Directory || !Own->Disk->FoundRelativePath;
}

Outcome Session::parse(const CompileStep &Step, const clang::HeaderSearchOptions &Search,
                       StringRef Prelude) {
  ModuleGate &Clang = Own->Clang;
  clang::Preprocessor &PP = Clang.getPreprocessor();
  clang::SourceManager &Sources = Clang.getSourceManager();
  Memory &Known = *Own->Known;
  if (std::exchange(Own->Directory, Step.Directory) != Step.Directory &&
      Clang.getVirtualFileSystem().setCurrentWorkingDirectory(Step.Directory.str()))
    return Failed();
  clang::OptionalFileEntryRef Source = Known.Headers.start(Step.Source, Search);
  if (!Source)
    return Failed();
  contentsOf(Sources, *Source).OrigEntry = Source;
  clang::FileID Main = Sources.createFileID(*Source, Own->Root, clang::SrcMgr::C_User);
  if (Main.isInvalid() || !Sources.getBufferOrNone(Main))
    return Failed();
  Sources.setMainFileID(Main);
  Own->SourceBytes += Source->getSize();
  clang::FileID Flags =
      Sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(Prelude, "<command line>"),
                           clang::SrcMgr::C_User, 0, 0, Sources.getLocForStartOfFile(Main));

  clearLexers(PP);
  PP.setCounterValue(0);
  Clang.getDiagnostics().ResetPragmas();
  Collector Gather(PP);
  llvm::scope_exit Detach([&] { takeCallbacks(PP); });
  auto Owned = std::make_unique<Player>(*Own->Parser, Known);
  Player &Play = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  if (!Play.play(Main, Flags, [&] { return Own->Errors.Harmful; }) || Own->Errors.Harmful)
    return Failed();
  bool Faulty = Clang.getDiagnostics().hasErrorOccurred();
  Extraction Result;
  Result.Files = Known.Headers.finish([&] {
    if (!Clang.Wanted && !Faulty)
      Result.Facts = Gather.collect(Clang.getASTContext());
  });
  Known.Declared->reset();
  Known.Identifiers.reset();
  if (Faulty) {
    Clang.getDiagnostics().Reset(/*soft=*/true);
    return Failed{.Harmless = true};
  }
  if (Clang.Wanted)
    return OtherModules{*Clang.Wanted, Clang.WantsMore};
  return Result;
}

size_t Session::size() const {
  const clang::CompilerInstance &Clang = Own->Clang;
  // Places in sources are 31-bit numbers, so those run out too.
  return Clang.getASTContext().getASTAllocatedMemory() + Clang.getPreprocessor().getTotalMemory() +
         Own->SourceBytes + (Clang.getSourceManager().getNextLocalOffset() / 4);
}

} // namespace catscan::replay
