#include "Load/Products.h"

#include "Extract/MachO/Binaries.h"
#include "Load/MtimeCache.h"
#include "Model/Catalog.h"
#include "Support/Folders.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

/// Tells whether the outputs of link steps are current.
class Makes {
public:
  explicit Makes(const Project &Steps) : Files(Steps) {}

  bool isCurrent(const LinkStep &Step) {
    // A step that links itself is not current.
    if (auto [Entry, New] = Known.try_emplace(&Step, false); !New)
      return Entry->second;
    bool Current =
        Times.of(Step.Output) && !Step.Inferred &&
        llvm::all_of(Step.Inputs, [&](const LinkInput &Input) { return holds(Step, Input); });
    return Known[&Step] = Current;
  }

private:
  /// Whether the step's output holds the input as it is now. A dynamic library is not held.
  bool holds(const LinkStep &Step, const LinkInput &Input) {
    const Artefact *File = Files.resolve(Input, Step);
    if (!File || (File->kind() != BinaryKind::Object && File->kind() != BinaryKind::Archive))
      return true;
    if (!Times.isNoNewer(File->file(), Step.Output))
      return false;
    // Unknown headers are no bar here: the link model uses only a product that matches the facts.
    if (File->Compile)
      return Times.isCurrent(*File->Compile).value_or(true);
    return !File->Link || isCurrent(*File->Link);
  }

  Catalog Files;
  MtimeCache Times;
  llvm::DenseMap<const LinkStep *, bool> Known;
};

} // namespace

void readProducts(Project &Steps, const LoadOptions &O, LoadObserver &Observer) {
  if (Steps.Plan.Links.empty() || O.changesFlags() || makesForeignObjects(Steps.Plan))
    return;
  llvm::DenseSet<Name> Read;
  for (const Binary &File : Steps.Facts.Binaries)
    Read.insert(File.File);
  std::vector<Binary> Products;
  Makes Build(Steps);
  for (const LinkStep &Step : Steps.Plan.Links) {
    if (Step.Kind == BinaryKind::Object || Step.Kind == BinaryKind::Archive ||
        Read.contains(Step.Output) || !modified(Step.Output))
      continue;
    if (!Build.isCurrent(Step)) {
      Observer.route(Step.Output, "out of date, so its order is worked out from the commands");
    } else if (Expected<Binary> Product =
                   readBinary(Step.Output, llvm::Triple(Step.Triple.str()))) {
      Observer.route(Step.Output, "read as the linked product");
      Products.push_back(std::move(*Product));
    } else {
      Observer.route(Step.Output, llvm::toString(Product.takeError()));
    }
  }
  llvm::move(Products, std::back_inserter(Steps.Facts.Binaries));
}

} // namespace catscan
