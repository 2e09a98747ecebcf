#include "Diff/ChangedSide.h"

#include "Diff/FileKinds.h"
#include "Diff/Manifests.h"
#include "Diff/Patches.h"
#include "Model/Package.h"
#include "Model/Project.h"
#include "Support/Files.h"
#include "Support/Repository.h"
#include "Support/Text.h"

namespace catscan {

static void listDefinitions(const Project &Steps, const llvm::DenseSet<Name> &Classes,
                            std::map<CodeRef, std::set<Path>> &Into) {
  for (const Unit *Facts : unitsOf(Steps))
    for (const Implementation &Impl : Facts->Implementations) {
      if (!Classes.contains(Impl.Class))
        continue;
      Into[CodeRef::of(Impl)].insert(Impl.Where.File);
      for (const Method &M : Impl.Methods)
        Into[CodeRef::of(Impl, M)].insert(M.Where.File);
    }
}

static bool choosesCode(Path File) {
  return describesBuild(File) || isLockFile(File) || isManifest(File) || isPatch(File) ||
         fileName(File) == "compile_commands.json";
}

ChangedSide::ChangedSide(const Project &Base, const Project &Head, ArrayRef<Finding> Findings,
                         const Snapshot *Copy, ArrayRef<Path> CommandFiles)
    : Copy(Copy) {
  if (Findings.empty())
    return;
  llvm::DenseSet<Name> Classes;
  for (const Finding &F : Findings)
    for (const Participant &P : F.Participants)
      Classes.insert(P.Code.Class);
  listDefinitions(Base, Classes, Before);
  listDefinitions(Head, Classes, After);
  if (!Copy)
    return;
  for (auto [File, How] : Copy->changes())
    if (How != Snapshot::Change::Deleted &&
        (choosesCode(File) || llvm::is_contained(CommandFiles, File)))
      addLines(File);
  std::ranges::stable_partition(Lines, &Line::New);
}

void ChangedSide::addLines(Path File) {
  auto [OldText, NewText] = Copy->textsOf(File);
  auto Old = llvm::to_vector(llvm::split(OldText, '\n'));
  auto New = llvm::to_vector(llvm::split(NewText, '\n'));
  llvm::DenseSet<StringRef> Known(Old.begin(), Old.end());
  size_t First = std::ranges::mismatch(New, Old).in1 - New.begin();
  size_t End =
      std::mismatch(New.rbegin(), New.rend(), Old.rbegin(), Old.rend()).first.base() - New.begin();
  for (size_t I = First; I < End; ++I)
    Lines.push_back(
        {{File, static_cast<uint32_t>(I + 1), 1}, New[I].str(), !Known.contains(New[I])});
}

/// A definition that only moved to another file is not added.
bool ChangedSide::isAdded(const Participant &P) const {
  auto FilesIn = [&](const Definitions &Side) {
    auto Found = Side.find(P.Code);
    return Found == Side.end() ? std::set<Path>() : Found->second;
  };
  std::set<Path> Was = FilesIn(Before);
  return FilesIn(After).size() > Was.size() && !Was.contains(P.Where.File);
}

static bool isInName(char C) { return llvm::isAlnum(C) || C == '+'; }

std::optional<Location> ChangedSide::buildLineFor(const Finding &F) const {
  llvm::SmallVector<StringRef> Names;
  for (const Participant &P : F.Participants)
    Names.push_back(P.Package.IsDependency
                        ? P.Package.Title.str()
                        : llvm::sys::path::stem(containerOf(P.Where.File).str()));
  for (const Line &Each : Lines)
    for (StringRef Word : Names)
      if (size_t At = findWord(Each.Text, Word, isInName); At != StringRef::npos)
        return Location{Each.Where.File, Each.Where.Line, static_cast<uint32_t>(At + 1)};
  return std::nullopt;
}

void ChangedSide::move(Finding &F, bool ByBuild) const {
  auto Find = [&](auto Fits) {
    std::optional<Location> Found;
    for (const Participant &P : F.Participants)
      if (!ByBuild && Fits(P) && (!Found || P.Where == F.Where))
        Found = P.Where;
    return Found;
  };
  auto Changed = [&](Path File) { return !Copy || Copy->changeOf(File); };
  std::optional<Location> Place =
      Find([&](const Participant &P) { return isAdded(P) && Changed(P.Where.File); });
  if (!Place && !ByBuild && Changed(F.Where.File))
    return;
  if (!Place)
    Place = Find([&](const Participant &P) { return Changed(P.Where.File); });
  if (!Place)
    Place = buildLineFor(F);
  if (!Place || *Place == F.Where)
    return;

  Location Old = std::exchange(F.Where, *Place);
  auto There = llvm::find_if(F.Participants, [&](const Participant &P) { return P.Where == Old; });
  if (llvm::none_of(F.Related, [&](const Note &N) { return N.Where == Old; }))
    F.Related.insert(
        F.Related.begin(),
        {Old, There == F.Participants.end()
                  ? diag::HappensHere
                  : Clause(There->Code == F.Winner ? diag::Wins : diag::IsHere, There->Code)});
}

} // namespace catscan
