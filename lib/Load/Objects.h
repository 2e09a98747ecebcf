// After a build, reads objects in place of sources. An object is cheaper than a parse, covers
// Swift, and does not depend on catscan's Clang understanding the SDK.
#pragma once

#include "Load/Sources.h"

namespace catscan {

/// As `readSources`, but takes a step's facts from its object if that is current and none of the
/// needs covers the source. A source that cannot be parsed falls back on its current object. Steps
/// that catscan cannot parse at all, such as Swift's, get the facts of theirs.
std::vector<SourceFailure> readUnits(Project &Steps, ArrayRef<const CompileStep *> Sources,
                                     const LoadOptions &O, LoadObserver &Observer);

} // namespace catscan
