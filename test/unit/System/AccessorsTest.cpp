#include "System/Accessors.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A subclass of UIView, from a parse that did not see UIKit.
class Accessors : public testing::Test {
protected:
  Implementation &badge() { return Facts.Implementations.front(); }

  /// Declares a property, and synthesises its accessors as Clang does when it sees no superclass.
  void declare(Name Getter, Name Setter) {
    Location Where{"/Badge.h", static_cast<uint32_t>(badge().Properties.size() + 1), 1};
    badge().Properties.push_back(
        {.Identifier = Getter, .Getter = Getter, .Setter = Setter, .Where = Where});
    for (Name Selector : {Getter, Setter})
      badge().Methods.push_back({.Selector = Selector, .Where = Where, .Synthesised = true});
  }

  std::vector<Name> completed() {
    completeAccessors(Facts);
    std::vector<Name> Selectors;
    for (const Method &M : badge().Methods)
      Selectors.push_back(M.Selector);
    return Selectors;
  }

  Unit Facts{
      .Platform = Platform::IOS,
      .Classes = {{.Class = "Badge", .Superclass = "UIView"}, {.Class = "UIView", .Opaque = true}},
      .Implementations = {{.Class = "Badge"}}};
};

TEST_F(Accessors, GoWhereTheSuperclassHasTheProperty) {
  declare("alpha", "setAlpha:");
  declare("rank", "setRank:");
  EXPECT_THAT(completed(), ElementsAre("rank", "setRank:"));
}

TEST_F(Accessors, StayIfTheyAreWritten) {
  declare("alpha", "setAlpha:");
  badge().Methods.back().Synthesised = false;
  EXPECT_THAT(completed(), ElementsAre("setAlpha:"));
}

TEST_F(Accessors, StayIfASynthesizeAsksForThem) {
  declare("alpha", "setAlpha:");
  for (Method &M : badge().Methods)
    M.Where = {"/Badge.m", 3, 13};
  EXPECT_THAT(completed(), ElementsAre("alpha", "setAlpha:"));
}

TEST_F(Accessors, StayIfTheHeadersWereSeen) {
  declare("alpha", "setAlpha:");
  Facts.Classes.back().Opaque = false;
  EXPECT_THAT(completed(), ElementsAre("alpha", "setAlpha:"));
}

TEST_F(Accessors, StayInABinary) {
  declare("alpha", "setAlpha:");
  Facts.Origin = UnitOrigin::Binary;
  EXPECT_THAT(completed(), ElementsAre("alpha", "setAlpha:"));
}

TEST_F(Accessors, OfAnUndeclaredPropertyAreNamedAsTheSuperclassNamesThem) {
  Location Where{"/Badge.m", 3, 13};
  badge().UndeclaredProperties = {{"hidden", Where}};
  completeAccessors(Facts);
  EXPECT_THAT(badge().Methods,
              ElementsAre(Method{.Selector = "isHidden", .Where = Where, .Synthesised = true},
                          Method{.Selector = "setHidden:", .Where = Where, .Synthesised = true}));
  EXPECT_FALSE(Facts.isPartial());
}

TEST_F(Accessors, OfAReadOnlyPropertyHaveNoSetter) {
  badge().UndeclaredProperties = {{"superview"}};
  EXPECT_THAT(completed(), ElementsAre("superview"));
}

TEST_F(Accessors, AreNotAddedBesideWrittenOnes) {
  badge().Methods = {{.Selector = "setTag:"}};
  badge().UndeclaredProperties = {{"tag"}};
  EXPECT_THAT(completed(), ElementsAre("setTag:", "tag"));
}

TEST_F(Accessors, ThatNoSuperclassHasMakeTheUnitPartial) {
  badge().UndeclaredProperties = {{"rank"}};
  EXPECT_THAT(completed(), IsEmpty());
  EXPECT_TRUE(Facts.isPartial());
}

TEST_F(Accessors, AreCompletedOnce) {
  declare("alpha", "setAlpha:");
  badge().UndeclaredProperties = {{"tag"}};
  completeAccessors(Facts);
  EXPECT_THAT(badge().UndeclaredProperties, IsEmpty());
  Unit Once = Facts;
  completeAccessors(Facts);
  EXPECT_EQ(Facts, Once);
}

} // namespace
} // namespace catscan
