#include "Runtime/Initialize.h"

namespace catscan {

std::vector<InitializeCall> initOrder(const Graph &G, const ClassNode &Class) {
  // objc4, initializeNonMetaClass: superclasses first, each by an ordinary message.
  std::vector<InitializeCall> Calls;
  for (const ClassNode *Receiver = &Class; Receiver; Receiver = Receiver->Super) {
    Resolution Runs = lookUp(G, *Receiver, {Side::Class, "initialize"});
    if (!Runs.Ranked.empty() && !Runs.Ranked.front().isSystem())
      Calls.push_back({Receiver, std::move(Runs)});
  }
  std::ranges::reverse(Calls);
  return Calls;
}

} // namespace catscan
