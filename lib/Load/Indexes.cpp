#include "Load/Indexes.h"

#include "Inputs/Variants.h"
#include "Load/Load.h"
#include "Model/Units.h"
#include "Store/Index.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

Project loadWithIndexes(const Options &O, llvm::function_ref<Project(const Options &)> LoadRest) {
  Options Rest = O;
  Rest.Given.Named.clear();
  Rest.Given.Wanted.Target.clear();
  std::vector<Project> Parts;
  // The other inputs take the place of the first of them, as listed order may be link order.
  size_t RestPlace = 0;
  llvm::DenseSet<Name> Indexed;
  for (Path Input : O.Given.Named) {
    if (!isIndex(Input)) {
      Rest.Given.Named.push_back(Input);
      continue;
    }
    RestPlace += Rest.Given.Named.empty() && !hasBuild(O.Given);
    Project &Part = Parts.emplace_back();
    if (Error Failed = readIndex(Input).moveInto(Part))
      Part.fail(Input, std::move(Failed));
    for (const CompileStep &Step : Part.Compiles)
      Indexed.insert(Step.Source);
  }
  if (Parts.empty())
    return LoadRest(O);

  // As beside a database, a source without flags only narrows the report.
  if (!O.Given.Flags && !hasBuild(O.Given))
    llvm::erase_if(Rest.Given.Named, [&](Path Input) { return Indexed.contains(Input); });
  if (!Rest.Given.Named.empty() || hasBuild(O.Given))
    Parts.insert(Parts.begin() + static_cast<ptrdiff_t>(RestPlace), LoadRest(Rest));

  Project Whole;
  for (Project &Part : Parts)
    mergePart(Whole, std::move(Part));
  if (!O.Given.Wanted.Target.empty())
    if (Error Failed = keepTarget(Whole, O.Given.Wanted.Target))
      Whole.fail({}, std::move(Failed));
  if (O.Run != Mode::Index)
    explainMissingParts(Whole);
  return Whole;
}

void keepIndexPart(std::vector<CompileStep *> &Unread, Project &Steps, const Options &O) {
  if (O.Run != Mode::Index || !hasBuild(O.Given))
    return;
  llvm::DenseSet<Name> Files;
  std::vector<Path> Folders;
  for (Path Input : O.Given.Named) {
    if (languageOf(Input.str()) != Language::Other)
      Files.insert(Input);
    else if (!O.Given.BuildDir.empty() &&
             llvm::any_of(Unread, [&](auto *S) { return isUnder(S->Source.str(), Input.str()); }))
      Folders.push_back(Input);
  }
  if (Files.empty() && Folders.empty())
    return;
  auto Chosen = [&](const CompileStep *Step) {
    return Files.contains(Step->Source) ||
           llvm::any_of(Folders, [&](Path F) { return isUnder(Step->Source.str(), F.str()); });
  };

  // A C file whose symbols are needed goes with the Objective-C file before it, so that parts which
  // cover the Objective-C files cover everything.
  auto First = llvm::find_if(Unread, [](const CompileStep *Step) { return isObjC(Step->Lang); });
  bool Keeping = First == Unread.end() || Chosen(*First);
  llvm::DenseSet<Name> Missing;
  for (CompileStep *Step : std::exchange(Unread, {})) {
    Keeping = isObjC(Step->Lang) ? Chosen(Step) : Keeping;
    if (Keeping || Chosen(Step))
      Unread.push_back(Step);
    else if (isObjC(Step->Lang) && Missing.insert(Step->Source).second)
      Steps.Failures.push_back({Step->Source});
  }
}

/// "3 classes and categories with 12 methods".
static std::string describeContents(const Project &Steps) {
  size_t Implementations = 0;
  size_t Methods = 0;
  for (const Unit *Facts : unitsOf(Steps)) {
    Implementations += Facts->Implementations.size();
    for (const Implementation &I : Facts->Implementations)
      Methods += I.Methods.size();
  }
  return text("{0} {1} with {2}", Implementations,
              Implementations == 1 ? "class or category" : "classes and categories",
              counted(Methods, "method"));
}

ExitStatus runIndex(const Options &O, Console &Log, llvm::raw_ostream &Out) {
  if (O.Output.empty()) {
    Log.error("index needs a file to write: -o FILE");
    return Incomplete;
  }
  Project Steps = loadProject(O, Log);
  Report R = reportOn(Steps, O);
  size_t Elsewhere = std::erase_if(R.Failed, [](const Failure &F) { return F.Reason.empty(); });
  Log.report(R);
  if (R.Analysed == 0 && !R.Failed.empty())
    return Incomplete;
  Log.note(text("{0}indexed {1} from {2}{3}", R.Failed.empty() ? "" : "incomplete: ",
                describeContents(Steps), counted(R.Analysed, "file"),
                Elsewhere == 0 ? "" : text(", leaving {0} to other parts", Elsewhere)));
  Out << saveIndex(std::move(Steps));
  return R.Failed.empty() ? Clean : Incomplete;
}

} // namespace catscan
