#include "System/SystemPaths.h"
#include "Testing.h"

namespace catscan {
namespace {

void expectProvider(Provider Wanted, std::initializer_list<const char *> Files) {
  for (const char *File : Files) {
    EXPECT_EQ(providerOf(File), Wanted) << File;
    EXPECT_EQ(isSystemPath(File), Wanted != Provider::Project) << File;
  }
}

TEST(SystemPaths, KnowsApplesFilesWhereverXcodeLies) {
  expectProvider(Provider::Apple, {"/System/Library/Frameworks/UIKit.framework/UIKit",
                                   "/System/iOSSupport/usr/lib/libkit.dylib",
                                   "/RuntimeRoot/System/Library/Frameworks/UIKit.framework/UIKit",
                                   "/sdks/iPhoneOS.sdk/usr/include/objc/objc.h",
                                   "/tools/Default.xctoolchain/usr/lib/libarclite.a",
                                   "/tools/iPhoneOS.platform/Developer/usr/lib/libXCTest.dylib",
                                   "/Applications/Xcode.app/Contents/Kit.h"});
}

TEST(SystemPaths, KnowsWhatIsInstalled) {
  expectProvider(Provider::Installed,
                 {"/usr/include/stdio.h", "/usr/local/include/Kit.h",
                  "/usr/GNUstep/Headers/NSObject.h", "/usr/lib/libobjc.A.dylib", "/lib/libc.so.6"});
}

TEST(SystemPaths, LeavesLookalikesToTheProject) {
  expectProvider(Provider::Project,
                 {"/System/Volumes/Data/Users/ann/Dog.m", "/Systems/Dog.m", "/app/System/Dog.m",
                  "/app/usr/include/Dog.h", "/usr/library/libDog.a", "/app/Pay.sdk/Pay.h",
                  "@rpath/Kit.framework/Kit"});
}

TEST(SystemPaths, LeavesSourcesAmongTheLibrariesToTheProject) {
  expectProvider(Provider::Project,
                 {"/usr/lib/node_modules/kit/Kit.m", "/usr/lib/node_modules/kit/Kit.h"});
}

} // namespace
} // namespace catscan
