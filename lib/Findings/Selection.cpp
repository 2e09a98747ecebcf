#include "Findings/Selection.h"

#include "Checks/Analysis.h"
#include "Findings/Comments.h"
#include "Load/Load.h"
#include "Model/Package.h"
#include "Support/Text.h"

namespace catscan {

Report analyse(Project Steps, const Options &O, Path Root) {
  Report R = reportOn(Steps, O);
  R.Root = Root;
  R.Steps = std::make_shared<Project>(std::move(Steps));
  R.Program = std::make_shared<Analysis>(*R.Steps, LinkOptions{.LinkedBy = O.LinkedBy});
  llvm::append_range(R.Failed, R.Program->faults());
  R.Findings = R.Program->check(selectChecks(O.Checks), O.Settings);
  return R;
}

std::vector<Finding> suppress(Report &R, const Options &O) {
  const WorkflowOptions &W = O.Workflow;
  // Each kind is judged on all findings, so that one does not make the other look unused.
  std::vector<Finding> All = W.ListUnused ? R.Findings : std::vector<Finding>();
  size_t Before = R.Findings.size();
  std::vector<Suppression> Comments = applyComments(R.Findings, *R.Steps);
  applyAllowed(R.Findings, W.Allowed);
  if (R.Findings.size() < Before)
    R.Notes.push_back(text("{0} suppressed", counted(Before - R.Findings.size(), "finding")));
  if (!W.ListUnused)
    return {};
  if (!R.Failed.empty()) {
    R.Notes.emplace_back("unused suppressions are not listed, because the analysis is incomplete");
    return {};
  }

  std::vector<const CheckInfo *> Ran = selectChecks(O.Checks);
  std::vector<Finding> Unused;
  for (const Suppression &Comment : Comments)
    if (isNeedless(Comment, Ran) && dependencyOf(Comment.Where.File).empty() &&
        !W.Hidden.contains(Comment.Where.File) && !W.Excluded.contains(Comment.Where.File))
      Unused.push_back(describeUnused(Comment));
  for (const AllowedConflict *Entry : applyAllowed(All, W.Allowed))
    if (allRan(Entry->Checks, Ran))
      Unused.push_back(unusedSuppression(
          Entry->Where, Entry->Subject,
          text("{0} is allowed, but matches no finding; remove the entry", Entry->Subject)));
  return Unused;
}

bool narrow(Report &R, const Options &O) {
  std::vector<Path> Files;
  if (!O.Given.Flags)
    llvm::copy_if(O.Given.Named, std::back_inserter(Files), isSourceOrHeader);
  if (!Files.empty())
    narrowTo(R, Files);
  return !Files.empty();
}

void hideUnwanted(Report &R, const Options &O, bool Narrowed) {
  if (size_t Count = hidePaths(R, O.Workflow.Excluded) + hidePaths(R, O.Workflow.Hidden))
    R.Notes.push_back(text("{0} hidden by the configuration", counted(Count, "finding")));
  if (!Narrowed && !O.ShowDependencies)
    hideDependencies(R, *R.Steps);
}

} // namespace catscan
