#include "Model/Package.h"
#include "Testing.h"

namespace catscan {
namespace {

TEST(Dependencies, AreNamedByTheirCheckout) {
  EXPECT_EQ(dependencyOf("/app/Pods/Kit/Sources/A.m"), "Kit");
  EXPECT_EQ(dependencyOf("/app/Pods/Headers/Public/Kit/A.h"), "Kit");
  EXPECT_EQ(dependencyOf("/app/Pods/Target Support Files/Kit/Kit-dummy.m"), "Kit");
  EXPECT_EQ(dependencyOf("/dd/SourcePackages/checkouts/kit/A.m"), "kit");
  EXPECT_EQ(dependencyOf("/app/Carthage/Checkouts/Kit/A.m"), "Kit");
  EXPECT_EQ(dependencyOf("/app/Carthage/Build/iOS/Kit.framework/Kit"), "Kit");
  EXPECT_EQ(dependencyOf("/app/node_modules/@scope/kit/ios/A.m"), "@scope/kit");
  EXPECT_EQ(dependencyOf("/app/node_modules/outer/node_modules/inner/A.m"), "inner");
}

TEST(Dependencies, LeaveTheUsersCodeAlone) {
  EXPECT_EQ(dependencyOf("/app/LocalPods/Kit/A.m"), "");
  EXPECT_EQ(dependencyOf("/app/Pods/A.m"), "");
  EXPECT_EQ(dependencyOf("/app/Pods/Target Support Files/Pods-App/Pods-App-dummy.m"), "");
}

} // namespace
} // namespace catscan
