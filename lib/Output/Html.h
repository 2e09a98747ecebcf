// One offline page with the findings, the contested classes and the +load timeline.
#pragma once

#include "Findings/Report.h"

namespace catscan {

void printHtml(const Report &R, llvm::raw_ostream &OS);

} // namespace catscan
