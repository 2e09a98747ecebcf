// What the first message to a class runs.
#pragma once

#include "Runtime/Lookup.h"

namespace catscan {

struct InitializeCall {
  /// The class that `self` is.
  const ClassNode *Receiver = nullptr;
  /// The +initialize that answers, and those that it replaces.
  Resolution Runs;
};

/// The program's own +initialize methods that the first message to a class runs, in the order in
/// which they start, if no superclass has been messaged before.
std::vector<InitializeCall> initOrder(const Graph &G, const ClassNode &Class);

} // namespace catscan
