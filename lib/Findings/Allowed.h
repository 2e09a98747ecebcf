// The conflicts that a team has chosen to live with.
#pragma once

#include "Checks/Finding.h"
#include "Model/Project.h"

namespace catscan {

/// An entry of the configuration's `allow` list.
struct AllowedConflict {
  /// Globs; see `matchesGlobs`.
  std::string Checks = "*";
  std::string Subject;
  /// Spelt in full, or as `Person(Eat)`. May be empty for a finding that has only one.
  std::vector<std::string> Participants;
  /// If not empty, no other participant may be known to win.
  std::string Winner;
  Location Where;
};

/// Removes the findings that are allowed. One with a participant or a winner that its entry does
/// not have stays, with a note. Returns the entries that met no finding.
std::vector<const AllowedConflict *> applyAllowed(std::vector<Finding> &Findings,
                                                  ArrayRef<AllowedConflict> Allowed);

} // namespace catscan
