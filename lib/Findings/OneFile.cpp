#include "Findings/OneFile.h"

#include "Findings/Analysis.h"
#include "Findings/Comments.h"
#include "Findings/Fixes.h"
#include "Findings/Identity.h"
#include "Findings/OptionValues.h"
#include "Findings/Report.h"
#include "Load/Resolve.h"
#include "Store/Index.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/Path.h"

#include <set>

namespace catscan {

Error OneFileOptions::setLinker(StringRef Word) {
  LinkedBy = linkerChosen(Word);
  if (LinkedBy == Linker::Unknown)
    return makeError("the linker must be {0}, not '{1}'", prose(linkerNames(), "or"), Word);
  return Error::success();
}

void OneFileOptions::setPrefixes(StringRef List) { Settings.CategoryPrefixes = splitList(List); }

namespace {

std::vector<Finding> findingsOf(Project &Steps, const OneFileOptions &Options) {
  resolveFacts(Steps);
  Analysis Program(Steps, {.LinkedBy = Options.LinkedBy});
  std::vector<Finding> Findings = Program.check(Options.Checks, Options.Settings);
  applyComments(Findings, Steps);
  return Findings;
}

std::vector<Finding> withoutHidden(std::vector<Finding> Findings, const Project &Steps) {
  Report R{.Findings = std::move(Findings)};
  hideDependencies(R, Steps);
  return std::move(R.Findings);
}

bool hasCode(const Unit &Facts) {
  return !Facts.Implementations.empty() || !Facts.Code.Functions.empty();
}

std::vector<Finding> checkAlone(Unit Fresh, const OneFileOptions &Options) {
  if (!hasCode(Fresh))
    return {};
  Project Steps;
  const CompileStep &Only = Steps.Plan.Compiles.emplace_back(
      CompileStep{.Source = Fresh.File, .Listed = OrderEvidence::Named});
  Steps.Log.add({.Reason = "only one file is in view", .Kind = GapKind::Unseen});
  Steps.Facts.set(Only, std::move(Fresh));
  std::vector<Finding> Findings = findingsOf(Steps, Options);
  // This stands for the user's code, so that a dependency's file is not taken for it.
  Steps.Plan.Compiles.emplace_back();
  return withoutHidden(std::move(Findings), Steps);
}

/// The number of classes, categories and methods that only one of the units has.
size_t distance(const Unit &A, const Unit &B) {
  std::set<CodeRef> Odd;
  auto Toggle = [&](const CodeRef &Code) {
    if (!Odd.insert(Code).second)
      Odd.erase(Code);
  };
  for (const Implementation &I :
       llvm::concat<const Implementation>(A.Implementations, B.Implementations)) {
    Toggle(CodeRef::of(I));
    for (const Method &M : I.Methods)
      Toggle(CodeRef::of(I, M));
  }
  return Odd.size();
}

/// The steps that `Fresh` is the outcome of. A source may be compiled with several sets of flags;
/// if the object does not tell which this is, the likeness of the facts does.
std::vector<const CompileStep *> stepsOf(const Unit &Fresh, Path Object, const Project &Steps) {
  std::vector<const CompileStep *> Found;
  for (const CompileStep &Step : Steps.Plan.Compiles)
    if (Step.Source == Fresh.File)
      Found.push_back(&Step);
  if (Found.size() < 2)
    return Found;
  auto Has = [&](const CompileStep *Step, const Unit *Facts) {
    const Unit *Own = Steps.Facts.find(*Step);
    return Own && Facts ? *Own == *Facts : Own == Facts;
  };
  auto Rank = [&](const CompileStep *Step) {
    const Unit *Own = Steps.Facts.find(*Step);
    return std::tuple(Object.empty() || Step->Object != Object, !Has(Step, &Fresh),
                      Own ? distance(*Own, Fresh) : 0);
  };
  const Unit *Best = Steps.Facts.find(**std::ranges::min_element(Found, {}, Rank));
  llvm::erase_if(Found, [&](const CompileStep *Step) { return !Has(Step, Best); });
  return Found;
}

/// Decides which source reports a finding.
class Owners {
public:
  explicit Owners(const Project &Steps) {
    for (const CompileStep &Step : Steps.Plan.Compiles) {
      const Unit *Facts = Steps.Facts.find(Step);
      if (!Facts || !isObjC(Step.Lang))
        continue;
      First = First.empty() ? Step.Source : First;
      Holders[Step.Source].insert(Step.Source);
      for (const Implementation &I : Facts->Implementations) {
        Holders[I.Where.File].insert(Step.Source);
        for (const Method &M : I.Methods)
          Holders[M.Where.File].insert(Step.Source);
        for (const Property &P : I.Properties)
          Holders[P.Where.File].insert(Step.Source);
      }
    }
  }

