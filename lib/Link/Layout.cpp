#include "Link/Layout.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/TargetParser/Triple.h"

namespace catscan {
namespace {

using Merge = Slot::Merge;

/// A layout in the making. Each part has keys that sort into its slot.
class Draft {
public:
  /// Starts unmerged: link order, then each unit's own order.
  explicit Draft(const Image &Linked) : Parts(Linked.Parts), Slots(Parts.size()) {
    for (auto [Index, P] : llvm::enumerate(Parts)) {
      // The runtime attaches __objc_catlist2 after __objc_catlist.
      Attach.emplace_back(Index + (P.Impl->OnSwiftStub ? 2 * Parts.size() : 0), 0);
      Load.emplace_back(P.From - Linked.Members.data() + 1, Name(), P.Impl->LoadRank);
      if (!P.Impl->IsCategory)
        Classes[P.Impl->Class].Own = &P;
      else if (!P.Impl->OnSwiftStub)
        Classes[P.Impl->Class].Categories.push_back(Index);
    }
  }

  /// ld64, passes/objc.cpp. Merged lists start with the last category.
  void mergeAsLd64(bool Fold) {
    for (const auto &[Class, Group] : Classes) {
      std::vector<size_t> Lazy = lazy(Group);
      size_t NonLazy =
          Group.Categories.size() - Lazy.size() + (Group.Own && Group.Own->Impl->LoadRank != 0);
      if (Fold && Group.Own && NonLazy <= 1) {
        for (size_t Index : Group.Categories) {
          Slots[Index].Merged = Merge::Folded;
          // The list entry made for a folded +load has no file, so it sorts first, by name.
          Load[Index] = {0, Class, 0};
        }
      } else if (Lazy.size() > 1) {
        for (size_t Index : Lazy) {
          Slots[Index].Merged = Merge::Fused;
          Attach[Index] = {Lazy.front(), Index};
        }
      }
    }
  }

  /// lld, MachO/ObjC.cpp. Merged lists start with the first category, which reverses the winner.
  void mergeAsLld() {
    for (const auto &[Class, Group] : Classes) {
      std::vector<size_t> Lazy = lazy(Group);
      if (!Group.Own && Lazy.size() < 2)
        continue;
      for (size_t Index : Lazy) {
        Slots[Index].Merged = Group.Own ? Merge::Folded : Merge::Fused;
        Attach[Index] = {Parts.size() + Lazy.front(), Parts.size() - Index};
      }
    }
  }

  Layout finish() && {
    auto Order = llvm::to_vector(llvm::seq(Parts.size()));
    llvm::sort(Order, [&](size_t A, size_t B) { return Attach[A] < Attach[B]; });
    for (auto [Rank, Index] : llvm::enumerate(Order))
      Slots[Index].Attach = Rank;
    llvm::erase_if(Order, [&](size_t Index) { return Parts[Index].Impl->LoadRank == 0; });
    llvm::stable_sort(Order, [&](size_t A, size_t B) { return Load[A] < Load[B]; });
    for (auto [Rank, Index] : llvm::enumerate(Order))
      Slots[Index].Load = Rank + 1;
    return std::move(Slots);
  }

private:
  struct Family {
    const Part *Own = nullptr;
    std::vector<size_t> Categories;
  };

  std::vector<size_t> lazy(const Family &Group) const {
    std::vector<size_t> Lazy = Group.Categories;
    llvm::erase_if(Lazy, [&](size_t Index) { return Parts[Index].Impl->LoadRank != 0; });
    return Lazy;
  }

  ArrayRef<Part> Parts;
  Layout Slots;
  std::vector<std::pair<size_t, size_t>> Attach;
  std::vector<std::tuple<size_t, Name, uint32_t>> Load;
  llvm::MapVector<Name, Family> Classes;
};

/// ld64 rewrites method lists by default from the autumn 2020 releases on, except in x86_64
/// executables. It fuses categories while it does so, even when told not to merge.
bool makesRelativeLists(const LinkStep &Step) {
  llvm::Triple Target(Step.Triple.str());
  unsigned First = Target.isMacOSX() ? 11 : (Target.isWatchOS() ? 7 : (Target.isiOS() ? 14 : 0));
  unsigned Major = Target.getOSMajorVersion();
  return Step.RelativeMethodLists.value_or(
      (Major == 0 || Major >= First) && !(Target.isX86() && Step.Kind == BinaryKind::Executable));
}

} // namespace

std::vector<Layout> layOut(const Image &Linked) {
  const LinkStep *Step = Linked.Step;
  bool AlreadyLinked = Linked.Product && !Step;
  bool Gnu = llvm::any_of(Linked.Parts, [](const Part &P) { return P.From->Facts->GnuRuntime; });
  std::vector<Layout> Layouts;
  if (AlreadyLinked || Gnu || Linked.LinkedBy == Linker::Unknown)
    Layouts.push_back(Draft(Linked).finish());
  if (AlreadyLinked || Gnu)
    return Layouts;

  std::optional<bool> Asked = Step ? Step->MergeCategories : std::nullopt;
  Draft Merged(Linked);
  if (Linked.LinkedBy == Linker::Lld) {
    if (Asked.value_or(false))
      Merged.mergeAsLld();
  } else if (Asked.value_or(true) || makesRelativeLists(*Step)) {
    Merged.mergeAsLd64(/*Fold=*/Asked.value_or(true));
  }
  Layouts.push_back(std::move(Merged).finish());
  return Layouts;
}

} // namespace catscan
