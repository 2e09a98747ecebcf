// The stages between a loaded project and the findings that are shown. Both sides of a change go
// through them.
#pragma once

#include "Findings/Report.h"
#include "Options.h"

namespace catscan {

/// Runs the checks. Nothing is suppressed or hidden yet.
Report analyse(Project Steps, const Options &O, Path Root);

/// Applies NOLINT comments and allowed conflicts. If the unused ones are asked for, returns a
/// finding for each.
std::vector<Finding> suppress(Report &R, const Options &O);

/// Sources and headers that were named beside a build narrow the report. Returns whether any were.
bool narrow(Report &R, const Options &O);

/// Hides what lies in the configuration's paths and, unless the report was narrowed, inside one
/// dependency.
void hideUnwanted(Report &R, const Options &O, bool Narrowed);

} // namespace catscan
