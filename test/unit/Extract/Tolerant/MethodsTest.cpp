#include "Parsing.h"

namespace catscan {
namespace {

TEST(NoSdkMethods, SurviveUnknownTypesAndProtocols) {
  EXPECT_EQ(methodsOf(R"(
#import <Gone/Gone.h>
@import AlsoGone.Part;
@class Later<T>;
@interface Shelf<Item : id<Stockable>> : Furniture<Item> <Sturdy, NSCopying> {
  @private Wood _wood; struct timeval _made;
}
@end
@implementation Shelf
- (Later<NSArray<Book *> *> *)take:(nullable id<Reader>)who from:(ShelfRow)row { return [super x]; }
+ (oneway void)dust:(Cloth)cloth :(out NSError **)error, ... {}
- (Verdict (^)(Book *, Page))judge; { return nil; }
@end)"),
            "-take:from: +dust:: -judge");
}

TEST(NoSdkMethods, KeepTheirSelectorsAmongUnknownAttributes) {
  EXPECT_EQ(methodsOf(inCategory(R"(
- (void)a VENDOR_OLD {}
- (void)b:(int)x VENDOR_SINCE(3, "c:") VENDOR_OLD {}
- (void)c:(int) VENDOR_UNUSED x d:(void (VENDOR_NOESCAPE ^)(void))y {}
- (VENDOR_NULLABLE Book * VENDOR_OWNED)e:(int)x VENDOR_UNUSED f:(int)y {}
- (void)g:(int)x __attribute__((deprecated)) vendor_old {}
- (void)h:(int)MAX_SIZE
   in:(int)class {})")),
            "-a -b: -c:d: -e:f: -g: -h:in:");
}

TEST(NoSdkMethods, AreNotMadeFromSubtractions) {
  EXPECT_EQ(methodsOf(inCategory(R"(
static const Length Gap = Wide
  - (Length)Narrow;
- (Length)room { return Wide
  - (Length)margin; }
static Length half(Length l) VENDOR_PURE { return l
  + (Length)one; }
- (void)last {})")),
            "-room -last");
}

TEST(NoSdkMethods, FollowAnUnknownMacroInAPartialUnit) {
  for (const char *Macro :
       {"CONVERT(Style, (@{@\"a\": @(A)}), A, integerValue)", "SINGLETON", "SINGLETON;",
        "EXPORT(go:(id)x) { [self go]; }", "@lazy(name);", "ONE TWO THREE", "SETUP { run(); }",
        "- (void)PREFIXED_NAME(go):(int)x {}", "- (void)go EMPTY_BODY", "ONE(1) TWO(2)"})
    EXPECT_EQ(methodsOf(inCategory(std::string("- (void)a {}\n") + Macro + "\n+ (void)b {}")),
              "-a +b ...")
        << Macro;
}

TEST(NoSdkMethods, AreWholeDespiteMacrosThatOnlyDecorate) {
  EXPECT_EQ(methodsOf(R"(
VENDOR_BEGIN
VENDOR_EXPORT NSString *const Key VENDOR_SINCE(2);
typedef VENDOR_ENUM(int, Mood) { Glad, Sad };
typedef NS_ENUM(NSInteger, Size) { Small VENDOR_SINCE(2) = 1, Large } VENDOR_SINCE(1);
struct VENDOR_PACKED Pair { int a; };
VENDOR_SINCE(3)
@protocol Tame <Pet> VENDOR_OLD @optional - (void)sit VENDOR_OLD; @end
VENDOR_EXPORT
VENDOR_SINCE(3)
@interface Dog : NSObject
VENDOR_NO_INIT
- (void)bark VENDOR_OLD;
@end
@implementation Dog
NS_HEADER_AUDIT_BEGIN(nullability)
VENDOR_COLD static void growl(void) {}
- (void)bark {}
@end
VENDOR_END)"),
            "-bark");
}

TEST(NoSdkMethods, MayBeWrittenByAMacroOutsideImplementations) {
  EXPECT_EQ(methodsOf("DUMMY_CLASS(Dog)\n" + inCategory("- (void)a {}")), "-a ...");
  EXPECT_EQ(methodsOf("@implementation VENDOR_NAME(Dog)\n- (void)lost {}\n@end\n" +
                      inCategory("- (void)a {}")),
            "-a ...");
  EXPECT_EQ(methodsOf("@interface BRIDGE(Dog, NSObject)\nBRIDGE_METHOD(sit)\n@end"), "...");
}

TEST(NoSdkMethods, ComeFromTheProjectsOwnMacrosAndModules) {
  Snippet Code{.Headers = {{"Kit/Kit.h", "#define EXPORT(x) + (void)export_##x {}\n"}}};
  EXPECT_EQ(Code.methods("@import Kit;\n" + inCategory("EXPORT(go)")), "+export_go");
}

TEST(NoSdkMethods, IncludeAccessorsOfUnknownTypes) {
  EXPECT_EQ(methodsOf(R"(
@interface Dog : Animal
@property(copy, VENDOR_ATOMICITY) Handler a VENDOR_SINCE(2);
@property(readonly, getter=isB) VENDOR_NULLABLE sqlite3 * VENDOR_OWNED b;
@property(readonly, weak) VENDOR_LIST(Bone) *c;
@property(readonly) Reply (VENDOR_SENDABLE ^d)(Bone *);
@end
@implementation Dog
@end)"),
            "-a -setA: -isB -c -d");
}

TEST(NoSdkMethods, LeaveOutAccessorsThatASystemSuperclassHas) {
  EXPECT_EQ(methodsOf(R"(
@interface Pager : UIScrollView
@property(weak) id delegate;
@property CGSize contentSize;
@property(readonly) int page;
@end
@implementation Pager
@synthesize contentSize;
@end)"),
            "-contentSize -setContentSize: -page");
}

TEST(NoSdkMethods, IncludeThoseOfAnUnseenPropertyOrElseArePartial) {
  auto Synthesize = [](const std::string &Super, const std::string &Names) {
    return methodsOf("@interface A : " + Super + " <Unseen> @end @implementation A @synthesize " +
                     Names + "; @end");
  };
  EXPECT_EQ(Synthesize("NSInputStream", "delegate = _delegate, streamError"),
            "-delegate -setDelegate: -streamError");
  EXPECT_EQ(Synthesize("NSOperation", "executing"), "-isExecuting");
  EXPECT_EQ(Synthesize("NSObject", "bridge"), "...");
}

TEST(NoSdkMethods, SurviveMissingCPlusPlusHeaders) {
  EXPECT_EQ(Snippet{.Lang = Language::ObjCXX}.methods(R"(
#include <vector>
using namespace vendor::ui;
namespace app { template <class T> struct Box : std::optional<T> { bool operator-(Box) const; };
VENDOR_EXPORT std::string name(const folly::dynamic &d) noexcept { return d.asString(); } }
extern "C" { void plain(Unknown u); }
class Bridge : public vendor::Base { public: Bridge() : a_{1}, b_(2) {} std::mutex m; };
@interface Host : NSObject { std::map<int, std::vector<int>> _rows; }
@property(readonly) std::shared_ptr<const vendor::Props> props;
@end
@implementation Host
static auto twice = [](auto x) { return x - 1; };
- (std::vector<std::pair<int, Row>>)rows:(const std::string &)name new:(Maybe<int> &&)m { return {}; }
std::string helper(std::string s) { return s; }
- (void)delete { for (auto &r : _rows) std::sort(r.begin(), r.end()); }
@end)"),
            "-rows:new: -delete -props");
}

TEST(NoSdkMethods, SurviveManualRetainAndRelease) {
  EXPECT_EQ(methodsOf(inCategory(R"(
#if __has_feature(objc_arc)
- (id)retain { NS_DURING [self release]; NS_HANDLER NS_ENDHANDLER return [super retain]; }
#endif)")),
            "-retain");
}

TEST(NoSdkMethods, ArePartialInABrokenFile) {
  EXPECT_EQ(methodsOf(inCategory("- (void)a { if (x) {\n- (void)lost {}") +
                      inCategory("- (void)b {}", "NSString")),
            "-a -b ...");
  EXPECT_EQ(methodsOf(inCategory("- (void)a {}") + "#if 0\n"), "-a ...");
  EXPECT_EQ(
      methodsOf("@implementation A\n- (void)a {}\n@implementation B\n- (void)b {}\n@end @end"),
      "-a -b");
}

TEST(NoSdkMethods, AreReadFromAFileThatIsCutAnywhere) {
  StringRef Whole =
      "@class A<T>, B; @protocol P <Q> @end @interface A : B <P> { int a : 1; } "
      "@property(copy) X x; @end @implementation A - (A<B> *)a:(int)b, ... { f(); } @end";
  for (size_t Size = 0; Size < Whole.size(); Size += 3)
    EXPECT_LE(Snippet().parse(Whole.take_front(Size)).Implementations.size(), 1U) << Size;
}

TEST(NoSdkConditionals, FollowThePlatform) {
  std::string Code = inCategory(R"(
#if TARGET_OS_IOS && !TARGET_IPHONE_SIMULATOR && TARGET_CPU_ARM64
- (void)phone {}
#elif TARGET_OS_TV
- (void)tv {}
#endif
#if __has_include(<UIKit/UIKit.h>)
- (void)uikit {}
#elif __has_include(<AppKit/AppKit.h>)
- (void)appkit {}
#endif
#if __has_include(<WebKit/WKWebView.h>) && __has_include(<objc/runtime.h>)
- (void)web {}
#endif
#if __has_include(<Vendor/Vendor.h>) || __has_include("Vendor.h") || __has_include(<features.h>)
- (void)never {}
#endif)",
                                "NSString");
  EXPECT_EQ(methodsOf(Code), "-phone -uikit -web");
  EXPECT_EQ(Snippet{"arm64-apple-macos12"}.methods(Code), "-appkit -web");
  EXPECT_EQ(Snippet{"arm64-apple-tvos15"}.methods(Code), "-tv -uikit");
  EXPECT_EQ(Snippet{"arm64_32-apple-watchos8"}.methods(Code), "-uikit");
  EXPECT_EQ(Snippet{"x86_64-linux-gnu"}.methods(Code), "");
}

TEST(NoSdkConditionals, OnAMissingHeadersMacroMakeTheUnitPartial) {
  auto Under = [](const std::string &Import, const std::string &Condition,
                  const std::string &Hidden) {
    return methodsOf("#import " + Import + "\n" +
                     inCategory("- (void)a {}\n#if " + Condition + "\n" + Hidden + "\n#endif"));
  };
  EXPECT_EQ(Under("<Kit/Config.h>", "KIT_HAS_B", "- (void)b {}"), "-a ...");
  EXPECT_EQ(Under("<Kit/Config.h>", "KIT_HAS_B", "static int b;"), "-a");
  EXPECT_EQ(Under("<Kit/Config.h>", "defined(APP_HAS_B) || DEBUG", "- (void)b {}"), "-a");
  EXPECT_EQ(Under("<UIKit/UIKit.h>", "KIT_HAS_B", "- (void)b {}"), "-a");
}

TEST(NoSdkConditionals, KnowReleases) {
  std::string Code = inCategory(R"(
#if defined(__IPHONE_13_4) && __IPHONE_OS_VERSION_MAX_ALLOWED >= __IPHONE_17_0
- (void)newSdk {}
#endif
#if defined(__IPHONE_OS_VERSION_MIN_REQUIRED) && __IPHONE_OS_VERSION_MIN_REQUIRED < __IPHONE_14_0
- (void)oldPhone {}
#endif
#if __MAC_OS_X_VERSION_MIN_REQUIRED > __MAC_10_9 && MAC_OS_X_VERSION_MIN_REQUIRED < MAC_OS_VERSION_11_0
- (void)oldMac {}
#endif
#if defined(__IPHONE_99_0) || defined(__IPHONE_NEXT)
- (void)never {}
#endif)");
  EXPECT_EQ(methodsOf(Code), "-newSdk");
  EXPECT_EQ(Snippet{"arm64-apple-ios12.0"}.methods(Code), "-newSdk -oldPhone");
  EXPECT_EQ(Snippet{"x86_64-apple-macos10.13"}.methods(Code), "-oldMac");
}

} // namespace
} // namespace catscan
