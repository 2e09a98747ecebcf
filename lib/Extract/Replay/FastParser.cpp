#include "Extract/Replay/FastParser.h"

#include "Extract/Clang/Collector.h"
#include "Extract/Replay/Session.h"
#include "Support/Text.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Options/Options.h"

namespace catscan {

/// What Clang's driver makes of the flags that some steps share.
struct FastParser::SharedCommand {
  /// What a session is made from. Null if no session can serve these flags.
  std::unique_ptr<clang::CompilerInvocation> Shared;
  /// Equal for commands that can share a session.
  Name SessionKey;
  clang::HeaderSearchOptions Search;
  clang::PreprocessorOptions Directives;
};

struct FastParser::CachedSession {
  Name Key;
  std::vector<Name> Modules;
  std::unique_ptr<replay::Session> Instance;
  size_t FirstSize = 0;
};

namespace {

constexpr size_t MaxSessions = 8;
constexpr unsigned MaxPenalty = 64;

/// As `-D` or, if the second is true, `-U` gives it.
using MacroFlag = std::pair<std::string, bool>;

/// Takes the macros out, since they are often all that differs between files.
std::vector<MacroFlag> takeMacros(std::vector<std::string> &Flags) {
  llvm::opt::InputArgList Args = parseArguments(argvOf(Flags), clang::options::ClangOption);
  std::vector<MacroFlag> Macros;
  std::vector<bool> Taken(Flags.size());
  for (const llvm::opt::Arg *A : Args.filtered(clang::options::OPT_D, clang::options::OPT_U)) {
    Macros.emplace_back(A->getValue(), A->getOption().matches(clang::options::OPT_U));
    Taken[A->getIndex()] = true;
    if (Flags[A->getIndex()] == A->getSpelling())
      Taken[A->getIndex() + 1] = true;
  }
  std::vector<std::string> Rest;
  for (auto [Flag, Gone] : llvm::zip(Flags, Taken))
    if (!Gone)
      Rest.push_back(std::move(Flag));
  Flags = std::move(Rest);
  return Macros;
}

/// The text that Clang itself makes of macros and forced includes. Empty in odd cases.
std::optional<std::string> preludeOf(ArrayRef<MacroFlag> Own,
                                     const clang::PreprocessorOptions &Driver) {
  auto NameOf = [](const MacroFlag &M) { return StringRef(M.first).split('=').first; };
  for (const MacroFlag &Added : Driver.Macros)
    if (llvm::any_of(Own, [&](const MacroFlag &M) { return NameOf(M) == NameOf(Added); }))
      return std::nullopt;
  std::string Text;
  for (const auto &[Words, Undefine] : llvm::concat<const MacroFlag>(Own, Driver.Macros)) {
    if (StringRef(Words).find_first_of("\r\n") != StringRef::npos ||
        StringRef(Words).rtrim().ends_with("\\"))
      return std::nullopt;
    auto [Head, Body] = StringRef(Words).split('=');
    Text += (Undefine ? "#undef " + StringRef(Words) + "\n"
                      : "#define " + Head + " " + (Head == Words ? "1" : Body) + "\n")
                .str();
  }
  for (const std::string &File : Driver.Includes)
    Text += "#include \"" + File + "\"\n";
  return Text;
}

bool isReplayable(const clang::CompilerInvocation &Invocation) {
  const clang::LangOptions &Lang = Invocation.getLangOpts();
  const clang::PreprocessorOptions &Directives = Invocation.getPreprocessorOpts();
  bool HasMaps = Invocation.getHeaderSearchOpts().ImplicitModuleMaps ||
                 !Invocation.getFrontendOpts().ModuleMapFiles.empty();
  return !Lang.CPlusPlus && !Lang.MicrosoftExt && !Lang.MSVCCompat && !Lang.OpenMP &&
         (Lang.Modules || !HasMaps) && Directives.MacroIncludes.empty() &&
         Directives.ImplicitPCHInclude.empty();
}

} // namespace

FastParser::FastParser(const ParseOptions &Options, size_t MemoryLimit)
    : Options(Options), MemoryLimit(MemoryLimit) {}

FastParser::~FastParser() = default;

const FastParser::SharedCommand &FastParser::commandFor(const CompileStep &Step,
                                                        ArrayRef<std::string> Flags) {
  std::unique_ptr<SharedCommand> &Known =
      Commands[text("{0} {1}", static_cast<int>(Step.Lang), Step.Directory) + '\0' +
               llvm::join(Flags, StringRef("", 1))];
  if (Known)
    return *Known;
  Known = std::make_unique<SharedCommand>();
  clang::IgnoringDiagConsumer Quiet;
  std::unique_ptr<clang::CompilerInvocation> Shared = makeInvocation(Step, Flags, Options, Quiet);
  if (!Shared || !isReplayable(*Shared))
    return *Known;

  Known->Search = Shared->getHeaderSearchOpts();
  for (clang::HeaderSearchOptions::Entry &Folder : Known->Search.UserEntries)
    if (llvm::sys::path::is_relative(Folder.Path)) {
      Folder.Path = text("{0}/{1}", Step.Directory, Folder.Path);
      Folder.IgnoreSysRoot = true;
    }
  // Modules are built with the macros and the search path, so their sessions keep both.
  bool Modules = Shared->getLangOpts().Modules;
  if (!Modules) {
    Shared->getHeaderSearchOpts().UserEntries.clear();
    Known->Directives.Macros = std::exchange(Shared->getPreprocessorOpts().Macros, {});
  }
  Known->Directives.Includes = std::exchange(Shared->getPreprocessorOpts().Includes, {});
  Shared->getFrontendOpts().Inputs.clear();
  clang::CodeGenOptions &Output = Shared->getCodeGenOpts();
  Output.MainFileName = Output.DebugCompilationDir = Output.CoverageCompilationDir = "";
  std::string Key = llvm::join(Shared->getCC1CommandLine(), "\n");
  if (Modules || !Known->Search.VFSOverlayFiles.empty())
    Key += Step.Directory.str();
  Known->SessionKey = Key;
  Known->Shared = std::move(Shared);
  return *Known;
}

/// Brings a session to the front, and makes it if need be. False if the step is better left alone.
bool FastParser::selectSession(const CompileStep &Step, const SharedCommand &Command,
                               const replay::NeedsOtherModules &Wanted,
                               ArrayRef<std::vector<Name>> Tried) {
  auto Find = [&](bool OrMore) {
    return llvm::find_if(Sessions, [&](const CachedSession &S) {
      return S.Key == Command.SessionKey && S.Instance->worksIn(Step.Directory) &&
             !llvm::is_contained(Tried, S.Modules) &&
             (OrMore ? std::ranges::includes(S.Modules, Wanted.Imported)
                     : S.Modules == Wanted.Imported);
    });
  };
  auto Fitting = Tried.empty() ? Sessions.end() : Find(false);
  if (Fitting == Sessions.end() && Wanted.OrMore)
    Fitting = Find(true);
  if (Fitting != Sessions.end()) {
    Sessions.splice(Sessions.begin(), Sessions, Fitting);
    return true;
  }
  if (llvm::is_contained(Tried, Wanted.Imported))
    return false;
  // A rare set of modules would only push the sessions of common ones out.
  if (!Tried.empty()) {
    unsigned Times = ++MissCounts[{Command.SessionKey, Wanted.Imported}];
    if (Times < 2 || !llvm::has_single_bit(Times))
      return false;
  }
  auto Fresh = replay::Session::create(*Command.Shared, Wanted.Imported, Step, Options);
  if (!Fresh) {
    penalise();
    return false;
  }
  Sessions.push_front({Command.SessionKey, Wanted.Imported, std::move(Fresh)});
  return true;
}

void FastParser::penalise() {
  FilesToDecline = Penalty / 4;
  Penalty = std::min((2 * Penalty) + 1, MaxPenalty);
}

std::optional<Extraction> FastParser::replay(const CompileStep &Step, const SharedCommand &Command,
                                             StringRef Prelude) {
  replay::NeedsOtherModules Wanted{.OrMore = true};
  std::vector<std::vector<Name>> Tried;
  while (Tried.size() < MaxSessions && selectSession(Step, Command, Wanted, Tried)) {
    Tried.push_back(Sessions.front().Modules);
    replay::ParseOutcome Result = Sessions.front().Instance->parse(Step, Command.Search, Prelude);
    if (auto *Done = std::get_if<Extraction>(&Result)) {
      if (Penalty > 0)
        --Penalty;
      return std::move(*Done);
    }
    if (const auto *Gap = std::get_if<replay::Declined>(&Result)) {
      if (!Gap->SessionIntact) {
        Sessions.pop_front();
        penalise();
      }
      break;
    }
    Wanted = std::get<replay::NeedsOtherModules>(Result);
  }
  return std::nullopt;
}

void FastParser::trim() {
  size_t Total = 0;
  size_t Count = 0;
  // What one file needs is not counted, or a large SDK would never fit.
  if (!Sessions.empty() && Sessions.front().FirstSize == 0)
    Sessions.front().FirstSize = Sessions.front().Instance->size();
  Sessions.remove_if([&](const CachedSession &S) {
    Total += S.Instance->size() - (Count == 0 ? S.FirstSize : 0);
    if (Total <= MemoryLimit && ++Count <= MaxSessions)
      return false;
    // One that is dropped for its own size is in demand.
    if (&S == &Sessions.front())
      MissCounts[{S.Key, S.Modules}] = 1;
    return true;
  });
}

std::optional<Extraction> FastParser::parse(const CompileStep &Step) {
  if (Step.WithoutSdk || !llvm::sys::fs::is_regular_file(Step.Source.str()))
    return std::nullopt;
  std::vector<std::string> Flags = parseFlags(Step, *Options.Headers);
  std::vector<MacroFlag> Macros =
      llvm::is_contained(Flags, "-fmodules") ? std::vector<MacroFlag>() : takeMacros(Flags);
  const SharedCommand &Command = commandFor(Step, Flags);
  std::optional<std::string> Prelude =
      Command.Shared ? preludeOf(Macros, Command.Directives) : std::nullopt;
  if (!Prelude)
    return std::nullopt;
  if (FilesToDecline > 0) {
    --FilesToDecline;
    return std::nullopt;
  }
  std::optional<Extraction> Result = replay(Step, Command, *Prelude);
  trim();
  if (Result)
    applyOutputFlags(*Command.Shared, Result->Facts);
  return Result;
}

} // namespace catscan
