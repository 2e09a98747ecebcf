// The answers of `catscan load-order` and `catscan init-order`.
#pragma once

#include "Runtime/Graph.h"

namespace catscan {

void printLoadOrder(const Graph &G, bool Json, llvm::raw_ostream &OS);

void printInitOrder(const Graph &G, const ClassNode &Class, bool Json, llvm::raw_ostream &OS);

} // namespace catscan
