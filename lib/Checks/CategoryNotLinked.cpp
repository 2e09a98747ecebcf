#include "Checks/Registry.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {

static Clause cure(const LinkedImage &Linked, const Member &Dropped) {
  if (StringRef Triple = Linked.Step->Triple.str(); Triple.empty()
                                                        ? Dropped.Facts->Platform == Platform::Linux
                                                        : !llvm::Triple(Triple).isOSDarwin())
    return {diag::UseWholeArchive, Dropped.Archive};
  // -ObjC misses automatically linked archives, and categories on Swift stub classes.
  if (Linked.Step->ObjC)
    return {diag::UseForceLoad, Dropped.Archive};
  return {diag::UseObjCFlag, describe(Linked)};
}

std::vector<Finding> checkCategoryNotLinked(const Context &In) {
  const Graph &G = In.Classes;
  std::vector<Finding> Findings;
  llvm::DenseMap<Name, std::vector<LinkedImpl>> Reported;
  for (const Loaded &L : G.process().Images) {
    llvm::DenseSet<Name> DroppedClasses;
    for (const Member &M : L.Image->Dropped)
      for (const Implementation &Impl : M.Facts->Implementations)
        if (!Impl.IsCategory)
          DroppedClasses.insert(Impl.Class);

    for (const Member &M : L.Image->Dropped)
      for (const Implementation &Impl : M.Facts->Implementations) {
        LinkedImpl Lost{&Impl, &M, L.Image};
        // A category is not missed if its class is or may be dropped too, or if another image has
        // it.
        const ClassNode *Class = G.find(Impl.Class);
        bool ClassIsGone =
            Class && !Class->Bodies.empty()
                ? llvm::all_of(Class->Bodies, [](const LinkedImpl *P) { return P->From->Doubtful; })
                : DroppedClasses.contains(Impl.Class);
        bool HasCopy = Class && llvm::any_of(Class->Written, [&](const LinkedImpl *P) {
                         return isSameCode(*P, Lost);
                       });
        auto IsSame = [&](const LinkedImpl &Other) { return isSameCode(Other, Lost); };
        if (!Impl.IsCategory || ClassIsGone || HasCopy ||
            llvm::any_of(Reported[Impl.Class], IsSame))
          continue;
        Reported[Impl.Class].push_back(Lost);
        Findings.push_back(
            {.Subject = CodeRef::of(Impl),
             .Defect = {diag::LeftOut, CodeRef::of(Impl), describe(*L.Image), describe(M)},
             .Evidence = {cure(*L.Image, M)},
             .Where = Impl.Where,
             .Participants = {Lost.participant()},
             .ConcernsApp = true});
      }
  }
  return Findings;
}

} // namespace catscan
