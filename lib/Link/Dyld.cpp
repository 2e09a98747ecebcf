#include "Link/Dyld.h"

#include "Link/DepthFirst.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

class Loader {
public:
  explicit Loader(const Process &Into) : Next(Into.Images.size()) {
    for (const Loaded &L : Into.Images)
      Listed.insert(L.In);
    Started = Listed;
  }

  /// JustInTimeLoader::loadDependents: an image lists all its new libraries, then descends.
  std::vector<const Image *> list(const Image &Root) {
    std::vector<const Image *> Order;
    if (Listed.insert(&Root).second) {
      Order.push_back(&Root);
      listLibraries(Root, Order);
    }
    return Order;
  }

  /// Loader::runInitializersBottomUp: libraries first, depth-first, with upward links postponed.
  llvm::DenseMap<const Image *, uint32_t> initialise(const Image &Root) {
    Postponed = {&Root};
    while (!Postponed.empty()) {
      const Image *Head = Postponed.front();
      Postponed.pop_front();
      initialiseFrom(*Head);
    }
    return std::move(Turns);
  }

private:
  void listLibraries(const Image &Root, std::vector<const Image *> &Order) {
    auto Enter = [&](const Image *From, std::vector<const Image *> &Libraries) {
      if (!Descended.insert(From).second)
        return false;
      for (const Image::Library &Library : From->Libraries) {
        Libraries.push_back(Library.Loads);
        if (Listed.insert(Library.Loads).second)
          Order.push_back(Library.Loads);
      }
      return true;
    };
    walkDepthFirst(&Root, Enter, [](const Image *) {});
  }

  void initialiseFrom(const Image &Head) {
    auto Enter = [&](Image::Library From, std::vector<Image::Library> &Libraries) {
      if (From.As == Linkage::Upward)
        Postponed.push_back(From.Loads);
      if (From.As == Linkage::Upward || !Started.insert(From.Loads).second)
        return false;
      Libraries = From.Loads->Libraries;
      return true;
    };
    walkDepthFirst(Image::Library{&Head}, Enter,
                   [&](Image::Library Ready) { Turns[Ready.Loads] = Next++; });
  }

  llvm::DenseSet<const Image *> Listed, Descended, Started;
  std::deque<const Image *> Postponed;
  llvm::DenseMap<const Image *, uint32_t> Turns;
  uint32_t Next;
};

} // namespace

std::vector<const Image *> withReexports(const Image &Library) {
  std::vector<const Image *> Order;
  llvm::SmallDenseSet<const Image *> Seen;
  auto Enter = [&](const Image *From, std::vector<const Image *> &Reexported) {
    if (!Seen.insert(From).second)
      return false;
    Order.push_back(From);
    for (const Image::Library &Inner : From->Libraries)
      if (Inner.As == Linkage::Reexport)
        Reexported.push_back(Inner.Loads);
    return true;
  };
  walkDepthFirst(&Library, Enter, [](const Image *) {});
  return Order;
}

void load(Process &Into, const Image &Root, const Image *Host) {
  Loader Dyld(Into);
  std::vector<const Image *> Order = Dyld.list(Root);
  llvm::DenseMap<const Image *, uint32_t> Turns = Dyld.initialise(Root);
  std::vector<Loaded> Added;
  Added.reserve(Order.size());
  for (const Image *In : Order)
    Added.push_back({In, Host ? Host : &Root, Host != nullptr, Turns.lookup(In)});
  // Categories of an image that is opened later attach later, and so win.
  Into.Images.insert(Host ? Into.Images.begin() : Into.Images.end(), Added.begin(), Added.end());
}

} // namespace catscan
