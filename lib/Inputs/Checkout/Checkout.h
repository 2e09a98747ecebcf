// Reads a checkout that has not been built: an Xcode project or workspace, a Swift package, or any
// other folder. It runs nothing and writes nothing. docs/checkouts.md gives the rules.
#pragma once

#include "Inputs/Inputs.h"
#include "Model/HeaderTable.h"

namespace catscan {

/// Adds the steps that a build of `Input` would take. `Input` is an `.xcodeproj`, an `.xcworkspace`
/// or a folder. What cannot be read goes to `Project::Failures`, and choices to `Project::Notes`.
/// Inputs that are read with one table of `Headers` can include each other's.
void readCheckout(Path Input, const Variant &Wanted, Project &Out,
                  std::shared_ptr<HeaderTable> Headers = std::make_shared<HeaderTable>());

} // namespace catscan
