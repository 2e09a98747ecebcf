#pragma once

#include "Model/Clause.h"

#include "llvm/ADT/STLExtras.h"

namespace catscan {

/// From the surest to the least sure.
enum class Certainty : uint8_t { Certain, Assumed, Unknown };

/// Something that keeps an answer from being certain.
struct Assumption {
  Certainty Level = Certainty::Assumed;
  /// If assumed, it follows "assuming that". If unknown, it says what is missing.
  Clause Why;

  bool operator==(const Assumption &) const = default;
};

/// How far an answer can be trusted, and why no further.
struct Confidence {
  /// Past this many, only one that lowers the level is added.
  static constexpr size_t MaxAssumptions = 16;

  /// That of the weakest assumption.
  Certainty Level = Certainty::Certain;
  /// In the order in which they were met.
  llvm::SmallVector<Assumption, 1> Assumptions;

  /// Certain if there is nothing to assume.
  static Confidence assuming(const std::optional<Clause> &Why) {
    return Why ? Confidence{Certainty::Assumed, {{Certainty::Assumed, *Why}}} : Confidence();
  }
  static Confidence unknown(const Clause &Why) {
    return {Certainty::Unknown, {{Certainty::Unknown, Why}}};
  }

  /// Adds what the other rests on.
  void limit(const Confidence &Other) {
    for (const Assumption &Each : Other.Assumptions) {
      if (Each.Level > Level ||
          (Assumptions.size() < MaxAssumptions && !llvm::is_contained(Assumptions, Each)))
        Assumptions.push_back(Each);
      Level = std::max(Level, Each.Level);
    }
  }
  void assume(const Clause &Why) { limit(assuming(Why)); }

  /// The first of the assumptions that set the level.
  const Clause &weakest() const {
    assert(Level != Certainty::Certain && "a certain answer assumes nothing");
    return llvm::find_if(Assumptions, [&](const Assumption &A) { return A.Level == Level; })->Why;
  }
};

} // namespace catscan
