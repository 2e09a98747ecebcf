#pragma once

#include "Support/Name.h"

namespace catscan {

/// From the surest to the least sure.
enum class Certainty : uint8_t { Certain, Assumed, Unknown };

inline StringRef spell(Certainty C) {
  return C == Certainty::Certain ? "certain" : (C == Certainty::Assumed ? "assumed" : "unknown");
}

/// How far an answer can be trusted, and why no further.
struct Confidence {
  Certainty Level = Certainty::Certain;
  /// If assumed, a clause that follows "assuming that". If unknown, one that says what is missing.
  Name Why;

  /// Certain if there is no assumption.
  static Confidence assuming(Name Assumption) {
    return {Assumption.empty() ? Certainty::Certain : Certainty::Assumed, Assumption};
  }

  /// Keeps the less sure of the two.
  void limit(const Confidence &Other) {
    if (Other.Level > Level)
      *this = Other;
  }
};

} // namespace catscan
