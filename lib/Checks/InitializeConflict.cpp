#include "Checks/Registry.h"
#include "Support/Text.h"

namespace catscan {

std::vector<Finding> checkInitializeConflict(const Context &In) {
  std::vector<Finding> Findings;
  for (const Contest &C : In.Contests) {
    if (C.Kind != ContestKind::Initialize || C.Deliberate)
      continue;
    Name Class = C.Rivals.Class->name();
    Finding &F = Findings.emplace_back(
        describeContest(In.Classes, C, text("any +initialize that {0} has", Class)));
    if (C.WithUnseen && C.Rivals.Ranked.size() == 1)
      F.Confidence.limit(
          Confidence::assuming(text("{0}, whose code cannot be seen, has or inherits a "
                                    "+initialize, now or in a later release",
                                    Class)));
  }
  return Findings;
}

} // namespace catscan
