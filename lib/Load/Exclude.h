// Leaves paths out of the analysis. Their code counts as unread, not as absent, so that no finding
// comes of leaving it out.
#pragma once

#include "Model/Project.h"
#include "Support/PathPatterns.h"

namespace catscan {

/// Before the facts are read: marks the excluded sources.
void skipExcluded(BuildPlan &Plan, const PathPatterns &Excluded);

/// Afterwards: drops what indexes, objects and binaries said of excluded files, and their failures.
void dropExcluded(Project &Steps, const PathPatterns &Excluded);

} // namespace catscan
