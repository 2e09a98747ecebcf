// The answers of `catscan load-order` and `catscan init-order`.
#pragma once

#include "Output/JsonFormat.h"
#include "Runtime/Graph.h"

namespace catscan {

void printLoadOrder(const Graph &G, const AnswerFormat &As, llvm::raw_ostream &OS);

void printInitOrder(const Graph &G, const ClassNode &Class, const AnswerFormat &As,
                    llvm::raw_ostream &OS);

} // namespace catscan
