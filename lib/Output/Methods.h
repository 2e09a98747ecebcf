// The answer of `catscan methods`.
#pragma once

#include "Model/Project.h"
#include "Output/JsonFormat.h"

namespace catscan {

/// Every entry of every method list, in the order of the inputs, whether or not it is linked.
void printMethods(const Project &Steps, const AnswerFormat &As, llvm::raw_ostream &OS);

} // namespace catscan
