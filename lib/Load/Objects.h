// After a build, reads objects in place of sources. An object is cheaper than a parse, covers
// Swift, and does not depend on catscan's Clang understanding the SDK.
#pragma once

#include "Console.h"

namespace catscan {

/// As `readSources`, but takes a step's facts from its object if that is current and no finding
/// could need the source. A source that cannot be parsed falls back on its current object. Steps
/// that catscan cannot parse at all, such as Swift's, get the facts of theirs.
std::vector<Failure> readUnits(Project &Steps, ArrayRef<CompileStep *> Sources, const Options &O,
                               Console &Log);

} // namespace catscan
