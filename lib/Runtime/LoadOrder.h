// The order in which the runtime calls +load.
#pragma once

#include "Runtime/Certainty.h"
#include "Runtime/Graph.h"

namespace catscan {

struct LoadCall {
  Definition Load;
  /// Why it runs here.
  Clause Reason;
  /// Its place depends on an order or a linker that is not known.
  bool MayMove = false;
};

class LoadOrder {
public:
  explicit LoadOrder(const Graph &G);

  /// The program's own calls. If the linker is not known, in the unmerged order.
  ArrayRef<LoadCall> calls() const { return Calls; }

  /// How far the whole list can be trusted.
  Confidence confidence() const { return Conf; }

  struct Verdict {
    bool Before = false;
    catscan::Confidence Confidence;
  };
  /// Whether the +load of one part runs before that of another. Both must have one in `calls`.
  Verdict runsBefore(const LinkedImpl &A, const LinkedImpl &B) const;

private:
  const Graph &G;
  std::vector<LoadCall> Calls;
  Confidence Conf;
  llvm::DenseMap<const LinkedImpl *, size_t> Turns[Scenarios];
};

/// The +load that the runtime calls for a class or a category, or null.
const Method *loadOf(const Implementation &Impl);

} // namespace catscan