  /// The sources that hold a finding's participants, its owner first. One that lies wholly in
  /// binaries goes to the program's first source.
  std::vector<Path> of(const Finding &F) {
    std::vector<Path> Sources;
    auto Add = [&](Path File) {
      if (Holders[File].contains(File))
        Sources.push_back(File);
      llvm::append_range(Sources, Holders[File]);
    };
    Add(F.Where.File);
    for (const Participant &P : F.Participants)
      Add(P.Where.File);
    return Sources.empty() ? std::vector{First} : Sources;
  }

private:
  Path First;
  llvm::DenseMap<Name, std::set<Path>> Holders;
};

} // namespace

Expected<OneFileReport> checkOneFile(Unit Fresh, Path Object, const OneFileOptions &Options) {
  if (Options.Index.empty())
    return OneFileReport{checkAlone(std::move(Fresh), Options)};
  Path Source = Fresh.File;
  Expected<Project> Steps = readIndex(Options.Index, llvm::sys::path::parent_path(Source.str()));
  if (!Steps)
    return Steps.takeError();
  auto Check = [&] { return withoutHidden(findingsOf(*Steps, Options), *Steps); };

  std::vector<Finding> Findings = Check();
  std::set<Identity> Indexed;
  for (const Finding &F : Findings)
    Indexed.insert(identify(F, {}));

  std::vector<const CompileStep *> Mine = stepsOf(Fresh, Object, *Steps);
  // A file that the index lacks may be new.
  if (Mine.empty() && hasCode(Fresh))
    Mine.push_back(&Steps->Plan.Compiles.emplace_back(
        CompileStep{.Source = Source, .Listed = OrderEvidence::Unordered}));
  bool Changed = false;
  for (const CompileStep *Step : Mine) {
    std::optional<Unit> Old = Steps->Facts.take(*Step);
    // clang-tidy does not know how the file is compiled.
    if (Object.empty() && Old)
      Fresh.Bitcode = Old->Bitcode;
    Changed |= Old != Fresh;
    Steps->Facts.set(*Step, Fresh);
  }
  Changed |= std::erase_if(Steps->Log.Failures, [&](const Gap &F) { return F.File == Source; }) > 0;
  if (Changed) {
    forgetProducts(*Steps);
    Findings = Check();
  }
  keepFixesFrom(Findings, Fresh.Code.Edits);

  OneFileReport Result;
  Owners Files(*Steps);
  for (Finding &F : Findings) {
    std::vector<Path> Sources = Files.of(F);
    if (Sources.front() == Source || !Indexed.contains(identify(F, {})))
      Result.Own.push_back(std::move(F));
    else if (llvm::is_contained(Sources, Source))
      Result.Shared.push_back(std::move(F));
  }
  if (!Steps->Log.Failures.empty())
    Result.Caveat = text("the index {0} is incomplete, so findings may be missing: {1}",
                         displayPath(Options.Index), Steps->Log.Failures.front().Reason);
  return Result;
}

} // namespace catscan
