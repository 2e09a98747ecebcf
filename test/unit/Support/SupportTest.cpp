#include "Support/Text.h"
#include "Testing.h"

namespace catscan {
namespace {

TEST(Text, ListsAndCounts) {
  EXPECT_EQ(prose({"a", "b", "c"}), "a, b and c");
  EXPECT_EQ(prose({"a", "b", "c", "d"}, "or", 2), "a, b or 2 more");
  EXPECT_EQ(counted(2, "category") + counted(0, "class") + counted(1, "file"),
            "2 categories0 classes1 file");
}

TEST(Text, SuggestsOnlyNearWords) {
  EXPECT_EQ(didYouMean("Persn", {"Dog", "Person"}), "; did you mean 'Person'?");
  EXPECT_EQ(didYouMean("Zebra", {"Dog", "Person"}), "");
}

TEST(Text, EscapesControlCharacters) { EXPECT_EQ(printable("é\n\x1b[0m"), "é\\x0a\\x1b[0m"); }

TEST(Text, EscapesWhatReordersTextOrCommandsARunner) {
  EXPECT_EQ(printable("\u009b2J\u202e\xff"), "\\u009b2J\\u202e\ufffd");
  EXPECT_EQ(printable(" ::error::a"), " \\x3a:error::a");
  EXPECT_EQ(printable("a ##[group] ##vso[x] -[A b::]"), "a \\x23#[group] \\x23#vso[x] -[A b::]");
}

TEST(Files, TextLosesItsMarkAndCarriageReturns) {
  Scratch Dir;
  EXPECT_EQ(llvm::cantFail(readText(Dir.write("a", "\xEF\xBB\xBFx\r\ny\rz"))), "x\ny\nz");
  EXPECT_THAT(errorOf(readText(Dir.write("b", "\xFF\xFEx"))), testing::HasSubstr("UTF-16"));
  EXPECT_THAT(errorOf(readText(Dir.path())), testing::HasSubstr("not a regular file"));
}

TEST(Files, UnderMeansWholeComponents) {
  EXPECT_TRUE(isUnder("/a/b/c", "/a/b/"));
  EXPECT_FALSE(isUnder("/a/bc", "/a/b"));
}

} // namespace
} // namespace catscan
