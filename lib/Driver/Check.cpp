#include "Checks/Analysis.h"
#include "Driver/Commands.h"
#include "Driver/Load.h"
#include "Report/Json.h"
#include "Report/Text.h"

namespace catscan {

/// Sources and headers that were named beside a database narrow the report.
static std::vector<Path> narrowing(const Inputs &Given) {
  std::vector<Path> Files;
  if (!Given.Flags)
    llvm::copy_if(Given.Named, std::back_inserter(Files), [](Path File) {
      return languageOf(File.str()) != Language::Other || File.str().ends_with(".h");
    });
  return Files;
}

Report check(const Options &O, Console &Log) {
  Project Steps = loadProject(O, Log);
  Report R = reportOn(Steps, O);
  Analysis Program(Steps, {.LinkedBy = O.LinkedBy});
  llvm::append_range(R.Failed, Program.faults());
  R.Findings = Program.check(selectChecks(O.Checks), O.Settings);

  if (std::vector<Path> Named = narrowing(O.Given); !Named.empty())
    narrowTo(R, Named);
  else if (!O.ShowDependencies)
    hideDependencies(R, Steps);
  for (Finding &F : R.Findings)
    if (matchesGlobs(O.WarningsAsErrors, F.Check.str()))
      F.Level = Severity::Error;
  return R;
}

ExitStatus runCheck(const Options &O, Console &Log, llvm::raw_ostream &Out) {
  if (selectChecks(O.Checks).empty()) {
    Log.error("no checks are on");
    return Incomplete;
  }
  Report R = check(O, Log);
  (O.Format == "json" ? printJson : printText)(R, Out);
  Out.flush();
  Log.report(R);
  if (R.Analysed > 0)
    Log.note(summarise(R));
  if (!R.Failed.empty())
    return Incomplete;
  bool Fails = llvm::any_of(
      R.Findings, [&](const Finding &F) { return !O.ExitZero || F.Level == Severity::Error; });
  return Fails ? HasFindings : Clean;
}

} // namespace catscan
