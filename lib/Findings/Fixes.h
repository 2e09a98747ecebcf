// Applies findings' repairs to source files.
#pragma once

#include "Findings/Report.h"

namespace catscan {

/// Stored facts may come from anyone, so only the edits that this process has `Parsed` are offered.
/// None is for a file with hard links, or for a link to a dependency. Returns the number dropped.
size_t keepFixesFrom(std::vector<Finding> &Findings, ArrayRef<Edit> Parsed);

/// The same for a report whose sources were all parsed or indexed. Files that do not stay in the
/// checkout lose their fixes too.
void keepTrustedFixes(Report &R);

/// Edits each file in one step, and adds a note of how many findings were repaired. A file that
/// cannot be written, or that has changed since it was read, becomes a failure and is left alone.
void applyFixes(Report &R);

} // namespace catscan
