#include "Checks/Registry.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {

static std::string cure(const LinkedImage &Linked, const Member &Dropped) {
  if (StringRef Triple = Linked.Step->Triple.str(); Triple.empty()
                                                        ? Dropped.Facts->Platform == Platform::Linux
                                                        : !llvm::Triple(Triple).isOSDarwin())
    return text("link {0} between -Wl,--whole-archive and -Wl,--no-whole-archive",
                displayPath(Dropped.Archive));
  // -ObjC misses automatically linked archives, and categories on Swift stub classes.
  if (Linked.Step->ObjC)
    return text("add -force_load {0} to the link flags, since -ObjC does not reach it",
                displayPath(Dropped.Archive));
  return text("add -ObjC to the link flags of {0}", describe(Linked));
}

std::vector<Finding> checkCategoryNotLinked(const Context &In) {
  const Graph &G = In.Classes;
  std::vector<Finding> Findings;
  llvm::DenseMap<Name, std::vector<LinkedImpl>> Reported;
  for (const Loaded &L : G.process().Images) {
    if (L.Image->SymbolsUnread)
      continue;
    llvm::DenseSet<Name> DroppedClasses;
    for (const Member &M : L.Image->Dropped)
      for (const Implementation &Impl : M.Facts->Implementations)
        if (!Impl.IsCategory)
          DroppedClasses.insert(Impl.Class);

    for (const Member &M : L.Image->Dropped)
      for (const Implementation &Impl : M.Facts->Implementations) {
        LinkedImpl Lost{&Impl, &M, L.Image};
        // A category is not missed if its class is dropped too, or if another image has it.
        const ClassNode *Class = G.find(Impl.Class);
        bool ClassIsGone = DroppedClasses.contains(Impl.Class) && (!Class || Class->Bodies.empty());
        bool HasCopy = Class && llvm::any_of(Class->Written, [&](const LinkedImpl *P) {
                         return isSameCode(*P, Lost);
                       });
        auto IsSame = [&](const LinkedImpl &Other) { return isSameCode(Other, Lost); };
        if (!Impl.IsCategory || ClassIsGone || HasCopy ||
            llvm::any_of(Reported[Impl.Class], IsSame))
          continue;
        Reported[Impl.Class].push_back(Lost);
        Findings.push_back(
            {.Subject = spell(Impl),
             .Message = text("{0} is left out of {1}, because no symbol of {2} is needed; {3}",
                             spell(Impl), describe(*L.Image), describe(M), cure(*L.Image, M)),
             .Where = Impl.Where,
             .Participants = {{spell(Impl), Impl.Where}},
             .ConcernsApp = true});
      }
  }
  return Findings;
}

} // namespace catscan
