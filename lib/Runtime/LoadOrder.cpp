#include "Runtime/LoadOrder.h"

#include "Runtime/Lookup.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

bool runsAsClass(const LinkedImpl &P, unsigned Scenario) {
  return !P.Impl->IsCategory || slotOf(P, Scenario).Merged == Slot::Merge::Folded;
}

/// objc4, prepare_load_methods: per image, classes with their superclasses first, then categories.
class Schedule {
public:
  Schedule(const Graph &G, unsigned Scenario) : G(G), Scenario(Scenario) {
    std::vector<Loaded> Images = G.process().Images;
    llvm::stable_sort(Images, [](const Loaded &A, const Loaded &B) { return A.Init < B.Init; });
    for (const Loaded &L : Images)
      if (!L.Image->System)
        addImage(*L.Image);
  }

  std::vector<LoadCall> Calls;

private:
  void addImage(const LinkedImage &In) {
    std::vector<const LinkedImpl *> NonLazy;
    for (const LinkedImpl &P : In.Impls)
      if (slotOf(P, Scenario).Load != 0)
        NonLazy.push_back(&P);
    llvm::sort(NonLazy, [&](const LinkedImpl *A, const LinkedImpl *B) {
      return slotOf(*A, Scenario).Load < slotOf(*B, Scenario).Load;
    });
    for (const LinkedImpl *P : NonLazy)
      if (runsAsClass(*P, Scenario))
        addClass(G.classOf(*P), In);
    for (const LinkedImpl *P : NonLazy)
      if (!runsAsClass(*P, Scenario))
        call(*P, {diag::CategoryInLinkOrder, describe(In)});
  }

  void addClass(const ClassNode &Subject, const LinkedImage &In) {
    std::vector<std::pair<const ClassNode *, const LinkedImpl *>> Chain;
    for (const ClassNode *Class = &Subject; Class; Class = Class->Super) {
      if (Class->Bodies.empty())
        continue;
      // Of two classes with one name, an image uses its own.
      auto Own = llvm::find_if(Class->Bodies, [&](const LinkedImpl *P) { return P->Image == &In; });
      const LinkedImpl *Body = Own == Class->Bodies.end() ? Class->Bodies.front() : *Own;
      if (Body->Image->System || !Scheduled.insert(Body).second)
        break;
      Chain.emplace_back(Class, Body);
    }
    for (auto [Class, Body] : llvm::reverse(Chain)) {
      bool AsSuper = Class != &Subject;
      call(*Body, AsSuper ? Clause(diag::SuperclassOf, Subject.name())
                          : Clause(diag::ClassInLinkOrder, describe(In)));
      for (const LinkedImpl *P : Class->Categories)
        if (P->Image == Body->Image && runsAsClass(*P, Scenario))
          call(*P, AsSuper ? Clause(diag::MergedIntoSuperclassOf, Subject.name())
                           : diag::MergedAheadOfClasses);
    }
  }

  void call(const LinkedImpl &P, Clause Reason) {
    if (const Method *Load = loadOf(*P.Impl); Load && !G.isAbsent(G.classOf(P)))
      Calls.push_back({{&P, Load}, std::move(Reason)});
  }

  const Graph &G;
  unsigned Scenario;
  llvm::DenseSet<const LinkedImpl *> Scheduled;
};

} // namespace

const Method *loadOf(const Implementation &Impl) {
  static const Name Load = "load";
  auto Found = llvm::find_if(Impl.Methods, [](const Method &M) {
    return M.Side == MethodSide::Class && M.Selector == Load;
  });
  return Found == Impl.Methods.end() ? nullptr : &*Found;
}

LoadOrder::LoadOrder(const Graph &G) : G(G), Calls(Schedule(G, 0).Calls) {
  for (auto [Turn, Call] : llvm::enumerate(Calls))
    Turns[0][Call.Load.Owner] = Turn;
  Schedule Merged(G, 1);
  for (auto [Turn, Call] : llvm::enumerate(Merged.Calls))
    Turns[1][Call.Load.Owner] = Turn;

  for (auto [Turn, Call] : llvm::enumerate(Calls)) {
    const LinkedImpl &P = *Call.Load.Owner;
    // Merging moves a folded +load, and the superclasses that it brings forward.
    if (size_t Other = Turns[1].lookup(&P);
        Other < Turn || (Other > Turn && P.Impl->IsCategory && runsAsClass(P, 1)))
      Call.MayMove = true;
    Conf.limit(isLinked(*P.From));
    if (Turn == 0)
      continue;
    Confidence Pair = runsBefore(*Calls[Turn - 1].Load.Owner, P).Confidence;
    Conf.limit(Pair);
    if (orderOf(G, *Calls[Turn - 1].Load.Owner, P).Level == Certainty::Unknown &&
        Pair.Level == Certainty::Unknown)
      Call.MayMove = Calls[Turn - 1].MayMove = true;
  }
}

LoadOrder::Verdict LoadOrder::runsBefore(const LinkedImpl &A, const LinkedImpl &B) const {
  assert(Turns[0].contains(&A) && Turns[0].contains(&B) && "both have a +load");
  auto Before = [&](unsigned S) { return Turns[S].lookup(&A) < Turns[S].lookup(&B); };
  Verdict Result{Before(0)};
  const LinkedImpl &First = Result.Before ? A : B;
  const LinkedImpl &Second = Result.Before ? B : A;
  // Two rules hold in any link order: superclasses first, and an image's classes first.
  auto Fixed = [&](unsigned S) {
    if (!runsAsClass(First, S) || First.From->Facts->GnuRuntime)
      return false;
    return runsAsClass(Second, S) ? G.classOf(Second).isKindOf(G.classOf(First))
                                  : First.Image == Second.Image;
  };
  bool OwnCategory =
      !First.Impl->IsCategory && First.Impl->Class == Second.Impl->Class && Second.Impl->IsCategory;
  if (Before(0) != Before(1))
    Result.Confidence = Confidence::unknown(diag::LoadDependsOnMerging);
  else if (!OwnCategory && (!Fixed(0) || !Fixed(1)))
    Result.Confidence = orderOf(G, A, B);
  return Result;
}

} // namespace catscan
