// Holds the fast parser to the plain one, for tests and benchmarks.
#pragma once

#include "Extract/Parser.h"

namespace catscan {

/// An error names the first fact that differs, or a file that only the plain parse depends on.
Error compareParses(const Extraction &Fast, Expected<Extraction> Plain, bool Modules);

} // namespace catscan
