// The outcome of a check, as every output format gets it.
#pragma once

#include "Build/Project.h"
#include "Checks/Finding.h"

namespace catscan {

struct Report {
  std::vector<Finding> Findings;
  /// The sources and binaries that were read.
  size_t Analysed = 0;
  std::vector<Failure> Failed;
  /// Lines for the summary: what was chosen, left unread or hidden.
  std::vector<std::string> Notes;
};

/// "2 findings in 14 files", and what makes the run incomplete.
std::string summarise(const Report &R);

/// Keeps the findings that have a party in one of these files.
void narrowTo(Report &R, ArrayRef<Path> Files);

/// Hides, and counts, the findings that lie wholly inside one dependency. If the whole project lies
/// inside that dependency, it is the user's code.
void hideDependencies(Report &R, const Project &Steps);

} // namespace catscan
