#include "Link/Layout.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/TargetParser/Triple.h"

#include <map>

namespace catscan {
namespace {

using Merge = Slot::Merge;

/// A layout in the making. Each part has keys that sort into its slot.
class LayoutBuilder {
public:
  /// Starts unmerged: link order, then each unit's own order.
  explicit LayoutBuilder(const LinkedImage &Linked) : Impls(Linked.Impls), Slots(Impls.size()) {
    for (auto [Index, P] : llvm::enumerate(Impls)) {
      // The runtime attaches __objc_catlist2 after __objc_catlist.
      Attach.emplace_back(Index + (P.Impl->OnSwiftStub ? 3 * Impls.size() : 0), 0);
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
      if (Group.Own && NonLazy <= 1) {
        if (!Fold)
          continue;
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
  /// Full link-time optimisation makes one object of all bitcode; the thin kind keeps them apart.
  void mergeAsLld(bool FullLto) {
    auto ObjectOf = [&](size_t Index) {
      const Member *From = Impls[Index].From;
      return FullLto && From->Facts->Bitcode ? nullptr : From;
    };
    // lld visits the classes in the order of their first lazy categories.
    std::map<size_t, const Family *> Merging;
    for (const auto &[Class, Group] : Classes)
      if (std::vector<size_t> Lazy = lazy(Group); Lazy.size() >= (Group.Own ? 1 : 2))
        Merging[Lazy.front()] = &Group;
    llvm::DenseMap<const Member *, size_t> Rebuilt;
    for (auto [First, Group] : Merging)
      for (size_t Index : lazy(*Group)) {
        Slots[Index].Merged = Group->Own ? Merge::Folded : Merge::Fused;
        Attach[Index] = {Impls.size() + First, Impls.size() - Index};
        Rebuilt.try_emplace(ObjectOf(Index), Rebuilt.size());
      }
    // An object that lost a category has its list made anew, after the fused categories.
    for (const auto &[Class, Group] : Classes)
      for (size_t Index : Group.Categories)
        if (auto Turn = Rebuilt.find(ObjectOf(Index));
            Turn != Rebuilt.end() && Slots[Index].Merged == Merge::None)
          Attach[Index] = {2 * Impls.size() + Turn->second, Index};
  }

  Layout finish() && {
    auto Order = llvm::to_vector(llvm::seq(Impls.size()));
    llvm::sort(Order, [&](size_t A, size_t B) { return Attach[A] < Attach[B]; });
    for (auto [Rank, Index] : llvm::enumerate(Order))
      Slots[Index].Attach = Rank;
    llvm::erase_if(Order, [&](size_t Index) { return Impls[Index].Impl->LoadRank == 0; });
    llvm::stable_sort(Order, [&](size_t A, size_t B) { return Load[A] < Load[B]; });
    for (auto [Rank, Index] : llvm::enumerate(Order))
      Slots[Index].Load = Rank + 1;
    return std::move(Slots);
  }

private:
  struct Family {
    const LinkedImpl *Own = nullptr;
    std::vector<size_t> Categories;
  };

  std::vector<size_t> lazy(const Family &Group) const {
    std::vector<size_t> Lazy = Group.Categories;
    llvm::erase_if(Lazy, [&](size_t Index) { return Impls[Index].Impl->LoadRank != 0; });
    return Lazy;
  }

  ArrayRef<LinkedImpl> Impls;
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
  llvm::VersionTuple Version = Target.getOSVersion();
  if (Target.getOS() == llvm::Triple::Darwin && Version.getMajor() != 0)
    Target.getMacOSXVersion(Version);
  unsigned Major = Version.getMajor();
  return Step.RelativeMethodLists.value_or(
      (Major == 0 || Major >= First) && (!Target.isX86() || Step.Kind != BinaryKind::Executable));
}

} // namespace

std::vector<Layout> layOut(const LinkedImage &Linked) {
  const LinkStep *Step = Linked.Step;
  bool AlreadyLinked = Linked.Product && !Step;
  bool Gnu =
      llvm::any_of(Linked.Impls, [](const LinkedImpl &P) { return P.From->Facts->GnuRuntime; });
  std::vector<Layout> Layouts;
  if (AlreadyLinked || Gnu || Linked.LinkedBy == Linker::Unknown)
    Layouts.push_back(LayoutBuilder(Linked).finish());
  if (AlreadyLinked || Gnu)
    return Layouts;

  std::optional<bool> Asked = Step ? Step->MergeCategories : std::nullopt;
  if (Linked.LinkedBy == Linker::Lld) {
    // lld needs a symbol on each category's name, which Intel objects lack.
    bool Merges = Asked.value_or(false) && !llvm::Triple(Step->Triple.str()).isX86();
    for (bool FullLto : {false, true}) {
      LayoutBuilder Made(Linked);
      if (Merges)
        Made.mergeAsLld(FullLto);
      Layouts.push_back(std::move(Made).finish());
      if (!Merges ||
          llvm::none_of(Linked.Impls, [](const LinkedImpl &P) { return P.From->Facts->Bitcode; }))
        break;
    }
    return Layouts;
  }
  LayoutBuilder Merged(Linked);
  if (Asked.value_or(true) || makesRelativeLists(*Step))
    Merged.mergeAsLd64(/*Fold=*/Asked.value_or(true));
  Layouts.push_back(std::move(Merged).finish());
  return Layouts;
}

} // namespace catscan
