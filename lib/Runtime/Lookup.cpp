#include "Runtime/Lookup.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

using Merge = Slot::Merge;

/// Where a method list stands in its class. Lookup takes the first hit, and each attached category
/// goes in front (objc4, attachCategories), so a lower tier always wins.
enum class Tier : uint8_t { Category, SystemCategory, Folded, Class };

Tier tierOf(const Part &P, unsigned Scenario) {
  if (!P.Impl->IsCategory)
    return Tier::Class;
  if (P.In->System)
    return Tier::SystemCategory;
  return slotOf(P, Scenario).Merged == Merge::Folded ? Tier::Folded : Tier::Category;
}

/// Sorts first what wins. The runtime attaches images from the last in dyld's list to the first.
auto strength(const Graph &G, const Definition &D, unsigned Scenario) {
  return std::tuple(tierOf(*D.Owner, Scenario), &G.placeOf(*D.Owner->In),
                    UINT32_MAX - slotOf(*D.Owner, Scenario).Attach, D.Entry);
}

/// How sure it is that `Winner` beats `Loser`, given that it sorts first in this scenario.
Confidence margin(const Graph &G, const Part &Winner, const Part &Loser, unsigned Scenario) {
  if (&Winner == &Loser || !Loser.Impl->IsCategory || (Loser.In->System && !Winner.In->System))
    return {};
  Confidence Order = orderOf(G, Winner, Loser);
  // A folded category loses wherever the other stands.
  if (Order.Level == Certainty::Unknown && tierOf(Winner, Scenario) != tierOf(Loser, Scenario))
    return Confidence::assuming(Loser.In->Assumption);
  return Order;
}

Resolution rank(const Graph &G, const ClassNode &Class, std::vector<Definition> All) {
  Resolution Result{&Class};
  llvm::DenseSet<Copies::Origin> Listed;
  auto List = [&](const Definition &D) {
    if (Listed.insert(G.codeOf(D)).second)
      Result.Ranked.push_back(D);
  };
  for (unsigned Scenario = 0; Scenario < Scenarios && !All.empty(); ++Scenario) {
    llvm::sort(All, [&](const Definition &A, const Definition &B) {
      return strength(G, A, Scenario) < strength(G, B, Scenario);
    });
    const Definition &Top = All.front();
    size_t Before = Result.Ranked.size();
    List(Top);
    if (Before > 0 && Result.Ranked.size() > Before) {
      // The two layouts of a known linker are those of thin and of full LTO.
      const char *Why = Top.Owner->In->LinkedBy == Linker::Unknown
                            ? "it depends on the linker: {0} wins if categories are merged as ld64 "
                              "does, and {1} if not; pass --linker if you know"
                            : "it depends on how link-time optimisation splits the code";
      Result.Sure.limit({Certainty::Unknown, text(Why, Top.spell(), Result.Ranked[0].spell())});
    }
    for (const Definition &Rival : llvm::drop_begin(All)) {
      if (G.codeOf(Rival) == G.codeOf(Top))
        continue;
      Confidence Margin = margin(G, *Top.Owner, *Rival.Owner, Scenario);
      Result.Sure.limit(Margin);
      if (Margin.Level == Certainty::Unknown)
        List(Rival);
    }
  }
  Result.Candidates = Result.Ranked.size();
  llvm::for_each(All, List);
  return Result;
}

} // namespace

Confidence orderOf(const Graph &G, const Part &A, const Part &B) {
  if (A.In == B.In) {
    if (A.From != B.From && (A.From->Unordered || B.From->Unordered))
      return {Certainty::Unknown, "no link order is known"};
    return Confidence::assuming(A.In->Assumption);
  }
  const Image *Root = G.placeOf(*A.In).Root;
  if (Root != G.placeOf(*B.In).Root)
    return {Certainty::Unknown,
            text("nothing says in which order {0} and {1} load", describe(*A.In), describe(*B.In))};
  // No link order moves the root among its libraries, or a late image among the early ones.
  bool Inferred = Root->Step && Root->Step->Inferred;
  if ((A.In == Root || B.In == Root || G.placeOf(*A.In).Late != G.placeOf(*B.In).Late) &&
      !Inferred && !A.From->Facts->GnuRuntime)
    return {};
  Confidence Result = Confidence::assuming(Root->Assumption);
  Result.limit(Confidence::assuming(A.In->Assumption));
  Result.limit(Confidence::assuming(B.In->Assumption));
  if (Root->Kind != BinaryKind::Executable && A.In != Root && B.In != Root)
    Result.limit(Confidence::assuming(text("only {0} loads these libraries", describe(*Root))));
  return Result;
}

Resolution resolve(const Graph &G, const ClassNode &Class, Message M) {
  const MethodTable &Table = G.methods(Class);
  auto Found = Table.find(M);
  if (Found == Table.end())
    return {&Class};
  Resolution Result = rank(G, Class, {Found->second.begin(), Found->second.end()});
  for (const Definition &D : ArrayRef(Result.Ranked).take_front(2))
    Result.Sure.limit(isLinked(*D.Owner->From));
  if (G.process().Partial)
    Result.Sure.limit(Confidence::assuming("the code that was not read does not define it too"));
  return Result;
}

