#include "Driver/Sources.h"

#include "Driver/Cache.h"
#include "Driver/Workers.h"
#include "Extract/Parser.h"
#include "Facts/Storage.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "Support/Version.h"

#include <csignal>

namespace catscan {
namespace {
namespace fs = llvm::sys::fs;

/// What a worker sends back for one file.
struct Reply {
  /// An encoded `Unit`, as the cache keeps it. Empty after a failure.
  std::string Facts;
  Reads Files;
  std::string Fault;

  CATSCAN_RECORD(Reply, Facts, Files, Fault);
};

std::string work(const CompileStep &Step, const ParseOptions &Settings) {
  Expected<Extraction> Parsed = parse(Step, Settings);
  return encode("reply", Parsed ? Reply{encode("unit", Parsed->Facts), std::move(Parsed->Files)}
                                : Reply{.Fault = llvm::toString(Parsed.takeError())});
}

Error accept(Expected<std::string> Bytes, CompileStep &Step, std::optional<Cache> &Stored) {
  if (!Bytes)
    return Bytes.takeError();
  Expected<Reply> Got = decode<Reply>("reply", *Bytes);
  if (!Got)
    return Got.takeError();
  if (Got->Facts.empty())
    return llvm::createStringError(Got->Fault);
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
  llvm::SmallString<128> Scratch;
  if (std::error_code Code = fs::createUniqueDirectory("catscan", Scratch))
    return {Steps.size(), "cannot make a temporary folder: " + Code.message()};
  ParseOptions Settings{resourceDir(O.Program), absolutePath(Scratch)};

  std::vector<std::string> Faults(Steps.size());
  size_t Finished = 0;
  int Signal = runInWorkers(
      Steps.size(), {O.Jobs, O.Timeout}, [&](size_t Job) { return work(*Steps[Job], Settings); },
      [&](size_t Job, Expected<std::string> Bytes) {
        if (Error Failed = accept(std::move(Bytes), *Steps[Job], Stored))
          Faults[Job] = llvm::toString(std::move(Failed));
        Log.progress(++Finished, Steps.size(), Steps[Job]->Source);
      });
  std::ignore = fs::remove_directories(Scratch);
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
