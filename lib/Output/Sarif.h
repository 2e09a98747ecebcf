// Findings as SARIF 2.1.0, within the rules of GitHub's code scanning.
#pragma once

#include "Findings/Report.h"

namespace catscan {

void printSarif(const Report &R, llvm::raw_ostream &OS);

} // namespace catscan
