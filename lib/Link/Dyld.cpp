#include "Link/Dyld.h"

#include "Link/DepthFirst.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

class Loader {
public:
  explicit Loader(const Process &Into) : Next(Into.Images.size()) {
    for (const Loaded &L : Into.Images)
      Listed.insert(L.Image);
    Started = Listed;
  }

  /// JustInTimeLoader::loadDependents: an image lists all its new libraries, then descends.
  std::vector<const LinkedImage *> list(const LinkedImage &Root) {
    std::vector<const LinkedImage *> Order;
    if (Listed.insert(&Root).second) {
      Order.push_back(&Root);
      listLibraries(Root, Order);
    }
    return Order;
  }

  /// Loader::runInitializersBottomUp: libraries first, depth-first, with upward links postponed.
  llvm::DenseMap<const LinkedImage *, uint32_t> initialise(const LinkedImage &Root) {
    Postponed = {&Root};
    while (!Postponed.empty()) {
      const LinkedImage *Head = Postponed.front();
      Postponed.pop_front();
      initialiseFrom(*Head);
    }
    return std::move(Turns);
  }

private:
  void listLibraries(const LinkedImage &Root, std::vector<const LinkedImage *> &Order) {
    auto Enter = [&](const LinkedImage *From, std::vector<const LinkedImage *> &Libraries) {
      if (!Descended.insert(From).second)
        return false;
      for (const LinkedImage::Library &Library : From->Libraries) {
        Libraries.push_back(Library.Loads);
        if (Listed.insert(Library.Loads).second)
          Order.push_back(Library.Loads);
      }
      return true;
    };
    walkDepthFirst(&Root, Enter, [](const LinkedImage *) {});
  }

  void initialiseFrom(const LinkedImage &Head) {
    auto Enter = [&](LinkedImage::Library From, std::vector<LinkedImage::Library> &Libraries) {
      if (From.Linkage == LinkageKind::Upward)
        Postponed.push_back(From.Loads);
      if (From.Linkage == LinkageKind::Upward || !Started.insert(From.Loads).second)
        return false;
      Libraries = From.Loads->Libraries;
      return true;
    };
    walkDepthFirst(LinkedImage::Library{&Head}, Enter,
                   [&](LinkedImage::Library Ready) { Turns[Ready.Loads] = Next++; });
  }

  llvm::DenseSet<const LinkedImage *> Listed, Descended, Started;
  std::deque<const LinkedImage *> Postponed;
  llvm::DenseMap<const LinkedImage *, uint32_t> Turns;
  uint32_t Next;
};

} // namespace

std::vector<const LinkedImage *> withReexports(const LinkedImage &Library) {
  std::vector<const LinkedImage *> Order;
  llvm::SmallDenseSet<const LinkedImage *> Seen;
  auto Enter = [&](const LinkedImage *From, std::vector<const LinkedImage *> &Reexported) {
    if (!Seen.insert(From).second)
      return false;
    Order.push_back(From);
    for (const LinkedImage::Library &Inner : From->Libraries)
      if (Inner.Linkage == LinkageKind::Reexport || Inner.Linkage == LinkageKind::Merged)
        Reexported.push_back(Inner.Loads);
    return true;
  };
  walkDepthFirst(&Library, Enter, [](const LinkedImage *) {});
  return Order;
}

/// dyld, RuntimeState::partitionDelayLoads: a library waits unless some way to it has no delay.
static llvm::DenseMap<const LinkedImage *, LinkageKind> loadedAtLaunch(const LinkedImage &Root) {
  llvm::DenseMap<const LinkedImage *, LinkageKind> Found;
  auto Enter = [&](LinkedImage::Library From, std::vector<LinkedImage::Library> &Libraries) {
    if (From.Linkage == LinkageKind::Delayed)
      return false;
    auto [Entry, New] = Found.try_emplace(From.Loads, LinkageKind::Plain);
    if (From.Linkage == LinkageKind::Merged)
      Entry->second = LinkageKind::Merged;
    Libraries = From.Loads->Libraries;
    return New;
  };
  walkDepthFirst(LinkedImage::Library{&Root}, Enter, [](LinkedImage::Library) {});
  return Found;
}

void load(Process &Into, const LinkedImage &Root, const LinkedImage *Host) {
  Loader Dyld(Into);
  std::vector<const LinkedImage *> Order = Dyld.list(Root);
  llvm::DenseMap<const LinkedImage *, uint32_t> Turns = Dyld.initialise(Root);
  llvm::DenseMap<const LinkedImage *, LinkageKind> AtLaunch = loadedAtLaunch(Root);
  std::vector<Loaded> Added;
  Added.reserve(Order.size());
  for (const LinkedImage *In : Order)
    Added.push_back({In, Host ? Host : &Root, Host != nullptr, Turns.lookup(In),
                     AtLaunch.lookup_or(In, LinkageKind::Delayed)});
  // Categories of an image that is opened later attach later, and so win.
  Into.Images.insert(Host ? Into.Images.begin() : Into.Images.end(), Added.begin(), Added.end());
}

} // namespace catscan
