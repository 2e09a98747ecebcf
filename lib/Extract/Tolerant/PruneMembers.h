// A prefix header may declare thousands of methods and properties, of which a file uses a few.
// Clang takes far longer to parse the rest than it takes to find them among the tokens.
#pragma once

#include "Extract/Tolerant/TokenRepair.h"

namespace catscan {

/// Takes out the declarations of methods and properties that cannot change the file's facts: those
/// that nothing else names, in protocols and in classes for which the file implements nothing.
void pruneMembers(RepairedTokens &File);

} // namespace catscan
