#include "Model/Suppression.h"
#include "Support/Text.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::ElementsAre;

/// Each as `checks first-last`.
std::vector<std::string> found(StringRef Text) {
  std::vector<std::string> Result;
  for (const Suppression &S : findSuppressions("/A.m", Text))
    Result.push_back(text("{0} {1}-{2}", S.Checks, S.From.Line, S.To.Line));
  return Result;
}

TEST(Suppression, ReadsTheListOfChecks) {
  EXPECT_THAT(found("NOLINT( a , b*,-c )"), ElementsAre("a,b* 1-1"));
  EXPECT_THAT(found("NOLINT (a)\nNOLINT(a\n)NOLINT"), ElementsAre("* 1-1", "* 2-2", "* 3-3"));
  EXPECT_THAT(found("NOLINTS nolint NOLINTNEXT"), ElementsAre());
}

TEST(Suppression, CountsLinesAsClangDoes) {
  EXPECT_THAT(found("\xEF\xBB\xBF\r\n\r\n\rNOLINTNEXTLINE"), ElementsAre("* 5-5"));
}

TEST(Suppression, PairsBlocksInsideOut) {
  EXPECT_THAT(found("NOLINTBEGIN(a)\nNOLINTBEGIN(b)\nNOLINTEND(b)\nNOLINTEND(a)"),
              ElementsAre("a 1-4", "b 2-3"));
  EXPECT_THAT(found("NOLINTBEGIN(a)\nNOLINTEND(b)"), ElementsAre("a 0-0", "b 0-0"));
}

TEST(Suppression, ABlockStartsAtItsComment) {
  Suppression Block = findSuppressions("/A.m", "x NOLINTBEGIN y\nNOLINTEND z").front();
  EXPECT_FALSE(Block.covers({"/A.m", 1, 1}));
  EXPECT_TRUE(Block.covers({"/A.m", 1, 15}));
  EXPECT_FALSE(Block.covers({"/A.m", 2, 11}));
  EXPECT_FALSE(Block.covers({"/B.m", 1, 15}));
}

} // namespace
} // namespace catscan
