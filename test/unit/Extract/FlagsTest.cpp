#include "Extract/Clang/Flags.h"
#include "Testing.h"

#include "clang/Options/Options.h"

namespace catscan {
namespace {

using testing::ElementsAre;

std::vector<std::string> flagsOf(std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(), "clang");
  return parseFlags({.Arguments = std::move(Arguments)});
}

TEST(ParseFlags, TheFirstArchitectureBringsItsOwnFlags) {
  EXPECT_THAT(flagsOf({"-Xarch_x86_64", "-DINTEL", "-arch", "arm64", "-arch", "x86_64",
                       "-Xarch_arm64", "-Wp,-DARM"}),
              ElementsAre("-arch", "arm64", "-D", "ARM"));
}

TEST(ParseFlags, EndlessWrappingIsDropped) {
  std::string Wrapped;
  for (int I = 0; I < 100000; ++I)
    Wrapped += "-Xclang=";
  EXPECT_THAT(flagsOf({Wrapped + "-DDEEP", "-Xclang=-DNEAR"}), ElementsAre("-D", "NEAR"));
}

/// Of all of Clang's options, none that is kept may be known to name a program or an output.
TEST(ParseFlags, NoOptionThatLoadsOrWritesIsKept) {
  const llvm::opt::OptTable &Table = clang::getDriverOptTable();
  unsigned Kept = 0;
  for (unsigned Id = clang::options::OPT_UNKNOWN + 1; Id < clang::options::LastOption; ++Id) {
    std::string Option = Table.getOptionPrefixedName(Id).str();
    std::vector<std::string> Flags = flagsOf({Option, "value"});
    llvm::append_range(Flags, flagsOf({"-Xclang", Option + "value"}));
    Kept += !Flags.empty();
    for (const std::string &Flag : Flags)
      EXPECT_THAT(Flag, testing::Not(testing::ContainsRegex(
                            "^-(B|M|o$|X|-?config|load|mllvm|save-|gen-|ccc-|dependency-)|plugin|"
                            "-tool=|output|dump|report|-dir$")))
          << Option;
  }
  EXPECT_GT(Kept, 500U);
}

} // namespace
} // namespace catscan
