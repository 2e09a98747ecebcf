// From the inputs on the command line to a project with all its facts.
#pragma once

#include "Console.h"

namespace catscan {

/// What cannot be read is listed in `Project::Failures`.
Project loadProject(const Options &O, Console &Log);

/// A report without findings: what was analysed, what failed, and the notes. If nothing was
/// analysed, that is a failure.
Report reportOn(const Project &Steps, const Options &O);

} // namespace catscan
