#include "Findings/OneFile.h"

#include "Checks/Analysis.h"
#include "Findings/Comments.h"
#include "Findings/Fixes.h"
#include "Findings/OptionValues.h"
#include "Findings/Report.h"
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

std::vector<Finding> findingsOf(const Project &Steps, const OneFileOptions &Options) {
  Analysis Program(Steps, {.LinkedBy = Options.LinkedBy, .Partial = Options.Index.empty()});
  std::vector<Finding> Findings = Program.check(Options.Checks, Options.Settings);
  applyComments(Findings, Steps);
  return Findings;
}

std::vector<Finding> withoutHidden(std::vector<Finding> Findings, const Project &Steps) {
  Report R{.Findings = std::move(Findings)};
  hideDependencies(R, Steps);
  return std::move(R.Findings);
}

std::vector<Finding> checkAlone(Unit Fresh, const OneFileOptions &Options) {
  if (Fresh.Implementations.empty())
    return {};
  Project Steps;
  Steps.Compiles.push_back(
      {.Source = Fresh.File, .Listed = OrderEvidence::Named, .Facts = std::move(Fresh)});
  std::vector<Finding> Findings = findingsOf(Steps, Options);
  // This stands for the user's code, so that a dependency's file is not taken for it.
  Steps.Compiles.emplace_back();
  return withoutHidden(std::move(Findings), Steps);
}

/// The number of classes, categories and methods that only one of the units has.
size_t distance(const Unit &A, const Unit &B) {
  std::set<std::string> Odd;
  auto Toggle = [&](const std::string &Spelling) {
    if (!Odd.insert(Spelling).second)
      Odd.erase(Spelling);
  };
  for (const Implementation &I :
       llvm::concat<const Implementation>(A.Implementations, B.Implementations)) {
    Toggle(spell(I));
    for (const Method &M : I.Methods)
      Toggle(spell(I, M));
  }
  return Odd.size();
}

/// The steps that `Fresh` is the outcome of. A source may be compiled with several sets of flags;
/// if the object does not tell which this is, the likeness of the facts does.
std::vector<CompileStep *> stepsOf(const Unit &Fresh, Path Object, Project &Steps) {
  std::vector<CompileStep *> Found;
  for (CompileStep &Step : Steps.Compiles)
    if (Step.Source == Fresh.File)
      Found.push_back(&Step);
  if (Found.size() < 2)
    return Found;
  auto Rank = [&](const CompileStep *Step) {
    return std::tuple(Object.empty() || Step->Object != Object, Step->Facts != Fresh,
                      Step->Facts ? distance(*Step->Facts, Fresh) : 0);
  };
  const CompileStep *Best = *std::ranges::min_element(Found, {}, Rank);
  llvm::erase_if(Found, [&](const CompileStep *Step) { return Step->Facts != Best->Facts; });
  return Found;
}

/// Decides which source reports a finding.
class Owners {
public:
  explicit Owners(const Project &Steps) {
    for (const CompileStep &Step : Steps.Compiles) {
      if (!Step.Facts || !isObjC(Step.Lang))
        continue;
      First = First.empty() ? Step.Source : First;
      Holders[Step.Source].insert(Step.Source);
      for (const Implementation &I : Step.Facts->Implementations) {
        Holders[I.Where.File].insert(Step.Source);
        for (const Method &M : I.Methods)
          Holders[M.Where.File].insert(Step.Source);
        for (const Property &P : I.Properties)
          Holders[P.Where.File].insert(Step.Source);
      }
    }
  }

  /// The sources that hold a finding's parties, its owner first. One that lies wholly in binaries
  /// goes to the program's first source.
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

/// What stays the same about a finding when lines move.
std::vector<std::string> identityOf(const Finding &F) {
  std::vector<std::string> Words = {F.Check.string(), F.Subject, F.Winner, F.Where.File.string()};
  for (const Participant &P : F.Participants)
    Words.push_back(P.Spelling);
  return Words;
}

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
  std::set<std::vector<std::string>> Indexed;
  for (const Finding &F : Findings)
    Indexed.insert(identityOf(F));

  std::vector<CompileStep *> Mine = stepsOf(Fresh, Object, *Steps);
  // A file that the index lacks may be new. Without classes, it cannot add to any finding.
  if (Mine.empty() && !Fresh.Implementations.empty())
    Mine.push_back(&Steps->Compiles.emplace_back(
        CompileStep{.Source = Source, .Listed = OrderEvidence::Unordered}));
  bool Changed = false;
  for (CompileStep *Step : Mine) {
    // clang-tidy does not know how the file is compiled.
    if (Object.empty() && Step->Facts)
      Fresh.Bitcode = Step->Facts->Bitcode;
    Changed |= std::exchange(Step->Facts, Fresh) != Fresh;
  }
  Changed |= std::erase_if(Steps->Failures, [&](const Failure &F) { return F.File == Source; }) > 0;
  if (Changed) {
    forgetProducts(*Steps);
    Findings = Check();
  }
  keepFixesFrom(Findings, Fresh.Code.Edits);

  OneFileReport Result;
  Owners Files(*Steps);
  for (Finding &F : Findings) {
    std::vector<Path> Sources = Files.of(F);
    if (Sources.front() == Source || !Indexed.contains(identityOf(F)))
      Result.Own.push_back(std::move(F));
    else if (llvm::is_contained(Sources, Source))
      Result.Shared.push_back(std::move(F));
  }
  explainMissingParts(*Steps);
  if (!Steps->Failures.empty())
    Result.Caveat = text("the index {0} is incomplete, so findings may be missing: {1}",
                         displayPath(Options.Index), Steps->Failures.front().Reason);
  return Result;
}

} // namespace catscan
