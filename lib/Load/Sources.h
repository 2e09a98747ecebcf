// Gets the facts of source files, from the cache or by parsing them.
#pragma once

#include "Console.h"

namespace catscan {

/// Fills `CompileStep::Facts` of each step. Returns the failures, in the steps' order.
std::vector<Failure> readSources(ArrayRef<CompileStep *> Steps, const Options &O, Console &Log);

/// Runs on the same build share a cache file, whichever of its sources they name.
Path projectKey(const Inputs &Given);

} // namespace catscan
