#include "Store/Index.h"

#include "Store/Encoding.h"
#include "Store/IndexRoot.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem.h"

#include <map>
#include <set>

namespace catscan {

static constexpr StringRef IndexKind = "index";

bool isIndex(Path File) {
  if (!isFile(File))
    return false;
  if (llvm::is_contained({".catscan", ".idx", ".index"}, extensionOf(File)))
    return true;
  auto Bytes = llvm::expectedToOptional(readFile(File));
  return Bytes && looksStored((*Bytes)->getBuffer());
}

std::string saveIndex(Project Steps) {
  IndexRoot Root(Steps);
  for (CompileStep &Step : Steps.Compiles) {
    Step.Arguments.clear();
    if (llvm::sys::path::is_absolute(Root.relative(Step.Directory.str())))
      Step.Directory = {};
  }
  for (Failure &F : Steps.Failures)
    F.Reason = Root.scrub(std::move(F.Reason));
  for (std::string &Line : Steps.Notes)
    Line = Root.scrub(std::move(Line));
  return encode(IndexKind, Steps, [&](StringRef File) { return Root.relative(File); });
}

Expected<Project> readIndex(Path File, Path Near) {
  auto Buffer = readFile(File);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Bytes = (*Buffer)->getBuffer();
  Expected<Project> Steps = decode<Project>(IndexKind, Bytes);
  if (!Steps)
    return makeError("cannot read the index {0}: {1}; `catscan index` writes a new one",
                     displayPath(File), llvm::toString(Steps.takeError()));
  Path Root = findIndexRoot(*Steps, File, absolutePath(".", Near));
  Steps = decode<Project>(IndexKind, Bytes,
                          [&](StringRef Stored) { return absolutePath(Stored, Root).string(); });
  // No index is written with commands, and one that was made by other means must not run any.
  if (Steps)
    for (CompileStep &Step : Steps->Compiles)
      Step.Arguments.clear();
  return Steps;
}

void forgetProducts(Project &Steps) {
  llvm::DenseSet<Name> Outputs;
  for (const LinkStep &Step : Steps.Links)
    Outputs.insert(Step.Output);
  llvm::erase_if(Steps.Binaries, [&](const Binary &File) { return Outputs.contains(File.File); });
}

/// Only steps of this run have commands.
static bool isLive(const CompileStep &Step) { return !Step.Arguments.empty(); }

static void mergeStep(CompileStep &Kept, const CompileStep &Other, Project &Whole) {
  if (isLive(Kept))
    return;
  if (isLive(Other)) {
    Kept.Arguments = Other.Arguments;
    Kept.Directory = Other.Directory;
  }
  if (isLive(Other) || !Kept.Facts)
    Kept.Facts = Other.Facts;
  else if (Other.Facts && Other.Facts != Kept.Facts)
    Whole.fail({}, makeError("the indexes disagree about {0}; write them all from one revision",
                             displayPath(Kept.Source)));
}

static void mergeCompiles(Project &Whole, std::vector<CompileStep> Part) {
  std::multimap<Path, size_t> BySource;
  for (auto [Place, Step] : llvm::enumerate(Whole.Compiles))
    BySource.emplace(Step.Source, Place);
  // A build may list one step twice, so each step is paired once.
  std::vector<bool> Paired(Whole.Compiles.size());
  llvm::DenseSet<size_t> Replaced;
  for (CompileStep &Step : Part) {
    bool Known = false;
    for (auto [Source, Place] : llvm::make_range(BySource.equal_range(Step.Source))) {
      CompileStep &Kept = Whole.Compiles[Place];
      // A source that was named with its flags stands for every step that compiles it.
      if (isLive(Step) && Step.Object.empty()) {
        mergeStep(Kept, Step, Whole);
        Known = true;
      } else if (isLive(Kept) && Kept.Object.empty()) {
        mergeStep(Step, Kept, Whole);
        Replaced.insert(Place);
      } else if (!Known && !Paired[Place] && Kept.Object == Step.Object &&
                 Kept.Target == Step.Target) {
        mergeStep(Kept, Step, Whole);
        Paired[Place] = Known = true;
      }
    }
    if (!Known)
      Whole.Compiles.push_back(std::move(Step));
  }
  std::vector<CompileStep> All = std::exchange(Whole.Compiles, {});
  for (auto [Place, Step] : llvm::enumerate(All))
    if (!Replaced.contains(Place))
      Whole.Compiles.push_back(std::move(Step));
}

/// Appends the items whose key `To` lacks.
template <typename T, typename KeyOf>
static void addNew(std::vector<T> &To, std::vector<T> &From, KeyOf Key) {
  std::set<std::decay_t<std::invoke_result_t<KeyOf, T &>>> Known;
  for (T &Item : To)
    Known.insert(std::invoke(Key, Item));
  for (T &Item : From)
    if (!Known.contains(std::invoke(Key, Item)))
      To.push_back(std::move(Item));
}

static llvm::DenseSet<Name> sourcesWithoutFacts(const Project &Steps) {
  llvm::DenseSet<Name> Sources;
  for (const CompileStep &Step : Steps.Compiles)
    if (!Step.Facts)
      Sources.insert(Step.Source);
  return Sources;
}

/// Whether `Fresh` has read a source in this run, and found other facts than `Old` has.
static bool outdates(const Project &Fresh, const Project &Old) {
  llvm::DenseMap<Name, const CompileStep *> Live;
  for (const CompileStep &Step : Fresh.Compiles)
    if (isLive(Step))
      Live[Step.Source] = &Step;
  return llvm::any_of(Old.Compiles, [&](const CompileStep &Step) {
    const CompileStep *Now = Live.lookup(Step.Source);
    return Now && Now->Facts != Step.Facts;
  });
}

void mergePart(Project &Whole, Project Part) {
  if (Whole == Project()) {
    Whole = std::move(Part);
    return;
  }
  std::pair<Project *, llvm::DenseSet<Name>> Sides[] = {{&Whole, sourcesWithoutFacts(Whole)},
                                                        {&Part, sourcesWithoutFacts(Part)}};
  if (outdates(Whole, Part))
    forgetProducts(Part);
  if (outdates(Part, Whole))
    forgetProducts(Whole);
  mergeCompiles(Whole, std::move(Part.Compiles));
  addNew(Whole.Links, Part.Links, &LinkStep::Output);
  addNew(Whole.NamedBinaries, Part.NamedBinaries, std::identity());
  addNew(Whole.Binaries, Part.Binaries, &Binary::File);
  addNew(Whole.Listed, Part.Listed, std::identity());
  addNew(Whole.Notes, Part.Notes, std::identity());

  // A failure goes if the other side supplies the facts, or says why they are missing.
  llvm::DenseSet<Name> Unread = sourcesWithoutFacts(Whole);
  llvm::DenseSet<Name> Explained;
  for (const Failure &F : llvm::concat<const Failure>(Whole.Failures, Part.Failures))
    if (!F.Reason.empty())
      Explained.insert(F.File);
  for (auto &[Steps, Lacked] : Sides)
    llvm::erase_if(Steps->Failures, [&](const Failure &F) {
      return (Lacked.contains(F.File) && !Unread.contains(F.File)) ||
             (F.Reason.empty() && Explained.contains(F.File));
    });
  addNew(Whole.Failures, Part.Failures,
         [](const Failure &F) { return std::pair(F.File, F.Reason); });
}

void explainMissingParts(Project &Whole) {
  for (Failure &F : Whole.Failures)
    if (F.Reason.empty())
      F.Reason = text("no index holds the facts of {0}; name the part that does as well",
                      displayPath(F.File));
}

} // namespace catscan
