#include "Diff/LockFiles.h"
#include "Testing.h"

namespace catscan {
namespace {

/// In `Text`, the package `Kit` is pinned at `{0}`, and `Same` at something else.
void expectUpgrade(Path LockFile, StringRef Text, StringRef Folder, StringRef Kit = "Kit") {
  SCOPED_TRACE(Text.str());
  auto At = [&](StringRef Version) { return llvm::join(llvm::split(Text, "{0}"), Version); };
  LockChange Change(LockFile, At("1.0"), At("2.0"));
  EXPECT_TRUE(Change.reaches((Folder + "/" + Kit + "/A.m").str()));
  EXPECT_FALSE(Change.reaches((Folder + "/Same/A.m").str()));
  EXPECT_FALSE(Change.reaches("/app/A.m"));
}

TEST(LockFiles, CocoaPods) {
  expectUpgrade("/app/Podfile.lock", "PODS:\n  - \"Kit/UI+X ({0})\":\n    - Same\n  - Same (1)\n",
                "/app/Pods");
  expectUpgrade("/app/Podfile.lock",
                "PODS:\n  - Kit (1)\n  - Same (1)\n\nCHECKOUT OPTIONS:\n  Kit:\n    :commit: {0}\n",
                "/app/Pods");
}

TEST(LockFiles, SwiftPackages) {
  expectUpgrade(
      "/app/A.xcworkspace/xcshareddata/swiftpm/Package.resolved",
      R"({"pins": [{"location": "https://example.com/Kit.git", "state": {"revision": "{0}"}},
                             {"location": "https://example.com/Same", "state": {"revision": "a"}}]})",
      "/derived/SourcePackages/checkouts");
  expectUpgrade("/app/Package.resolved",
                R"({"object": {"pins": [{"repositoryURL": "a/Kit", "state": {"revision": "{0}"}},
                                        {"repositoryURL": "a/Same/", "state": {"revision": "a"}}]}})",
                "/app/.build/checkouts");
}

TEST(LockFiles, Carthage) {
  expectUpgrade("/app/Cartfile.resolved", "github \"a/Kit\" \"{0}\"\ngit \"a/Same.git\" \"1\"\n",
                "/app/Carthage/Checkouts");
}

TEST(LockFiles, JavaScript) {
  expectUpgrade("/app/package-lock.json",
                R"({"packages": {"": {}, "node_modules/@a/kit": {"version": "{0}"},
                                 "node_modules/@a/kit/node_modules/Same": {"version": "1"}}})",
                "/app/node_modules", "@a/kit");
  expectUpgrade("/app/package-lock.json",
                R"({"dependencies": {"Kit": {"version": "{0}"}, "Same": {"version": "1"}}})",
                "/app/node_modules");
  expectUpgrade("/app/yarn.lock",
                "\"@a/kit@^1\":\n  version \"{0}\"\n\nSame@1, Same@<{0}:\n  version \"1\"\n",
                "/app/node_modules", "@a/kit");
  expectUpgrade("/app/pnpm-lock.yaml",
                "packages:\n\n  '@a/kit@{0}':\n    x: y\n  /Same@1:\n    x: y\n",
                "/app/node_modules", "@a/kit");
}

TEST(LockFiles, WhatIsNotUnderstoodReachesItsWholeFolder) {
  LockChange Change("/app/bun.lockb", "a", "b");
  EXPECT_TRUE(Change.reaches("/app/node_modules/kit/A.m"));
  EXPECT_FALSE(Change.reaches("/app/Pods/Kit/A.m"));
  EXPECT_FALSE(Change.reaches("/other/node_modules/kit/A.m"));
}

} // namespace
} // namespace catscan
