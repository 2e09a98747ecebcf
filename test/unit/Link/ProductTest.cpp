#include "Link/Product.h"
#include "Testing.h"

namespace catscan {
namespace {

Implementation dog(Name Category, std::vector<Method> Methods, uint32_t LoadRank = 0) {
  return {.Class = "Dog",
          .IsCategory = !Category.empty(),
          .Category = Category,
          .LoadRank = LoadRank,
          .Methods = std::move(Methods)};
}

Method sit(Name MergedFrom = {}) { return {.Selector = "sit", .MergedFrom = MergedFrom}; }

/// The layout of a class and its categories A and B, of which B is non-lazy.
std::optional<Layout> layoutIn(std::vector<Implementation> Linked) {
  const Implementation Own = dog({}, {sit()}), A = dog("A", {sit()}), B = dog("B", {sit()}, 1);
  return layoutInProduct({{&Own}, {&A}, {&B}}, {.Implementations = std::move(Linked)});
}

TEST(Product, TheCategoryListOverrulesLinkOrder) {
  auto Slots = layoutIn({dog({}, {sit()}), dog("B", {sit()}, 3), dog("A", {sit()})});
  ASSERT_TRUE(Slots);
  EXPECT_GT((*Slots)[1].Attach, (*Slots)[2].Attach);
  EXPECT_EQ((*Slots)[1].Merged, Slot::Merge::None);
  EXPECT_EQ((*Slots)[2].Load, 3U);
}

TEST(Product, TheFirstEntryOfAMergedListWins) {
  for (bool AFirst : {false, true}) {
    auto Slots = layoutIn({dog({}, {sit(AFirst ? "A" : "B"), sit(AFirst ? "B" : "A"), sit()}, 2)});
    ASSERT_TRUE(Slots);
    EXPECT_EQ((*Slots)[1].Attach > (*Slots)[2].Attach, AFirst);
    EXPECT_EQ((*Slots)[2].Merged, Slot::Merge::Folded);
    EXPECT_EQ((*Slots)[2].Load, 2U);
    EXPECT_EQ((*Slots)[0].Load, 0U);
  }
}

TEST(Product, AStrippedOrStaleProductCannotSay) {
  EXPECT_FALSE(layoutIn({dog({}, {sit(), sit(), sit()})}));
  EXPECT_FALSE(layoutIn({dog({}, {sit()}), dog("A", {sit()}), dog("B", {})}));
}

} // namespace
} // namespace catscan
