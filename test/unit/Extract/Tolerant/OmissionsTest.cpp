#include "Parsing.h"

namespace catscan {
namespace {

/// Each omission as `line:kind:word:class`, with `*` for any class.
std::string omissionsOf(StringRef Code, const Snippet &With = {}) {
  constexpr StringRef Kinds[] = {"unparsed", "macro", "condition", "property", "excluded"};
  std::vector<std::string> Words;
  for (const Omission &O : With.parse(Code).Omissions)
    Words.push_back(std::to_string(O.Where.Line) + ":" + Kinds[static_cast<int>(O.Kind)].str() +
                    ":" + O.Word.string() + ":" + O.Class.value_or("*").string());
  return llvm::join(Words, " ");
}

TEST(NoSdkOmissions, NameTheMacroAndTheClass) {
  EXPECT_EQ(omissionsOf(inCategory("EXPORT(a)\nEXPORT(b)\n- (void)c NO_BODY")),
            "2:macro:EXPORT:UIView 4:macro:NO_BODY:UIView");
  EXPECT_EQ(omissionsOf("\nMAKE_CLASS(Dog)\n"), "2:macro:MAKE_CLASS:*");
  EXPECT_EQ(omissionsOf("@implementation NAME_OF(Dog, 1)\n@end"), "1:macro:NAME_OF:*");
  EXPECT_EQ(omissionsOf("@compatibility_alias View UIView;\n" + inCategory("EXPORT(a)", "View")),
            "3:macro:EXPORT:UIView");
}

TEST(NoSdkOmissions, PointAtTextThatWasNotParsed) {
  EXPECT_EQ(omissionsOf(inCategory("- (void)a { {")), "2:unparsed::UIView");
  EXPECT_EQ(omissionsOf("\n#if 0\n"), "2:unparsed::*");
}

TEST(NoSdkOmissions, FollowEveryBranchOfAConditional) {
  auto Of = [](StringRef Members) {
    return omissionsOf("#import <Kit/Kit.h>\n" + inCategory(Members));
  };
  EXPECT_EQ(Of("#if KIT_LEVEL < 2\n#else\n- (void)a {}\n#endif"), "3:condition:KIT_LEVEL:UIView");
  EXPECT_EQ(Of("#if 0\n#elif KIT_LEVEL\n- (void)a {}\n#endif"), "4:condition:KIT_LEVEL:UIView");
  EXPECT_EQ(Of("#if KIT_LEVEL\nEXPORT_METHOD(a)\n#else\n#endif"), "3:condition:KIT_LEVEL:UIView");
  EXPECT_EQ(Of("#ifdef KIT_LEVEL\n- (void)a {}\n#endif"), "3:condition:KIT_LEVEL:UIView");
  EXPECT_EQ(Of("#if 1\n#elif KIT_LEVEL\n- (void)a {}\n#endif"), "");
  EXPECT_EQ(Of("#if KIT_LEVEL\n#endif\n#if 0\n- (void)a {}\n#endif"), "");
}

TEST(NoSdkOmissions, FollowSwitchesThatAHeaderSets) {
  Snippet With{.Headers = {{"Setup.h", R"(#ifndef KIT_SETUP_H
#define KIT_SETUP_H
#import <Kit/Kit.h>
#if KIT_LEVEL > 1
#define WITH_A 1
#define WITH_B
#else
#define WITH_A 0
#endif
#define WITH_C (KIT_LEVEL > 2)
#define WITH_D 0
#endif
)"}}};
  auto Under = [&](const std::string &Test) {
    return omissionsOf(
        "#import \"Setup.h\"\n#if " + Test + "\n" + inCategory("- (void)a {}") + "#endif\n", With);
  };
  for (const char *Test : {"WITH_A", "defined(WITH_B)", "WITH_C"})
    EXPECT_EQ(Under(Test), "2:condition:KIT_LEVEL:UIView") << Test;
  EXPECT_EQ(Under("WITH_D"), "");
}

TEST(NoSdkOmissions, IncludeWhatMayGuardAnInitialize) {
  auto Of = [](const std::string &Statements) {
    return omissionsOf("#import <Kit/Kit.h>\n" +
                       inCategory("+ (void)initialize {\n" + Statements + "\n[self run];\n}"));
  };
  for (const char *Guard : {"ONLY_ONCE;", "ONLY_ONCE", "ONLY_ONCE();", "@ONLY_ONCE(self)",
                            "if (!ONLY_ONCE(self)) return;", "if (ONLY_ONCE) return;",
                            "if (self) ONLY_ONCE;", "ONLY_ONCE { run(); }"})
    EXPECT_EQ(Of(Guard), "4:macro:ONLY_ONCE:UIView") << Guard;
  EXPECT_EQ(Of("onlyOnce;"), "4:macro:onlyOnce:UIView");
  EXPECT_EQ(Of("#if KIT_LEVEL\nreturn;\n#endif"), "4:condition:KIT_LEVEL:UIView");
  EXPECT_EQ(Of("@weakify(self) int x = ({ run(); _count; }); run(x, KIT_LEVEL);"), "");
}

TEST(NoSdkConditionals, SeeThatTheCommandEnablesModules) {
  EXPECT_EQ(
      methodsOf("#if __has_feature(modules) && __has_feature(objc_modules)\n@import UIKit;\n" +
                inCategory("- (void)a {}") + "#endif\n"),
      "-a");
}

TEST(NoSdkMethods, SurviveATypeThatIsSpeltWithAndWithoutAStar) {
  EXPECT_EQ(methodsOf("@interface UIView (Test)\n- (Mode *)a;\n- (void)b:(Mode *)m;\n@end\n" +
                      inCategory("- (Mode)a { return 0; }\n- (void)b:(Mode)m {}")),
            "-a -b:");
}

} // namespace
} // namespace catscan
