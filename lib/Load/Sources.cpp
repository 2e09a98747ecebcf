#include "Load/Sources.h"

#include "Load/Parsing.h"
#include "Store/Cache.h"
#include "Store/Encoding.h"
#include "Support/Files.h"
#include "Support/SignalCleanup.h"
#include "Support/Text.h"
#include "Support/Version.h"
#include "Support/Workers.h"

#include "llvm/ADT/Sequence.h"

#include <csignal>

namespace catscan {
namespace {
namespace fs = llvm::sys::fs;

Error accept(Expected<Parsed> Got, CompileStep &Step, std::optional<Cache> &Stored) {
  if (!Got)
    return Got.takeError();
  if (Error Failed = decode<Unit>("unit", Got->Facts).moveInto(Step.Facts))
    return Failed;
  if (Stored)
    Stored->add(Step, std::move(Got->Facts), Got->Files);
  return Error::success();
}

/// An installed catscan has its own copy of Clang's built-in headers.
Path resourceDir(Path Program) {
  Path Installed = absolutePath("../../lib/catscan/clang", Program);
  return fs::is_directory(Installed.str() + "/include") ? Installed : Path(BuildResourceDir);
}

/// Returns each step's fault, or "" if it has none.
std::vector<std::string> parseAll(ArrayRef<CompileStep *> Steps, std::optional<Cache> &Stored,
                                  const Options &O, Console &Log) {
  // Clang trusts a module whose headers have their old sizes and times, so modules last one run.
  TemporaryFolder Modules;
  if (Error Failed = Modules.create("catscan"))
    return {Steps.size(), llvm::toString(std::move(Failed))};
  ParseOptions Settings{resourceDir(O.Program), Modules.path()};

  std::vector<std::string> Faults(Steps.size());
  size_t Finished = 0;
  // Recording a file's headers pays only if another file follows in the same worker.
  ParseMode Mode =
      requestedParseMode().value_or(Steps.size() > O.Jobs ? ParseMode::Fast : ParseMode::Plain);
  auto Due = llvm::to_vector(llvm::seq(Steps.size()));
  int Signal = 0;
  for (; !Due.empty() && Signal == 0; Mode = ParseMode::Plain) {
    Parsing Parser(Settings, Mode, O.Jobs);
    auto Round = std::exchange(Due, {});
    auto Done = [&](size_t Job, Expected<std::string> Bytes) {
      // Only the plain parser may fail a file by crashing.
      if (Mode == ParseMode::Fast && Bytes.errorIsA<WorkerDied>()) {
        llvm::consumeError(Bytes.takeError());
        return Due.push_back(Round[Job]);
      }
      if (Bytes.errorIsA<WorkerStalled>())
        Bytes = makeError("{0}; --timeout sets the limit", llvm::toString(Bytes.takeError()));
      CompileStep &Step = *Steps[Round[Job]];
      Expected<Parsed> Got = Bytes ? Parser.accept(*Bytes) : Bytes.takeError();
      if (Mode == ParseMode::Compare && Got)
        Log.route(Step.Source, Got->Replayed ? "replayed" : "not replayed");
      if (Error Failed = accept(std::move(Got), Step, Stored))
        Faults[Round[Job]] = llvm::toString(std::move(Failed));
      Log.progress(++Finished, Steps.size(), Step.Source);
    };
    Signal = runInWorkers(
        Round.size(), {O.Jobs, O.Timeout},
        [&](size_t Job) { return Parser.work(*Steps[Round[Job]]); }, Done);
  }
  if (Signal != 0) {
    Log.progress(Steps.size(), Steps.size(), {});
    std::raise(Signal);
  }
  return Faults;
}

} // namespace

std::vector<Failure> readSources(ArrayRef<CompileStep *> Steps, const Options &O, Console &Log) {
  std::optional<Cache> Stored;
  if (!O.CacheDir.empty() && !Steps.empty())
    Stored.emplace(O.CacheDir, projectKey(O.Given).str(), O.Program);
  std::vector<CompileStep *> Missing;
  for (CompileStep *Step : Steps) {
    Step->Facts = Stored ? Stored->find(*Step) : std::nullopt;
    Log.route(Step->Source, Step->Facts ? "cached" : "parsed");
    if (!Step->Facts)
      Missing.push_back(Step);
  }

  std::vector<Failure> Failures;
  if (!Missing.empty())
    for (auto [Step, Fault] : llvm::zip(Missing, parseAll(Missing, Stored, O, Log)))
      if (!Step->Facts)
        Failures.push_back(
            {Step->Source, text("cannot analyse {0}: {1}", displayPath(Step->Source), Fault)});
  if (Stored)
    Stored->save();
  return Failures;
}

Path projectKey(const Inputs &Given) {
  if (!Given.BuildDir.empty())
    return Given.BuildDir;
  if (!Given.CommandFiles.empty())
    return Given.CommandFiles.front();
  bool Sources = Given.Named.empty() || languageOf(Given.Named.front().str()) != Language::Other;
  return Sources ? absolutePath(".") : Given.Named.front();
}

} // namespace catscan
