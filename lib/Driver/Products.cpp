#include "Driver/Products.h"

#include "Build/Dependencies.h"
#include "Driver/HiddenHeaders.h"
#include "Driver/Sources.h"
#include "Driver/SourcesNeeded.h"
#include "Link/Catalog.h"
#include "MachO/Binaries.h"
#include "MachO/Foreign.h"
#include "Support/Files.h"
#include "Support/Folders.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace {
namespace path = llvm::sys::path;

/// When files last changed. The sources of a project share most of their headers.
class Ages {
public:
  using Time = std::optional<llvm::sys::TimePoint<>>;

  Time of(Path File) {
    auto [Entry, New] = Times.try_emplace(File);
    if (New)
      Entry->second = modified(File);
    return Entry->second;
  }

  /// Whether both exist, and `Input` has not changed since `Made` was made.
  bool isNoNewer(Path Input, Path Made) { return of(Made) && of(Input) && of(Input) <= of(Made); }

  /// Whether the object is no older than its source, its `.d` file's headers and its flags. With
  /// no such file that cannot be told, unless the source includes nothing, as Swift's does not.
  /// `Read` gets the files that the `.d` file lists.
  std::optional<bool> isCurrent(const CompileStep &Step, std::vector<Path> *Read = nullptr) {
    if (Step.Object.empty() || !isNoNewer(Step.Source, Step.Object))
      return false;
    if (Step.Arguments.empty())
      return true;
    auto Files = llvm::expectedToOptional(readDependencies(dependencyFile(Step), Step.Directory));
    if (!Files)
      return std::nullopt;
    if (Read)
      *Read = *Files;
    llvm::append_range(*Files, flagFiles(path::parent_path(Step.Object.str())));
    return llvm::all_of(*Files, [&](Path File) { return isNoNewer(File, Step.Object); });
  }

private:
  static Path dependencyFile(const CompileStep &Step) {
    auto Named = llvm::find(Step.Arguments, "-MF");
    if (Step.Arguments.end() - Named > 1)
      return absolutePath(Named[1], Step.Directory);
    llvm::SmallString<256> Beside(Step.Object.str());
    path::replace_extension(Beside, "d");
    return Beside.str();
  }

  /// Xcode keeps a target's flags beside its objects, and rewrites them only when they change.
  ArrayRef<Path> flagFiles(Path Folder) {
    auto [Entry, New] = FlagFiles.try_emplace(Folder);
    if (New)
      llvm::copy_if(listFolder(Folder), std::back_inserter(Entry->second),
                    [](Path File) { return File.str().ends_with("-common-args.resp"); });
    return Entry->second;
  }

  llvm::DenseMap<Name, Time> Times;
  llvm::DenseMap<Name, std::vector<Path>> FlagFiles;
};

/// Extra flags make the user's question differ from what was built.
bool changesFlags(const Options &O) { return !O.ExtraArgs.empty() || !O.ExtraArgsBefore.empty(); }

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

/// The objects of one build have one format, so one look tells whether to try the rest.
bool isForeign(const Project &Steps) {
  return !Steps.Compiles.empty() && isForeignBinary(Steps.Compiles.front().Object);
}

/// Gives each step that has a current object its facts, and returns those steps.
ObjectSends readObjects(Project &Steps, ArrayRef<CompileStep *> Sources, const Options &O) {
  ObjectSends Read;
  if (isForeign(Steps))
    return Read;
  std::vector<CompileStep *> Wanted =
      changesFlags(O) ? std::vector<CompileStep *>() : Sources.vec();
  for (CompileStep &Step : Steps.Compiles)
    if (!Step.Facts && Step.Arguments.empty())
      Wanted.push_back(&Step);
  Ages Files;
  HiddenHeaders Search;
  std::vector<std::pair<CompileStep *, std::vector<Path>>> Current;
  for (CompileStep *Step : Wanted)
    if (std::vector<Path> Headers; Files.isCurrent(*Step, &Headers).value_or(false)) {
      Search.add(*Step, Headers);
      Current.emplace_back(Step, std::move(Headers));
    }
  for (auto &[Step, Headers] : Current)
    if (Ages::Time Made = Files.of(Step->Object); llvm::none_of(Headers, [&](Path File) {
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
    auto Needed = O.Run == Command::Check && !O.Workflow.ListUnused
                      ? sourcesNeeded(Steps, FromObject)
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

namespace {

/// Tells whether the outputs of link steps are current.
class Makes {
public:
  explicit Makes(const Project &Steps) : Files(Steps) {}

  bool isCurrent(const LinkStep &Step) {
    // A step that links itself is not current.
    if (auto [Entry, New] = Known.try_emplace(&Step, false); !New)
      return Entry->second;
    bool Current =
        Times.of(Step.Output) && !Step.Inferred &&
        llvm::all_of(Step.Inputs, [&](const LinkInput &Input) { return holds(Step, Input); });
    return Known[&Step] = Current;
  }

private:
  /// Whether the step's output holds the input as it is now. A dynamic library is not held.
  bool holds(const LinkStep &Step, const LinkInput &Input) {
    const Artefact *File = Files.resolve(Input, Step);
    if (!File || (File->kind() != BinaryKind::Object && File->kind() != BinaryKind::Archive))
      return true;
    if (!Times.isNoNewer(File->file(), Step.Output))
      return false;
    // Unknown headers are no bar here: the link model uses only a product that matches the facts.
    if (File->Compile)
      return Times.isCurrent(*File->Compile).value_or(true);
    return !File->Link || isCurrent(*File->Link);
  }

  Catalog Files;
  Ages Times;
  llvm::DenseMap<const LinkStep *, bool> Known;
};

} // namespace

void readProducts(Project &Steps, const Options &O, Console &Log) {
  if (Steps.Links.empty() || changesFlags(O) || isForeign(Steps))
    return;
  llvm::DenseSet<Name> Read;
  for (const Binary &File : Steps.Binaries)
    Read.insert(File.File);
  std::vector<Binary> Products;
  Makes Build(Steps);
  for (const LinkStep &Step : Steps.Links) {
    if (Step.Kind == BinaryKind::Object || Step.Kind == BinaryKind::Archive ||
        Read.contains(Step.Output) || !modified(Step.Output))
      continue;
    if (!Build.isCurrent(Step)) {
      Log.route(Step.Output, "out of date, so its order is worked out from the commands");
    } else if (Expected<Binary> Product =
                   readBinary(Step.Output, llvm::Triple(Step.Triple.str()))) {
      Log.route(Step.Output, "read as the linked product");
      Products.push_back(std::move(*Product));
    } else {
      Log.route(Step.Output, llvm::toString(Product.takeError()));
    }
  }
  llvm::move(Products, std::back_inserter(Steps.Binaries));
}

} // namespace catscan
