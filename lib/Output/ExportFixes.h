// Findings and their repairs, written down for clang-apply-replacements.
#pragma once

#include "Findings/Report.h"

namespace catscan {

/// Writes the YAML format of clang-tidy's `--export-fixes`.
Error exportFixes(const Report &R, Path File);

} // namespace catscan
