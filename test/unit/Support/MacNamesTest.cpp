#include "Support/MacNames.h"
#include "Testing.h"

namespace catscan {
namespace {

TEST(MacNames, CaseAndCompositionDoNotCount) {
  EXPECT_EQ(foldedName("MyView.H"), "myview.h");
  EXPECT_EQ(foldedName("\u00C9t\u00E9"), "e\u0301te\u0301");
  EXPECT_EQ(foldedName("Vi\u1EC6t"), "vie\u0323\u0302t");
  EXPECT_EQ(foldedName("\u0419\u30AC"), "\u0438\u0306\u30AB\u3099");
  EXPECT_EQ(foldedName("\uD55C\uAC00"), "\u1112\u1161\u11AB\u1100\u1161");
}

TEST(MacNames, OtherDifferencesDo) {
  EXPECT_NE(foldedName("\u00E9"), foldedName("\u00E8"));
  EXPECT_EQ(foldedName("\u4E2D\U0001F600"), "\u4E2D\U0001F600");
  EXPECT_EQ(foldedName("Caf\xE9"), "caf\xE9");
}

} // namespace
} // namespace catscan
