#include "Report/Report.h"

#include "Link/Dependencies.h"
#include "Support/Text.h"

#include <set>

namespace catscan {

std::string summarise(const Report &R) {
  std::string Line =
      text("{0} in {1}", R.Findings.empty() ? "no findings" : counted(R.Findings.size(), "finding"),
           counted(R.Analysed, "file"));
  if (!R.Failed.empty())
    Line =
        text("incomplete: {0} could not be analysed; {1}", counted(R.Failed.size(), "input"), Line);
  return Line;
}

void narrowTo(Report &R, ArrayRef<Path> Files) {
  std::set<Path> Wanted(Files.begin(), Files.end());
  llvm::erase_if(R.Findings, [&](const Finding &F) {
    return llvm::none_of(F.Parties, [&](const Party &P) { return Wanted.contains(P.Where.File); });
  });
}

static bool liesWhollyIn(const Project &Steps, Name Dependency) {
  return llvm::all_of(Steps.Compiles,
                      [&](const CompileStep &S) { return dependencyOf(S.Source) == Dependency; }) &&
         llvm::all_of(Steps.Binaries, [&](const Binary &B) {
           return B.System || dependencyOf(B.File) == Dependency;
         });
}

void hideDependencies(Report &R, const Project &Steps) {
  std::set<std::string> Owners;
  size_t Before = R.Findings.size();
  llvm::erase_if(R.Findings, [&](const Finding &F) {
    Name Owner = dependencyOf(F.Where.File);
    bool Hidden = !Owner.empty() && !F.ConcernsApp && llvm::all_of(F.Parties, [&](const Party &P) {
      return dependencyOf(P.Where.File) == Owner;
    }) && !liesWhollyIn(Steps, Owner);
    if (Hidden)
      Owners.insert(Owner.string());
    return Hidden;
  });
  if (!Owners.empty())
    R.Notes.push_back(text("{0} hidden inside {1}; --show-dependencies shows them",
                           counted(Before - R.Findings.size(), "finding"),
                           prose(std::vector(Owners.begin(), Owners.end()))));
}

} // namespace catscan
