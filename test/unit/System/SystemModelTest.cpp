#include "System/SystemModel.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Listing listing(Platform On, StringRef Class, StringRef Method) {
  MethodSide Side = Method.front() == '+' ? MethodSide::Class : MethodSide::Instance;
  return SystemModel(On).lists(findSystemClass(Class).value(), Side, Method.drop_front());
}

TEST(SystemList, GivesAClassItsSuperclassAndFramework) {
  SystemClass Label = findSystemClass("UILabel").value();
  EXPECT_EQ(Label.Class, "UILabel");
  EXPECT_EQ(Label.Superclass, "UIView");
  EXPECT_EQ(Label.Framework, "UIKit");
  EXPECT_EQ(findSystemClass("NSObject").value().Superclass, "");
}

TEST(SystemList, MatchesWholeNamesOnly) {
  for (StringRef Class : {"", "AAA", "UILabe", "UILabelX", "uilabel", "zzz"})
    EXPECT_FALSE(findSystemClass(Class)) << Class.str();
}

TEST(SystemModel, KnowsEachPlatformsFrameworks) {
  auto PlatformsWith = [](StringRef Framework) {
    std::vector<Platform> Found;
    for (uint8_t On = 0; On <= static_cast<uint8_t>(Platform::Last); ++On)
      if (SystemModel(static_cast<Platform>(On)).hasFramework(Framework))
        Found.push_back(static_cast<Platform>(On));
    return Found;
  };
  using enum Platform;
  EXPECT_THAT(PlatformsWith("Foundation"),
              ElementsAre(IOS, MacOS, TvOS, WatchOS, VisionOS, MacCatalyst));
  EXPECT_THAT(PlatformsWith("UIKit"), ElementsAre(IOS, TvOS, WatchOS, VisionOS, MacCatalyst));
  EXPECT_THAT(PlatformsWith("WebKit"), ElementsAre(IOS, MacOS, VisionOS, MacCatalyst));
  EXPECT_THAT(PlatformsWith("AppKit"), ElementsAre(MacOS));
  EXPECT_THAT(PlatformsWith("Kit"), IsEmpty());
}

TEST(SystemModel, HasAClassOnlyWhereItsFrameworkIs) {
  EXPECT_TRUE(SystemModel(Platform::IOS).findClass("UIView"));
  EXPECT_FALSE(SystemModel(Platform::MacOS).findClass("UIView"));
  EXPECT_TRUE(SystemModel(Platform::WatchOS).findClass("NSObject"));
  EXPECT_FALSE(SystemModel(Platform::Linux).findClass("NSObject"));
}

TEST(SystemModel, ListsOnlyAClassesOwnMethodsOnTheirSide) {
  EXPECT_EQ(listing(Platform::IOS, "UIView", "-layoutSubviews"), Listing::Yes);
  EXPECT_EQ(listing(Platform::IOS, "UIView", "+layoutSubviews"), Listing::No);
  EXPECT_EQ(listing(Platform::IOS, "UIView", "-layout"), Listing::No);
  EXPECT_EQ(listing(Platform::IOS, "UILabel", "-layoutSubviews"), Listing::No);
}

TEST(SystemModel, MatchesASelectorByItsWordsAndItsNumberOfArguments) {
  EXPECT_EQ(listing(Platform::IOS, "NSArray", "+arrayWithObjects:count:"), Listing::Yes);
  EXPECT_EQ(listing(Platform::IOS, "NSArray", "+arrayWith:objectsCount:"), Listing::Yes);
  EXPECT_EQ(listing(Platform::IOS, "NSArray", "+arrayWithObjectsCount:"), Listing::No);
}

TEST(SystemModel, DoubtsAGetterThatMayHaveEitherName) {
  EXPECT_EQ(listing(Platform::IOS, "UIViewConfigurationState", "-disabled"), Listing::Perhaps);
  EXPECT_EQ(listing(Platform::IOS, "UIViewConfigurationState", "-isDisabled"), Listing::Perhaps);
}

