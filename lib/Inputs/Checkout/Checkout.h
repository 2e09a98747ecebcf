// Reads a checkout that has not been built: an Xcode project or workspace, a Swift package, or any
// other folder. It runs nothing and writes nothing. docs/checkouts.md gives the rules.
#pragma once

#include "Inputs/Inputs.h"
#include "Model/HeaderTable.h"

namespace catscan {

/// Adds the steps that a build of `Input` would take. `Input` is an `.xcodeproj`, an `.xcworkspace`
/// or a folder. What cannot be read goes to `Diagnostics::Failures`, and choices to
/// `Diagnostics::Notes`. Inputs that are read with one `BuildPlan::Headers` can include each
/// other's.
void readCheckout(Path Input, const Variant &Wanted, PlannedBuild &Out);

} // namespace catscan
