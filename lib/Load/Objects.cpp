#include "Load/Objects.h"

#include "Extract/MachO/Binaries.h"
#include "Load/HiddenHeaders.h"
#include "Load/MtimeCache.h"
#include "Load/Sources.h"
#include "Load/SourcesNeeded.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {
namespace {

/// The architecture that a step's command names, to choose from a fat object.
llvm::Triple sliceOf(const CompileStep &Step) {
  auto Arch = llvm::find(Step.Arguments, "-arch");
  return Step.Arguments.end() - Arch > 1 ? llvm::Triple(Arch[1], "apple", "unknown")
                                         : llvm::Triple();
}

/// Gives the step its object's facts, as those of the source: reports and the rule for dependencies
/// go by it.
void readObject(CompileStep &Step, ObjectSends &Read) {
  auto Bytes = llvm::expectedToOptional(readFile(Step.Object));
  if (!Bytes)
    return;
  auto Object = llvm::expectedToOptional(readBinary(Step.Object, **Bytes, sliceOf(Step)));
  if (!Object || Object->Kind != BinaryKind::Object || Object->Units.size() != 1)
    return;
  Unit &Facts = Object->Units.front();
  Facts.File = Step.Source;
  for (Implementation &Impl : Facts.Implementations) {
    Impl.Where.File = Step.Source;
    for (Method &Each : Impl.Methods)
      Each.Where.File = Step.Source;
    for (Property &Each : Impl.Properties)
      Each.Where.File = Step.Source;
  }
  Read[&Step] = sendsOf(**Bytes, Facts);
  Step.Facts = std::move(Facts);
}

/// Gives each step that has a current object its facts, and returns those steps.
ObjectSends readObjects(Project &Steps, ArrayRef<CompileStep *> Sources, const Options &O) {
  ObjectSends Read;
  if (makesForeignObjects(Steps))
    return Read;
  std::vector<CompileStep *> Wanted =
      O.changesFlags() ? std::vector<CompileStep *>() : Sources.vec();
  for (CompileStep &Step : Steps.Compiles)
    if (!Step.Facts && Step.Arguments.empty())
      Wanted.push_back(&Step);
  MtimeCache Files;
  HiddenHeaders Search;
  std::vector<std::pair<CompileStep *, std::vector<Path>>> Current;
  for (CompileStep *Step : Wanted)
    if (std::vector<Path> Headers; Files.isCurrent(*Step, &Headers).value_or(false)) {
      Search.add(*Step, Headers);
      Current.emplace_back(Step, std::move(Headers));
    }
  for (auto &[Step, Headers] : Current)
    if (MtimeCache::Time Made = Files.of(Step->Object); llvm::none_of(Headers, [&](Path File) {
          return File != Step->Source && Search.mayBeHidden(File, *Made);
        }))
      readObject(*Step, Read);
  return Read;
}

} // namespace

std::vector<Failure> readUnits(Project &Steps, ArrayRef<CompileStep *> Sources, const Options &O,
                               Console &Log) {
  ObjectSends FromObject = readObjects(Steps, Sources, O);
  if (FromObject.empty())
    return readSources(Sources, O, Log);

  std::vector<Failure> Failures;
  std::vector<std::string> Unparsed;
  std::vector<CompileStep *> Waiting = Sources;
  // A parse may show a category that makes further sources matter.
  for (;;) {
    // Questions print the place of whatever they are asked about, and any file may hold a comment.
    auto Needed = O.Run == Mode::Check && !O.Workflow.ListUnused ? sourcesNeeded(Steps, FromObject)
                                                                 : std::nullopt;
    std::vector<CompileStep *> Round;
    llvm::erase_if(Waiting, [&](CompileStep *Step) {
      bool Parse = !Step->Facts || !Needed || Needed->contains(Step);
      if (Parse)
        Round.push_back(Step);
      return Parse;
    });
    if (Round.empty())
      break;
    std::vector<std::optional<Unit>> Objects;
    Objects.reserve(Round.size());
    for (CompileStep *Step : Round)
      Objects.push_back(std::exchange(Step->Facts, std::nullopt));
    // The failures come in the steps' order.
    std::vector<Failure> Failed = readSources(Round, O, Log);
    auto NextFailure = Failed.begin();
    for (auto [Step, Object] : llvm::zip(Round, Objects)) {
      if (Step->Facts) {
        FromObject.erase(Step);
      } else if (!Object) {
        Failures.push_back(std::move(*NextFailure++));
      } else {
        Log.route(Step->Source, NextFailure++->Reason);
        Step->Facts = std::move(Object);
        if (isObjC(Step->Lang))
          Unparsed.push_back(displayPath(Step->Source));
      }
    }
  }

  for (const CompileStep &Step : Steps.Compiles)
    if (FromObject.contains(&Step))
      Log.route(Step.Source, "read from its object");
  if (!Unparsed.empty())
    Steps.Notes.push_back(
        text("used the objects of {0}, which did not parse; checks of declarations "
             "and bodies pass over them, and --verbose gives the errors",
             prose(Unparsed, "and", 3)));
  return Failures;
}

} // namespace catscan
