#include "Extract/Replay/Session.h"

#include "Extract/Clang/Collector.h"
#include "Extract/Clang/HeaderFileSystem.h"
#include "Extract/Replay/Replayer.h"

#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/ScopeExit.h"

namespace catscan::replay {

namespace {

/// An error in a function's body harms nothing that a session keeps. With modules it may, because
/// Clang recovers by making one visible.
struct ErrorClassifier : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic & /*Info*/) override {
    if (Level >= clang::DiagnosticsEngine::Error)
      Unrecoverable |= Level == clang::DiagnosticsEngine::Fatal || !Sema ||
                       Sema->getLangOpts().Modules || !Sema->CurContext->isFunctionOrMethod();
  }

  const clang::Sema *Sema = nullptr;
  bool Unrecoverable = false;
};

} // namespace

struct Session::Impl {
  explicit Impl(const clang::CompilerInvocation &Shared)
      : Disk(llvm::makeIntrusiveRefCnt<LoggingFileSystem>(
            Shared.getHeaderSearchOpts().ModuleCachePath)),
        Clang(Shared, *Disk) {}
  Impl(const Impl &) = delete;
  ~Impl() {
    if (!Parser)
      return;
    Parser.reset();
    Action.EndSourceFile();
  }

  llvm::IntrusiveRefCntPtr<LoggingFileSystem> Disk;
  Path Directory;
  std::string Imports = "\n";
  ErrorClassifier Errors;
  /// Clang's parts refer to these two until they are gone.
  std::unique_ptr<clang::PPCallbacks> SemaCallbacks;
  std::optional<ReplayState> State;
  ModuleGate Clang;
  clang::SyntaxOnlyAction Action;
  std::optional<clang::Parser> Parser;
  /// Every source counts as included from here, so that Clang can order any two places.
  clang::SourceLocation Root;
  size_t SourceBytes = 0;
};

Session::Session(std::unique_ptr<Impl> Self) : Self(std::move(Self)) {}
Session::~Session() = default;

std::unique_ptr<Session> Session::create(const clang::CompilerInvocation &Shared,
                                         ArrayRef<Name> Modules, const CompileStep &First,
                                         const ParseOptions &Settings) {
  clang::noteBottomOfStack();
  auto Self = std::make_unique<Impl>(Shared);
  Self->Directory = First.Directory;
  if (Self->Disk->setCurrentWorkingDirectory(First.Directory.str()))
    return nullptr;
  ModuleGate &Clang = Self->Clang;
  Clang.createVirtualFileSystem(withHeaders(Settings.Headers, Self->Disk), &Self->Errors);
  Clang.createDiagnostics(&Self->Errors, /*ShouldOwnClient=*/false);
  for (Name Module : Modules)
    Self->Imports += "#pragma clang module import " + Module.string() + "\n";
  clang::FrontendInputFile Empty(llvm::MemoryBufferRef(Self->Imports, "<session>"),
                                 Clang.getFrontendOpts().DashX);
  if (!Clang.createTarget() || !Self->Action.BeginSourceFile(Clang, Empty))
    return nullptr;
  if (Clang.getLangOpts().Modules)
    Clang.createReader();
  Clang.createSema(clang::TU_Complete, nullptr);
  clang::Preprocessor &PP = Clang.getPreprocessor();
  Self->Parser.emplace(PP, Clang.getSema(), /*SkipFunctionBodies=*/false);
  PP.EnterMainSourceFile();
  Self->Parser->Initialize();
  auto State = clang::Sema::ModuleImportState::NotACXX20Module;
  for (clang::Parser::DeclGroupPtrTy Parsed; Self->Parser->getCurToken().isNot(clang::tok::eof);)
    Self->Parser->ParseTopLevelDecl(Parsed, State);
  if (PP.getDiagnostics().hasErrorOccurred())
    return nullptr;
  Clang.seal();
  Self->Errors.Sema = &Clang.getSema();
  ignoreBool(Clang.getASTContext());
  Self->Root = PP.getSourceManager().getLocForStartOfFile(PP.getSourceManager().getMainFileID());
  Self->SemaCallbacks = takeCallbacks(PP);
  Self->State.emplace(Clang, *Self->Disk);
  return std::unique_ptr<Session>(new Session(std::move(Self)));
}

bool Session::worksIn(Path Directory) const {
  return Directory == Self->Directory || !Self->Disk->FoundRelativePath;
}

ParseOutcome Session::parse(const CompileStep &Step, const clang::HeaderSearchOptions &Search,
                            StringRef Prelude) {
  ModuleGate &Clang = Self->Clang;
  clang::Preprocessor &PP = Clang.getPreprocessor();
  clang::SourceManager &Sources = Clang.getSourceManager();
  ReplayState &State = *Self->State;
  assert(worksIn(Step.Directory) && "relative paths would name other files");
  if (Self->Directory != Step.Directory &&
      Clang.getVirtualFileSystem().setCurrentWorkingDirectory(Step.Directory.str()))
    return Declined();
  Self->Directory = Step.Directory;
  clang::OptionalFileEntryRef Source = State.Headers.start(Step.Source, Search);
  if (!Source)
    return Declined();
  contentsOf(Sources, *Source).OrigEntry = Source;
  clang::FileID Main = Sources.createFileID(*Source, Self->Root, clang::SrcMgr::C_User);
  if (Main.isInvalid() || !Sources.getBufferOrNone(Main))
    return Declined();
  Sources.setMainFileID(Main);
  Self->SourceBytes += Source->getSize();
  clang::FileID Flags =
      Sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(Prelude, "<command line>"),
                           clang::SrcMgr::C_User, 0, 0, Sources.getLocForStartOfFile(Main));

  clearLexers(PP);
  PP.setCounterValue(0);
  Clang.getDiagnostics().ResetPragmas();
  Collector FactCollector(PP);
  llvm::scope_exit Detach([&] { takeCallbacks(PP); });
  auto Owned = std::make_unique<Replayer>(*Self->Parser, State);
  Replayer &Driver = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  if (!Driver.run(Main, Flags, [&] { return Self->Errors.Unrecoverable; }) ||
      Self->Errors.Unrecoverable)
    return Declined();
  bool HasErrors = Clang.getDiagnostics().hasErrorOccurred();
  Extraction Result;
  Result.Files = State.Headers.finish([&] {
    if (!Clang.Wanted && !HasErrors)
      Result.Facts = FactCollector.collect(Clang.getASTContext());
  });
  State.Decls->reset();
  State.Identifiers.reset();
  if (HasErrors) {
    Clang.getDiagnostics().Reset(/*soft=*/true);
    return Declined{.SessionIntact = true};
  }
  if (Clang.Wanted)
    return NeedsOtherModules{*Clang.Wanted, Clang.WantsMore};
  return Result;
}

size_t Session::size() const {
  const clang::CompilerInstance &Clang = Self->Clang;
  // Places in sources are 31-bit numbers, so those run out too.
  return Clang.getASTContext().getASTAllocatedMemory() + Clang.getPreprocessor().getTotalMemory() +
         Self->SourceBytes + (Clang.getSourceManager().getNextLocalOffset() / 4);
}

} // namespace catscan::replay
