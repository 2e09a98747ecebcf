#include "Checks/Registry.h"
#include "Support/Text.h"

namespace catscan {

std::vector<Finding> checkCategoryShadowsMethod(const Context &In) {
  std::vector<Finding> Findings;
  for (const Contest &C : In.Contests) {
    if (C.Of != Contest::Kind::Shadow || C.Deliberate)
      continue;
    Name Class = C.Rivals.Class->name();
    std::string Own = spell(C.Selector.On, Class, C.Selector.Selector);
    Finding &F = Findings.emplace_back(describeContest(In.Classes, C, Own));
    if (!C.WithUnseen)
      continue;
    if (!C.Promised) {
      F.Sure.limit(
          Confidence::assuming(text("{0}, whose code cannot be seen, has a -dealloc", Class)));
    } else if (C.Promised->In == Declaration::Place::SystemIndex) {
      F.Sure.limit(Confidence::assuming(text("catscan's list of system methods is right that {0} "
                                             "has this one",
                                             Class)));
    } else {
      F.Parties.push_back({Own, C.Promised->Where});
      F.Related.push_back({C.Promised->Where,
                           text("never runs: {0}'s headers declare it, and a category always beats "
                                "its class",
                                Class)});
    }
  }
  return Findings;
}

} // namespace catscan
