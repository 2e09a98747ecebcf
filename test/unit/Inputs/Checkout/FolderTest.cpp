#include "Inputs/Checkout/Checkouts.h"
#include "Model/HeaderTable.h"

namespace catscan {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class PlainFolder : public CheckoutTest {};

TEST_F(PlainFolder, IsUnorderedIosCode) {
  touch({"a.m", "Kit/b.mm", "Kit/c.swift", "Kit/d.c", ".git/e.m", "X.xctemplate/f.m",
         "Kit/K.xcodeproj/project.pbxproj"});
  read();
  EXPECT_THAT(sources(), ElementsAre("a.m", "Kit/b.mm", "Kit/c.swift"));
  EXPECT_EQ(command("a.m"),
            "clang -x objective-c -target arm64-apple-ios15.0 -fobjc-arc -fmodules -c a.m");
  EXPECT_EQ(compileOf("a.m").Listed, OrderEvidence::Unordered);
  EXPECT_TRUE(compileOf("a.m").WithoutSdk);
  EXPECT_EQ(compileOf("Kit/c.swift").Lang, Language::Swift);
  EXPECT_THAT(notes(), HasSubstr("no SDK"));
  EXPECT_THAT(notes(), HasSubstr("to follow the targets of Kit/K.xcodeproj"));
}

TEST_F(PlainFolder, UsesAnSdkAndItsPlatform) {
  touch({"src/a.m", "AppleTVSimulator.sdk/SDKSettings.json"});
  Wanted.Sdk = Dir.path("AppleTVSimulator.sdk");
  read("src");
  EXPECT_THAT(command("src/a.m"), HasSubstr("tvos15.0-simulator -isysroot AppleTVSimulator.sdk"));
  EXPECT_FALSE(compileOf("src/a.m").WithoutSdk);
  EXPECT_THAT(notes(), Not(HasSubstr("no SDK")));
}

TEST_F(PlainFolder, RefusesBadOptions) {
  Wanted = {.Sdk = Dir.path("gone.sdk")};
  read();
  EXPECT_THAT(failures(), HasSubstr("the SDK gone.sdk is not a folder"));
}

TEST_F(PlainFolder, ChoosesOnePlatform) {
  touch({"ios/a.m", "macos/b.m", "Kit-tvOS/c.m", "V.ios.m", "V.macos.m", "BarIOS.m", "BarMac.m",
         "x/NSData+Mac.m", "x/HMAC/d.m", "x/Windows/e.m", "x/iOS+macOS/f.m", "y/ios/g.m"});
  read();
  EXPECT_THAT(sources(),
              UnorderedElementsAre("ios/a.m", "V.ios.m", "BarIOS.m", "x/NSData+Mac.m", "x/HMAC/d.m",
                                   "x/Windows/e.m", "x/iOS+macOS/f.m", "y/ios/g.m"));
  EXPECT_THAT(notes(), HasSubstr("left out code for other platforms: "));
  Wanted.Platform = Platform::MacOS;
  read();
  EXPECT_THAT(sources(),
              UnorderedElementsAre("macos/b.m", "V.macos.m", "BarMac.m", "x/NSData+Mac.m",
                                   "x/HMAC/d.m", "x/Windows/e.m", "x/iOS+macOS/f.m", "y/ios/g.m"));
}

TEST_F(PlainFolder, LeavesOutTestsAndExamplesUnlessThatIsAll) {
  touch({"Kit/a.m", "Kit/ATests.m", "More/KitTests/b.m", "More/example/c.m", "Contests/d.m",
         "node_modules/push-demo/e.m"});
  read();
  EXPECT_THAT(sources(), ElementsAre("Contests/d.m", "Kit/a.m", "node_modules/push-demo/e.m"));
  read("More");
  EXPECT_THAT(sources(), ElementsAre("More/KitTests/b.m", "More/example/c.m"));
}

TEST_F(PlainFolder, KeepsOneOfSeveralApps) {
  touch({"A/main.m", "A/a.m", "B/Supporting Files/main.m", "B/b.m", "Shared/c.m"});
  read();
  EXPECT_THAT(sources(), ElementsAre("A/a.m", "A/main.m", "Shared/c.m"));
}

TEST_F(PlainFolder, TellsCopiesFromNamesakes) {
  Dir.write("A/Net.m", "@implementation Net\n@end");
  Dir.write("B/Vendor/Net.m", "// older\n@implementation Net\n@end");
  Dir.write("A/Util.m", "@implementation AUtil\n@end");
  Dir.write("B/Util.m", "@implementation BUtil\n@end");
  Dir.write("A/V+Frame.m", "@implementation V (Frame)\n- (void)a {}\n@end");
  Dir.write("B/V+Frame.m", "@implementation V (Frame)\n- (void)b {}\n@end");
  Dir.write("C/V+Frame.m", "@implementation V(Frame)\r\n- (void)b {}\r\n@end\r\n");
  Dir.write("D/A-1.2/src/V+Frame.m", "@implementation V (Frame)\n- (void)old {}\n@end");
  touch({"node_modules/@s/p/a.m", "node_modules/q/node_modules/@s/p/b.m"});
  read();
  EXPECT_THAT(sources(), UnorderedElementsAre("A/Net.m", "A/Util.m", "B/Util.m", "A/V+Frame.m",
                                              "B/V+Frame.m", "node_modules/@s/p/a.m"));
}

TEST_F(PlainFolder, FollowsLinksOnce) {
  touch({"root/real/a.m", "outside/b.m", "neighbour/c.m"});
  for (auto [To, From] : {std::pair("real", "root/again"), std::pair("..", "root/real/loop"),
                          std::pair("../outside", "root/out"), std::pair("..", "root/up"),
                          std::pair("self", "root/self"), std::pair("real/a.m", "root/alias.m")})
    ASSERT_FALSE(llvm::sys::fs::create_link(To, Dir.path(From).str()));
  read("root");
  EXPECT_THAT(sources(), ElementsAre("root/real/a.m", "root/out/b.m"));
  EXPECT_EQ(failures(), "");
}

TEST_F(PlainFolder, NamesOneBuildOfEachAppleBinary) {
  touch({"Kit/k.m", "k.o", "Pay/Wrapper.m", "a-simulator/libAds.a", "b/libAds.a",
         "Pay.framework/Headers/Pay.h", "Pay.framework/x.m"});
  Dir.write("libElf.a",
            "!<arch>\na.o/            0           0     0     644     4         `\n\177ELF");
  Dir.write("build/libKit.a", "k.o");
  Dir.write("Prebuilt/Kit.framework/Kit", std::string("_OBJC_CLASS_$_k") + '\0');
  Dir.write("Pay.framework/Pay", "_OBJC_CLASS_$_WrapperBase");
  Dir.write("elf.o", "\177ELF");
  read();
  EXPECT_THAT(Result.Plan.NamedBinaries,
              ElementsAre(Dir.path("Pay.framework"), Dir.path("b/libAds.a")));
  EXPECT_THAT(sources(), ElementsAre("Kit/k.m", "Pay/Wrapper.m"));
}

TEST_F(PlainFolder, GivesEachLibraryItsPrefixHeader) {
  touch({"A/Support/A.pch", "A/src/a.m", "B/b.m"});
  read();
  EXPECT_THAT(command("A/src/a.m"), HasSubstr("-include A/Support/A.pch"));
  EXPECT_THAT(command("B/b.m"), Not(HasSubstr("-include")));
}

TEST_F(PlainFolder, SharesHeadersBetweenInputs) {
  touch({"A/a.m", "B/b.m", "B/Deep/B.h"});
  read("A");
  readCheckout(Dir.path("B"), Wanted, Result);
  EXPECT_EQ(Result.Plan.Headers->find("Pod/B.h", true, {}), Dir.path("B/Deep/B.h"));
}

} // namespace
} // namespace catscan
