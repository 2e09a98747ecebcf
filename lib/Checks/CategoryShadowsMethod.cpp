#include "Checks/Registry.h"
#include "Support/Text.h"

namespace catscan {

std::vector<Finding> checkCategoryShadowsMethod(const Context &In) {
  std::vector<Finding> Findings;
  for (const Contest &C : In.Contests) {
    if (C.Kind != ContestKind::Shadow || C.Deliberate)
      continue;
    Name Class = C.Rivals.Class->name();
    std::string Own = spell(C.Selector.Side, Class, C.Selector.Selector);
    Finding &F = Findings.emplace_back(describeContest(In.Classes, C, Own));
    if (!C.WithUnseen)
      continue;
    if (!C.Promised) {
      F.Confidence.limit(
          Confidence::assuming(text("{0}, whose code cannot be seen, has a -dealloc", Class)));
    } else if (C.Promised->Kind == DeclarationKind::SystemList) {
      F.Confidence.limit(
          Confidence::assuming(text("catscan's list of system methods is right that {0} "
                                    "has this one",
                                    Class)));
    } else {
      F.Participants.push_back({Own, C.Promised->Where});
      F.Related.push_back({C.Promised->Where,
                           text("never runs: {0}'s headers declare it, and a category always beats "
                                "its class",
                                Class)});
    }
  }
  return Findings;
}

} // namespace catscan
