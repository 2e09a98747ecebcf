#include "Model/Unit.h"
#include "Model/CodeRef.h"
#include "Testing.h"

namespace catscan {
namespace {

bool differ(Name A, Name B) { return encodingsDiffer({A}, {B}); }

TEST(Encodings, LoseOffsetsButNotArrayLengths) {
  EXPECT_EQ(withoutOffsets("v20@0:8i16"), "v@:i");
  EXPECT_EQ(withoutOffsets("{Vec3=[3f]}16@0:8"), "{Vec3=[3f]}@:");
}

TEST(Encodings, DifferWhenACallerWouldMisread) {
  EXPECT_TRUE(differ("@@:i", "@@:@"));
  EXPECT_TRUE(differ("v@:@", "@@:@"));
  EXPECT_TRUE(differ("v@:f", "v@:d"));
  EXPECT_TRUE(differ("v@:{CGSize=dd}", "v@:{CGRect={CGPoint=dd}{CGSize=dd}}"));
  EXPECT_TRUE(differ("v@:^ii", "v@:^id"));
}

TEST(Encodings, AgreeOverQualifiersSignsAndPointees) {
  EXPECT_FALSE(differ("Vv@:r*", "v@:^v"));
  EXPECT_FALSE(differ("B@:Q", "c@:q"));
  EXPECT_FALSE(differ("v@:@?", "v@:@"));
  EXPECT_FALSE(differ("v@:^^{A=i}i", "v@:^rii"));
  EXPECT_FALSE(differ("", "v@:"));
}

} // namespace
} // namespace catscan
