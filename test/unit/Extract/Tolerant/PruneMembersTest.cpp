// Declarations that a file does not need are left out for speed. These are the ones that it needs.
#include "Parsing.h"
#include "Store/Encoding.h"

namespace catscan {
namespace {

/// The stored facts of `Code`, as the body of a method that has a `Dog *dog` with `Members`.
/// `Whole` adds an empty category on Dog, so that all its members are kept.
std::string factsWith(StringRef Members, StringRef Code, bool Whole = false) {
  std::string Source = ("@interface Dog : NSObject\n" + Members + "\n@end\n" +
                        inCategory(("- (void)walk:(Dog *)dog { " + Code + " }").str()) +
                        (Whole ? inCategory("", "Dog") : ""))
                           .str();
  return encode("body", methodNamed(Snippet().parse(Source), "walk:").Code);
}

TEST(NoSdkUnused, KeepsWhatDotSyntaxReaches) {
  struct Case {
    StringRef Members;
    StringRef Code;
  };
  for (auto [Members, Code] : {
           Case{"@property int age;", "dog.age"},
           Case{"@property int age, legs;", "dog.age"},
           Case{"@property (getter=isOld) int old;", "dog.isOld"},
           Case{"@property int (^count)(void);", "dog.count()"},
           Case{"- (int)age;", "dog.age"},
           Case{"- (void)setAge:(int)a;", "(dog.age = 1)"},
           Case{"- (void)setSettings:(int)a;", "(dog.settings = 1)"},
           Case{"- (Dog *)objectAtIndexedSubscript:(int)i;", "[dog[0] age]"},
       }) {
    SCOPED_TRACE(Members.str());
    std::string Use = ("if (" + Code + ") [self run];").str();
    EXPECT_EQ(factsWith(Members, Use), factsWith(Members, Use, /*Whole=*/true));
    EXPECT_NE(factsWith(Members, Use), factsWith("", Use));
  }
}

TEST(NoSdkUnused, KeepsTheFirstUseOfAType) {
  Unit Facts = Snippet().parse("@interface Dog : NSObject - (void)chew:(Bone *)bone; @end\n" +
                               inCategory("- (void)a { [Bone new]; } - (void)b:(Bone *)bone {}"));
  EXPECT_EQ(methodNamed(Facts, "b:").Types.Encoding, "");
}

TEST(NoSdkUnused, KeepsThePropertiesOfAnImplementedClass) {
  EXPECT_EQ(methodsOf("@interface Cat : NSObject @property int lives; - (void)purr; @end\n"
                      "@interface Dog : NSObject @property(readonly) int age; @end\n"
                      "@implementation Dog @end"),
            "-age");
  Unit Facts = Snippet().parse("@compatibility_alias View UIView;\n"
                               "@interface UIView (Test) @property int age; @end\n" +
                               inCategory("", "View"));
  EXPECT_EQ(Facts.Implementations.at(0).Properties.at(0).Identifier, "age");
}

TEST(NoSdkUnused, KeepsTrackOfSynthesizedProperties) {
  StringRef Unused = "@protocol Pet - (void)sit; @property(readonly) int age; - (void)beg; @end\n"
                     "@interface Dog : NSObject <Pet> @end\n";
  EXPECT_EQ(methodsOf((Unused + "@implementation Dog @synthesize age; @end").str()), "-age");
  EXPECT_EQ(methodsOf((Unused + "@implementation Dog @synthesize lost; @end").str()), "...");
}

TEST(NoSdkMethodPool, AnswersForAnEarlierDeclaration) {
  Unit Facts = Snippet().parse("@interface Dog : NSObject - (short)age; @end\n"
                               "extern id any; typedef __typeof__([any age]) Age;\n" +
                               inCategory("- (void)take:(Age)age {}"));
  EXPECT_EQ(methodNamed(Facts, "take:").Types.Encoding, "v@:s");
}

} // namespace
} // namespace catscan
