#include "Load/Load.h"

#include "Extract/Clang/Invocation.h"
#include "Link/Members.h"
#include "Load/Exclude.h"
#include "Load/Indexes.h"
#include "Load/Libraries.h"
#include "Load/Objects.h"
#include "Load/PluginFacts.h"
#include "Load/Products.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include <set>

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

/// What to do about a parse that failed for want of a file that the build makes.
static std::string remedy(const Failure &F, const CompileStep &Step) {
  StringRef Reason = F.Reason;
  if (Step.Headers || !Reason.contains("not found"))
    return "";
  if (Path File = missingBuildProduct(Step); !File.empty())
    return text("; {0} is missing, so build the project first",
                llvm::sys::path::filename(File.str()));
  return Reason.contains("-Swift.h'") ? "; Swift's compiler writes it, so build the project first"
                                      : "";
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
  if (!O.wantsFixes())
    takePluginFacts(Unread, Log);
  llvm::DenseMap<Name, const CompileStep *> Required;
  for (const CompileStep *Step : Unread)
    if (isObjC(Step->Lang))
      Required[Step->Source] = Step;
  for (const Failure &F : readUnits(Steps, Unread, O, Log)) {
    // A file that several targets compile fails once.
    if (const CompileStep *Step = std::exchange(Required[F.File], nullptr))
      Steps.Failures.push_back({F.File, F.Reason + remedy(F, *Step)});
    else
      Log.route(F.File, F.Reason);
  }
  readLinkedBinaries(Steps, Log);
  readProducts(Steps, O, Log);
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
  std::set<std::string> Partial;
  for (const CompileStep &Step : Steps.Compiles) {
    if (Step.Facts && Step.Facts->Partial)
      Partial.insert(displayPath(Step.Source));
    if (Step.Facts && (isObjC(Step.Lang) || Step.Lang == Language::Swift))
      Read.insert(Step.Source);
    else if (Step.Lang == Language::Swift)
      Swift.insert(Step.Source);
  }
  // A linked product holds only code that is counted already.
  llvm::DenseSet<Name> Binaries;
  for (const Binary &File : Steps.Binaries)
    Binaries.insert(File.File);
  for (const LinkStep &Step : Steps.Links)
    Binaries.erase(Step.Output);
  R.Analysed = Read.size() + Binaries.size();
  if (!Swift.empty())
    R.Notes.push_back(text("{0} left unread", counted(Swift.size(), "Swift file")));
  if (!Partial.empty())
    R.Notes.push_back(text("{0} only partly understood, so some findings may be missing: {1}",
                           counted(Partial.size(), "file"),
                           prose(llvm::to_vector(Partial), "and", 3)));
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
