// The last step before linking: what only the whole project, or this machine, can say of its facts.
// None of it is stored, apart from packages.
#pragma once

#include "Model/Project.h"

namespace catscan {

/// A second call, after facts have been added or replaced, completes only those.
void resolveFacts(Project &Loaded);

} // namespace catscan
