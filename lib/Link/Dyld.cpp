#include "Link/Dyld.h"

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
  void listLibraries(const Image &From, std::vector<const Image *> &Order) {
    if (!Descended.insert(&From).second)
      return;
    for (const Image::Library &Library : From.Libraries)
      if (Listed.insert(Library.Loads).second)
        Order.push_back(Library.Loads);
    for (const Image::Library &Library : From.Libraries)
      listLibraries(*Library.Loads, Order);
  }

  void initialiseFrom(const Image &From) {
    if (!Started.insert(&From).second)
      return;
    for (const Image::Library &Library : From.Libraries) {
      if (Library.Upward)
        Postponed.push_back(Library.Loads);
      else
        initialiseFrom(*Library.Loads);
    }
    Turns[&From] = Next++;
  }

  llvm::DenseSet<const Image *> Listed, Descended, Started;
  std::deque<const Image *> Postponed;
  llvm::DenseMap<const Image *, uint32_t> Turns;
  uint32_t Next;
};

} // namespace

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