Resolution lookUp(const Graph &G, const ClassNode &Receiver, Message M) {
  Resolution Found;
  const ClassNode *Last = nullptr;
  // The nearest class that may answer unnoticed.
  const ClassNode *Unseen = nullptr;
  for (const ClassNode *Class = &Receiver; Class; Last = Class, Class = Class->Super) {
    if (Found = resolve(G, *Class, M); !Found.Ranked.empty())
      break;
    Unseen = Unseen || !Class->Bodies.empty() ? Unseen : Class;
  }
  // The runtime gives root classes an empty +initialize, so -initialize never stands in for it.
  if (Found.Ranked.empty() && M.On == Side::Class && !Last->Info.Opaque &&
      M.Selector != "initialize")
    Found = resolve(G, *Last, {Side::Instance, M.Selector});
  if (Found.Ranked.empty())
    return {};
  if (Unseen)
    Found.Sure.limit(Confidence::assuming(text("{0}, whose code cannot be seen, has no {1}{2}",
                                               Unseen->name(), sign(M.On), M.Selector)));
  return Found;
}

Confidence rankCategories(const Graph &G, const ClassNode &Class,
                          std::vector<const Part *> &Ranked) {
  std::vector<Definition> All;
  All.reserve(Class.Categories.size());
  for (const Part *P : Class.Categories)
    All.push_back({P, nullptr});
  llvm::sort(All, [&](const Definition &A, const Definition &B) {
    return strength(G, A, 0) < strength(G, B, 0);
  });
  Confidence Sure;
  llvm::DenseSet<const Part *> Listed;
  const Definition *Previous = nullptr;
  for (const Definition &D : All) {
    if (!Listed.insert(&G.original(*D.Owner)).second)
      continue;
    Ranked.push_back(D.Owner);
    if (const Definition *Stronger = std::exchange(Previous, &D)) {
      Sure.limit(margin(G, *Stronger->Owner, *D.Owner, 0));
      if (strength(G, D, 1) < strength(G, *Stronger, 1))
        Sure.limit({Certainty::Unknown, "it depends on whether the linker merges categories"});
    }
  }
  return Sure;
}

Confidence isLinked(const Member &M) {
  return Confidence::assuming(M.Doubtful ? text("{0} is linked", describe(M)) : "");
}

std::string describe(const Member &M) {
  bool NamesArchive = M.Archive.empty() || M.File.str().starts_with(M.Archive.str());
  return NamesArchive ? fileName(M.File).str()
                      : text("{0} in {1}", fileName(M.File), fileName(M.Archive));
}

std::string describe(const Image &In) {
  return In.File.empty() ? "the sources" : fileName(In.File).str();
}

static std::string whyWithinImage(const Part &Loser, const Part &Winner) {
  if (Loser.In->Product && (!Loser.In->Step || (&Loser > &Winner && Loser.In->Assumption.empty())))
    return text("{0} lists its category before the winner's", describe(*Loser.In));
  std::string Order =
      Loser.From == Winner.From
          ? text("it comes first in {0}", describe(*Loser.From))
          : text("{0} is linked before {1}", describe(*Loser.From), describe(*Winner.From));
  if (&Loser < &Winner)
    return Winner.From->Facts->Bitcode && !Loser.From->Facts->Bitcode
               ? text("{0} is bitcode, which links after all native objects",
                      describe(*Winner.From))
               : Order;
  if (Winner.Impl->OnSwiftStub)
    return "categories on Swift stub classes attach last";
  if (Loser.In->LinkedBy == Linker::Lld)
    return "lld's category merging puts the earlier category first";
  return text(
      "ld64 merges it into an earlier category, but leaves {0} in place because of its +load",
      spell(*Winner.Impl));
}

std::string whyItLoses(const Graph &G, const Definition &Loser, const Definition &Winner) {
  const Part &L = *Loser.Owner;
  const Part &W = *Winner.Owner;
  if (&L == &W)
    return text("the linker merged both into one list in {0}, where the first entry wins",
                describe(*L.In));
  if (!L.Impl->IsCategory)
    return Loser.inCategory()
               ? "the linker merged it into the class, and a category beats its class"
               : "a category always beats its class";
  if (L.In->System)
    return "a program's categories attach after the system's";
  if (L.In == W.In)
    return whyWithinImage(L, W);
  const Loaded &LoserPlace = G.placeOf(*L.In);
  const Loaded &WinnerPlace = G.placeOf(*W.In);
  if (&LoserPlace < &WinnerPlace || LoserPlace.Root != WinnerPlace.Root)
    return text(
        "the linker merges it into its class in {0}, so any other image's category beats it",
        describe(*L.In));
  if (WinnerPlace.Late && !LoserPlace.Late)
    return text("{0} is loaded after launch, so its categories attach last", describe(*W.In));
  if (W.In == WinnerPlace.Root)
    return text("{0} beats the libraries that it loads, such as {1}", describe(*W.In),
                describe(*L.In));
  return text("{0} is loaded before {1}, and the first library loaded wins", describe(*W.In),
              describe(*L.In));
}

} // namespace catscan
