#include "Driver/Load.h"

#include "Driver/Exclude.h"
#include "Driver/Indexes.h"
#include "Driver/Libraries.h"
#include "Driver/Sources.h"
#include "Link/Members.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

static void addExtraArgs(Project &Steps, const Options &O) {
  for (CompileStep &Step : Steps.Compiles) {
    if (Step.Arguments.empty())
      continue;
    Step.Arguments.insert(Step.Arguments.begin() + 1, O.ExtraArgsBefore.begin(),
                          O.ExtraArgsBefore.end());
    llvm::append_range(Step.Arguments, O.ExtraArgs);
  }
}

/// The steps whose sources are still to be read. C and C++ matter only for the symbols by which
/// they pull members out of archives.
static std::vector<CompileStep *> unreadSources(Project &Steps) {
  Catalog Files(Steps);
  bool NeedSymbols = llvm::any_of(Steps.Links, [&](const LinkStep &Step) {
    return !Step.Inferred && linksOnDemand(Step, Files);
  });
  std::vector<CompileStep *> Unread;
  for (CompileStep &Step : Steps.Compiles)
    if (!Step.Facts && !Step.Arguments.empty() &&
        (isObjC(Step.Lang) ||
         (NeedSymbols && (Step.Lang == Language::C || Step.Lang == Language::CXX))))
      Unread.push_back(&Step);
  return Unread;
}

static Project loadUnindexed(const Options &O, Console &Log) {
  Project Steps = readInputs(O.Given);
  addExtraArgs(Steps, O);
  if (O.Workflow.Rewrite)
    O.Workflow.Rewrite(Steps);
  skipExcluded(Steps, O.Workflow.Excluded);
  readNamedBinaries(Steps, O.Given.Wanted, Log);
  readLinkedBinaries(Steps, Log);

  std::vector<CompileStep *> Unread = unreadSources(Steps);
  keepIndexPart(Unread, Steps, O);
  llvm::DenseSet<Name> Required;
  for (const CompileStep *Step : Unread)
    if (isObjC(Step->Lang))
      Required.insert(Step->Source);
  // A file that several targets compile fails once.
  for (Failure &F : readSources(Unread, O, Log))
    if (Required.erase(F.File))
      Steps.Failures.push_back(std::move(F));
    else
      Log.route(F.File, F.Reason);
  readLinkedBinaries(Steps, Log);
  return Steps;
}

Project loadProject(const Options &O, Console &Log) {
  Project Steps = loadWithIndexes(O, [&](const Options &Rest) { return loadUnindexed(Rest, Log); });
  dropExcluded(Steps, O.Workflow.Excluded);
  return Steps;
}

Report reportOn(const Project &Steps, const Options &O) {
  Report R{.Failed = Steps.Failures, .Notes = Steps.Notes};
  llvm::DenseSet<Name> Read;
  llvm::DenseSet<Name> Swift;
  for (const CompileStep &Step : Steps.Compiles) {
    if (Step.Facts && (isObjC(Step.Lang) || Step.Lang == Language::Swift))
      Read.insert(Step.Source);
    else if (Step.Lang == Language::Swift)
      Swift.insert(Step.Source);
  }
  R.Analysed = Read.size() + Steps.Binaries.size();
  if (!Swift.empty())
    R.Notes.push_back(text("{0} left unread", counted(Swift.size(), "Swift file")));
  if (R.Analysed == 0 && R.Failed.empty()) {
    const Inputs &Given = O.Given;
    Path First = !Given.BuildDir.empty()       ? Given.BuildDir
                 : !Given.CommandFiles.empty() ? Given.CommandFiles.front()
                 : !Given.Named.empty()        ? Given.Named.front()
                                               : Path();
    R.Failed.push_back({First, First.empty() ? "no input; `catscan --help` lists the kinds"
                                             : text("nothing was analysed: {0} has no Objective-C "
                                                    "source and no binary",
                                                    displayPath(First))});
  }
  return R;
}

} // namespace catscan
