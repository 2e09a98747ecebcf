#include "Inputs/Shell.h"
#include "Inputs/DependencyFile.h"
#include "Inputs/Tools.h"
#include "Testing.h"

namespace catscan {
namespace {
using testing::ElementsAre;

TEST(Shell, QuotesAndEscapes) {
  EXPECT_THAT(shellWords(R"(a\ b 'c\d "e"' "f\"g\h" '' -DN=(4) x#y # z)"),
              ElementsAre("a b", R"(c\d "e")", R"(f"g\h)", "", "-DN=(4)", "x#y"));
}

TEST(Shell, SplitsListsAndDropsRedirections) {
  StringRef Text = "(cd a && cc \\\n -c b.m) >log 2>&1; echo | tee x\nnext";
  std::vector<Words> Commands;
  for (ShellCommand &Part : takeShellLine(Text))
    Commands.push_back(Part.Argv);
  EXPECT_THAT(Commands, ElementsAre(Words{"cd", "a"}, Words{"cc", "-c", "b.m"}, Words{"echo"},
                                    Words{"tee", "x"}));
  EXPECT_EQ(Text, "next");
}

TEST(Shell, MarksWhatOnlyAShellCanComplete) {
  auto Unexpanded = [](StringRef Text) { return takeShellLine(Text).front().Unexpanded; };
  EXPECT_EQ(Unexpanded("cc $(xcrun --show-sdk-path) a"), "$(xcrun --show-sdk-path)");
  EXPECT_EQ(Unexpanded("cc `config --libs`"), "`config --libs`");
  EXPECT_EQ(Unexpanded("cc \"${X}\""), "${X}");
  EXPECT_EQ(Unexpanded("cc *.o"), "*.o");
  EXPECT_EQ(Unexpanded(R"(cc '$ORIGIN' "\$A" -DP=char* "*")"), "");
}

TEST(Tools, SeesThroughLaunchersPrefixesAndVersions) {
  const std::pair<const char *, Tool> Cases[] = {
      {"CC=x env -u A B=1 nice -n 5 ccache /usr/bin/x86_64-linux-gnu-gcc-12", Tool::Compiler},
      {"xcrun --sdk iphoneos clang++", Tool::Compiler},
      {"llvm-libtool-darwin-22", Tool::Libtool},
      {"llvm-ar-22", Tool::Ar},
      {"gcc-ar", Tool::Ar},
      {"ld64.lld-22", Tool::Linker},
      {"arm64-apple-darwin20.0.0-ld", Tool::Linker},
      {"cmake -E rm", Tool::Remove},
      {"clang-format", Tool::Other},
      {"llvm-ranlib", Tool::Other}};
  for (auto [Line, Expected] : Cases) {
    Words Argv = shellWords(Line);
    EXPECT_EQ(identifyTool(Argv), Expected) << Line;
    EXPECT_EQ(Argv.size(), 1U) << Line;
  }
}

TEST(Dependencies, ReadsTheFirstRule) {
  Scratch Dir;
  Path File = Dir.write("a.d", "a.o: a\\ b.m \\\n  /x/c$$\\#.h\n\nother.h:\n");
  EXPECT_THAT(llvm::cantFail(readDependencies(File, "/d")), ElementsAre("/d/a b.m", "/x/c$#.h"));
  EXPECT_THAT(errorOf(readDependencies(Dir.write("b.d", "junk"), "/d")), testing::HasSubstr("b.d"));
}

} // namespace
} // namespace catscan
