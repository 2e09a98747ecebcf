#include "Link/Product.h"

#include "Link/DepthFirst.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace catscan {
namespace {

class Matcher {
public:
  explicit Matcher(ArrayRef<LinkedImpl> Impls)
      : Impls(Impls), Slots(Impls.size()), Beats(Impls.size()) {}

  std::optional<Layout> match(const Unit &Product) && {
    for (auto [Index, P] : llvm::enumerate(Impls))
      if (!Named.try_emplace({P.Impl->Class, P.Impl->Category}, Index).second)
        return std::nullopt;
    for (const Implementation &Linked : Product.Implementations)
      place(Linked);
    for (auto [Index, P] : llvm::enumerate(Impls))
      for (const Method &M : P.Impl->Methods)
        if (!Found.contains({Index, sign(M.Side), M.Selector}))
          return std::nullopt;
    return std::move(Slots);
  }

private:
  /// Gives slots to the parts that one class or category of the product is made of.
  void place(const Implementation &Linked) {
    llvm::SetVector<size_t> Inside;
    if (auto Own = Named.find({Linked.Class, Linked.Category}); Own != Named.end())
      Inside.insert(Own->second);
    // A linker may sort a list, so only entries with one selector say which part wins.
    llvm::DenseMap<std::pair<char, Name>, size_t> Previous;
    for (const Method &M : Linked.Methods) {
      auto From = Named.find({Linked.Class, M.MergedFrom.empty() ? Linked.Category : M.MergedFrom});
      if (From == Named.end())
        continue;
      size_t Index = From->second;
      Inside.insert(Index);
      Found.insert({Index, sign(M.Side), M.Selector});
      if (auto [Entry, New] = Previous.try_emplace({sign(M.Side), M.Selector}, Index); !New)
        Beats[std::exchange(Entry->second, Index)].push_back(Index);
    }
    for (size_t Index : Inside) {
      const Implementation &Written = *Impls[Index].Impl;
      if (Written.IsCategory && !Linked.IsCategory)
        Slots[Index].Merged = Slot::Merge::Folded;
      else if (Written.IsCategory && Inside.size() > 1)
        Slots[Index].Merged = Slot::Merge::Fused;
      Slots[Index].Load = Written.LoadRank ? Linked.LoadRank : 0;
      rank(Index);
    }
  }

  /// Ranks a part above all that it beats.
  void rank(size_t Winner) {
    auto Enter = [&](size_t Index, std::vector<size_t> &Losers) {
      if (!Ranked.insert(Index).second)
        return false;
      Losers = Beats[Index];
      return true;
    };
    walkDepthFirst(Winner, Enter, [&](size_t Index) { Slots[Index].Attach = Next++; });
  }

  ArrayRef<LinkedImpl> Impls;
  Layout Slots;
  /// By class and category; a class itself has no category.
  llvm::DenseMap<std::pair<Name, Name>, size_t> Named;
  llvm::DenseSet<std::tuple<size_t, char, Name>> Found;
  std::vector<std::vector<size_t>> Beats;
  llvm::DenseSet<size_t> Ranked;
  uint32_t Next = 0;
};

} // namespace

std::optional<Layout> layoutInProduct(ArrayRef<LinkedImpl> Impls, const Unit &Product) {
  return Matcher(Impls).match(Product);
}

} // namespace catscan
