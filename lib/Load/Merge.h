// Joins indexes with each other, and with what this run has read.
#pragma once

#include "Model/Project.h"

namespace catscan {

/// Adds a part to `Whole`. A step that both have is kept once, in its first place. Facts that were
/// read in this run replace indexed ones.
void mergePart(Project &Whole, Project Part);

} // namespace catscan
