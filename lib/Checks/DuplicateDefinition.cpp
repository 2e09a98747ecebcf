#include "Checks/Registry.h"
#include "Model/Package.h"
#include "Runtime/LoadOrder.h"
#include "Support/Text.h"

#include "llvm/ADT/MapVector.h"

namespace catscan {

static Finding describeCopies(const Graph &G, ArrayRef<const LinkedImpl *> Copies) {
  const Implementation &Impl = *Copies.front()->Impl;
  Finding F{.Subject = spell(Impl), .Where = Impl.Where};
  bool SeveralImages =
      llvm::any_of(Copies, [&](const LinkedImpl *P) { return P->Image != Copies.front()->Image; });
  F.ConcernsApp = SeveralImages;
  std::vector<std::string> Places;
  for (const LinkedImpl *P : Copies) {
    bool ByImage = SeveralImages && !P->Image->File.empty();
    // A dependency's header makes a copy in each of the app's files that imports it.
    F.ConcernsApp |=
        packageByLayout(P->From->File).Title != packageByLayout(P->Impl->Where.File).Title;
    Places.push_back(ByImage ? describe(*P->Image) : describe(*P->From));
    F.Participants.push_back({F.Subject, P->Impl->Where});
    if (P->Impl->Where != F.Where)
      F.Related.push_back({P->Impl->Where, text("the copy in {0}", Places.back())});
    F.Confidence.limit(isLinked(*P->From));
    if (G.placeOf(*P->Image).Root != G.placeOf(*Copies.front()->Image).Root ||
        P->Image->MayBeSeveral)
      F.Confidence.limit(Confidence::assuming("these are parts of one program"));
  }
  StringRef Harm = !Impl.IsCategory ? "each copy has its own state, and which is used is undefined"
                   : loadOf(Impl)   ? "its +load runs once for each copy"
                                    : "the copies replace each other, and each has its own statics";
  bool OneFile =
      llvm::all_of(Copies, [&](const LinkedImpl *P) { return P->From == Copies[0]->From; });
  F.Message = text("{0} {1} is defined {2}; {3}", Impl.IsCategory ? "category" : "class", F.Subject,
                   OneFile ? text("{0} times in {1}", Copies.size(), Places.front())
                           : "in " + prose(Places),
                   Harm);
  return F;
}

std::vector<Finding> checkDuplicateDefinition(const Context &In) {
  const Graph &G = In.Classes;
  std::vector<Finding> Findings;
  for (const ClassNode *Class : G.classes()) {
    // One image cannot hold a class twice, so a database that does spans several images, and
    // nothing says that they ever meet.
    ArrayRef<const LinkedImpl *> Bodies = Class->Bodies;
    if (Bodies.size() > 1 && !Bodies.front()->Image->System &&
        llvm::any_of(Bodies, [&](const LinkedImpl *P) {
          return P->Image != Bodies.front()->Image || !P->Image->MayBeSeveral;
        }))
      Findings.push_back(describeCopies(G, Bodies));

    llvm::MapVector<const LinkedImpl *, llvm::SmallVector<const LinkedImpl *, 1>> Copies;
    for (const LinkedImpl *P : Class->Written)
      if (!P->Image->System)
        Copies[&G.original(*P)].push_back(P);
    for (const auto &[Original, Same] : Copies)
      if (Same.size() > 1)
        Findings.push_back(describeCopies(G, Same));
  }
  return Findings;
}

} // namespace catscan
