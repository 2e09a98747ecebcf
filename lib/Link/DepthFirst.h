// A depth-first walk that keeps its own stack, because the input decides how deep it goes.
#pragma once

#include "llvm/ADT/STLExtras.h"

#include <vector>

namespace catscan {

/// `Enter(Node, Children)` returns false to pass over a node. Otherwise the children that it added
/// are walked in order, and then `Leave(Node)` is called. `Enter` may change the node.
template <typename Node> void walkDepthFirst(Node Root, auto Enter, auto Leave) {
  std::vector<std::pair<Node, bool>> Stack = {{Root, false}};
  std::vector<Node> Children;
  while (!Stack.empty()) {
    auto [Top, Entered] = Stack.back();
    Stack.pop_back();
    Children.clear();
    if (Entered) {
      Leave(Top);
    } else if (Enter(Top, Children)) {
      Stack.emplace_back(Top, true);
      for (const Node &Child : llvm::reverse(Children))
        Stack.emplace_back(Child, false);
    }
  }
}

} // namespace catscan