TEST(SystemModel, DoubtsOtherPlatformsWhereUIKitMayHaveAddedTheMethod) {
  EXPECT_EQ(listing(Platform::MacOS, "NSString", "-hasPrefix:"), Listing::Perhaps);
  EXPECT_EQ(listing(Platform::MacCatalyst, "NSString", "-hasPrefix:"), Listing::Yes);
  EXPECT_EQ(listing(Platform::MacOS, "NSArray", "-lastObject"), Listing::Yes);
}

/// The classes that the list says declare an instance method, as this unit meets them.
std::vector<Name> declarers(const Unit &Facts, Name Class, Name Selector,
                            Listing Least = Listing::Yes) {
  std::vector<Name> Classes;
  for (const Declaration &D :
       UnitSystemView(Facts).declarations(Class, MethodSide::Instance, Selector, Least))
    Classes.push_back(D.Class);
  return Classes;
}

Unit unitSeeing(std::vector<ClassInfo> Classes) {
  return {.Platform = Platform::IOS, .Classes = std::move(Classes)};
}

TEST(UnitSystemView, MarksItsAnswersAsTheLists) {
  Unit Facts = unitSeeing({});
  EXPECT_THAT(
      UnitSystemView(Facts).declarations("NSArray", MethodSide::Class, "array", Listing::Yes),
      ElementsAre(
          Declaration{.Class = "NSArray", .Kind = DeclarationKind::SystemList, .System = true}));
}

TEST(UnitSystemView, ClimbsFromTheUnitsClassesIntoTheList) {
  Unit Facts = unitSeeing(
      {{.Class = "Badge", .Superclass = "UILabel"}, {.Class = "UILabel", .Opaque = true}});
  EXPECT_THAT(declarers(Facts, "Badge", "layoutSubviews"), ElementsAre("UIView"));
  EXPECT_THAT(declarers(Facts, "Badge", "attributedText"), ElementsAre("UILabel"));
  EXPECT_THAT(declarers(Facts, "Stranger", "layoutSubviews"), IsEmpty());
}

TEST(UnitSystemView, LeavesAClassToItsHeaderIfThatWasSeen) {
  Unit Facts = unitSeeing({{.Class = "UIView", .Superclass = "UIResponder", .System = true}});
  EXPECT_THAT(declarers(Facts, "UIView", "layoutSubviews"), IsEmpty());
  EXPECT_THAT(declarers(Facts, "UIView", "becomeFirstResponder"), ElementsAre("UIResponder"));
}

TEST(UnitSystemView, SaysNothingOfANamesakeThatTheUnitImplements) {
  Unit Facts = unitSeeing({});
  Facts.Implementations = {{.Class = "UIView", .IsCategory = true}};
  EXPECT_THAT(declarers(Facts, "UIView", "layoutSubviews"), ElementsAre("UIView"));
  Facts.Implementations = {{.Class = "UIView"}};
  EXPECT_THAT(declarers(Facts, "UIView", "layoutSubviews"), IsEmpty());
}

TEST(UnitSystemView, GivesDoubtfulAnswersOnlyOnRequest) {
  Unit Facts{.Platform = Platform::MacOS};
  EXPECT_THAT(declarers(Facts, "NSString", "hasPrefix:"), IsEmpty());
  EXPECT_THAT(declarers(Facts, "NSString", "hasPrefix:", Listing::Perhaps),
              ElementsAre("NSString"));
}

TEST(UnitSystemView, StopsAtACircleOfSuperclasses) {
  Unit Facts =
      unitSeeing({{.Class = "Hen", .Superclass = "Egg"}, {.Class = "Egg", .Superclass = "Hen"}});
  EXPECT_THAT(declarers(Facts, "Hen", "init"), IsEmpty());
}

} // namespace
} // namespace catscan
