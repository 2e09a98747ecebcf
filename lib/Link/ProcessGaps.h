#pragma once

#include "Link/Program.h"

namespace catscan {

/// Gives each process the gaps in its own files, and those that belong to no file of any process.
void assignGaps(const Project &Steps, Programs &Linked);

} // namespace catscan
