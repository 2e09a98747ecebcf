// The answer of `catscan graph`.
#pragma once

#include "Runtime/Graph.h"

namespace catscan {

/// Classes and categories in Graphviz's DOT. With `Focus`, only that class, its superclasses and
/// its subclasses; otherwise all that the program implements or extends, and their superclasses.
void printDot(const Graph &G, const ClassNode *Focus, llvm::raw_ostream &OS);

} // namespace catscan
