// Which definition answers a message.
#pragma once

#include "Runtime/Reasons.h"

namespace catscan {

/// The definitions of one selector in one class and its categories.
struct Resolution {
  const ClassNode *Class = nullptr;
  /// One per piece of code. Those that may win come first, then the losers, strongest first.
  std::vector<Definition> Ranked;
  /// How many may win: more than one only if `Conf` is unknown.
  size_t Candidates = 0;
  catscan::Confidence Confidence;

  /// Null if nothing is defined, or if the winner is not known.
  const Definition *winner() const { return Candidates == 1 ? &Ranked.front() : nullptr; }
  ArrayRef<Definition> candidates() const { return ArrayRef(Ranked).take_front(Candidates); }
  ArrayRef<Definition> losers() const { return ArrayRef(Ranked).drop_front(Candidates); }
};

/// Ranks the class's own definitions of a selector. Superclasses are not searched.
Resolution resolve(const Graph &G, const ClassNode &Class, Message M);

/// As a message send does: the nearest class that defines the selector, and for a class message
/// then the root class's instance method. `Class` is null if none that catscan can see does.
Resolution lookUp(const Graph &G, const ClassNode &Receiver, Message M);

/// A class's categories, one per piece of code, from the last attached to the first. The result
/// says whether that order is known.
Confidence rankCategories(const Graph &G, const ClassNode &Class,
                          std::vector<const LinkedImpl *> &Ranked);

/// Whether the order of two parts' images, or of their members within one image, is known.
Confidence orderOf(const Graph &G, const LinkedImpl &A, const LinkedImpl &B);

} // namespace catscan
