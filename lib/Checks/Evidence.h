// What several checks share in making their findings.
#pragma once

#include "Checks/Finding.h"
#include "Runtime/Calls.h"

namespace catscan {

/// One note for each call on the way from the first frame to this one. Of a long way, only the ends
/// are listed.
std::vector<Note> callsLeadingTo(const Frame &Last);

/// Where in the first frame the way to an action starts.
Location startOf(const Frame &Last, const Action &A);

/// A message as it was written, such as `[super load]`.
Clause describeSend(const Action &Send);

/// The variable of an action.
Clause describeVariable(const Action &Access);

/// The repair that was prepared for a place in a routine. None in a dependency, or in a routine
/// that may hold more than was read.
std::vector<Edit> fixesFor(const Routine &In, const Location &Where);

/// Whether a method is +load, +initialize or one of the compiler's, whose names nobody chooses.
bool isCalledByRuntime(const Method &M);

/// The categories of the program's own code: one copy of each, by class name.
std::vector<const LinkedImpl *> ownCategories(const Graph &G);

} // namespace catscan
