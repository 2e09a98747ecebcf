// The facts that have been read for a build plan.
#pragma once

#include "Model/BuildPlan.h"

#include "llvm/ADT/DenseMapInfo.h"

#include <unordered_map>

namespace catscan {

/// A step is known by its source, its object and its target, so a plan may be reordered or narrowed
/// without touching the facts.
class FactStore {
public:
  /// Null while the step is unread. The result lasts until the step's facts are taken.
  const Unit *find(const CompileStep &Step) const {
    auto Found = Units.find(keyOf(Step));
    return Found == Units.end() ? nullptr : &Found->second;
  }
  Unit *find(const CompileStep &Step) {
    return const_cast<Unit *>(std::as_const(*this).find(Step));
  }

  void set(const CompileStep &Step, Unit Facts) { Units[keyOf(Step)] = std::move(Facts); }

  /// Leaves the step unread.
  std::optional<Unit> take(const CompileStep &Step) {
    auto Taken = Units.extract(keyOf(Step));
    return Taken ? std::optional(std::move(Taken.mapped())) : std::nullopt;
  }

  /// The named binaries, and those that link steps use. One that is the output of a link step is
  /// that step's real product, and overrules the prediction.
  std::vector<Binary> Binaries;

private:
  using Key = std::tuple<Name, Name, Name>;
  struct Hash {
    size_t operator()(const Key &K) const { return llvm::DenseMapInfo<Key>::getHashValue(K); }
  };
  static Key keyOf(const CompileStep &Step) { return {Step.Source, Step.Object, Step.Target}; }

  std::unordered_map<Key, Unit, Hash> Units;
};

} // namespace catscan
