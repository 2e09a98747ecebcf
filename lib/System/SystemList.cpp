#include "System/SystemList.h"

#include "llvm/ADT/StringExtras.h"

namespace catscan {
namespace {

// Defines Frameworks, a list of words, and Classes, with one sorted line for each class.
#include "System/SystemList.inc"

/// Whether a list with a space on both sides of each word has one.
bool has(StringRef List, const llvm::Twine &Word) {
  return List.contains((" " + Word + " ").str());
}

// What sets the other platforms apart from iOS, for the frameworks that code commonly asks about.
constexpr StringRef OnlyOnMac =
    " AppKit ApplicationServices Carbon Cocoa CoreWLAN DiskArbitration IOBluetooth IOKit OpenGL "
    "Quartz ScreenCaptureKit ScreenSaver ScriptingBridge ServiceManagement ";
constexpr StringRef NotOnMac =
    " ARKit AddressBookUI AssetsLibrary CarPlay ClockKit CoreLocationUI CoreNFC EventKitUI "
    "HealthKitUI HomeKit MessageUI Messages MobileCoreServices OpenGLES Twitter UIKit "
    "WatchConnectivity iAd ";
constexpr StringRef NotOnTv =
    " ARKit Accounts AddressBook AddressBookUI AssetsLibrary CallKit CarPlay ClockKit Contacts "
    "ContactsUI CoreMotion CoreNFC CoreTelephony EventKit EventKitUI HealthKit HealthKitUI "
    "LocalAuthentication MessageUI Messages PassKit PencilKit PushKit QuickLook SafariServices "
    "Social Speech Twitter WatchConnectivity WebKit WidgetKit iAd ";
constexpr StringRef OnWatch =
    " AVFAudio AVFoundation Accelerate AuthenticationServices ClockKit CloudKit Contacts "
    "CoreBluetooth CoreData CoreFoundation CoreGraphics CoreLocation CoreML CoreMedia CoreMotion "
    "CoreServices CoreText EventKit Foundation HealthKit HomeKit ImageIO Intents MapKit "
    "MobileCoreServices Network PassKit SceneKit Security SpriteKit StoreKit UIKit "
    "UserNotifications WatchConnectivity WatchKit ";

/// The index does not say which framework added a method to a class. UIKit adds none to these, so
/// their methods are the same on every platform.
constexpr StringRef SameEverywhere =
    " NSArray NSCalendar NSCharacterSet NSData NSDate NSDateFormatter NSDictionary NSError "
    "NSMutableArray NSMutableData NSMutableDictionary NSMutableOrderedSet NSMutableSet "
    "NSMutableString NSNotificationCenter NSNull NSNumber NSOrderedSet NSSet NSTimer NSURL "
    "NSUserDefaults ";

/// `-setValueForKey::` for `-setValue:forKey:`.
std::string keyOf(MethodSide On, StringRef Selector) {
  std::string Key(1, sign(On));
  for (StringRef Part : llvm::split(Selector, ':'))
    if (!Part.empty())
      (Key += Key.size() == 1 ? Part.front() : llvm::toUpper(Part.front())) += Part.drop_front();
  return Key + std::string(Selector.count(':'), ':');
}

} // namespace

bool hasFramework(const llvm::Triple &Target, StringRef Framework) {
  if (Target.isWatchOS())
    return has(OnWatch, Framework);
  bool OnIos = has(Frameworks, Framework) || Framework == "MobileCoreServices";
  if (Target.isMacOSX())
    return has(OnlyOnMac, Framework) || (OnIos && !has(NotOnMac, Framework));
  return Target.isOSDarwin() && OnIos && !(Target.isTvOS() && has(NotOnTv, Framework));
}

bool SystemClass::existsOn(const llvm::Triple &Target) const {
  return Framework == "ObjectiveC" ? Target.isOSDarwin() : hasFramework(Target, Framework);
}

SystemClass::Listing SystemClass::lists(MethodSide On, StringRef Selector,
                                        const llvm::Triple &Target) const {
  std::string Key = keyOf(On, Selector);
  if (!has(Methods, Key))
    return has(Methods, Key + "?") ? Listing::Perhaps : Listing::No;
  bool Sure = Target.getOS() == llvm::Triple::IOS || has(SameEverywhere, Class);
  return Sure ? Listing::Yes : Listing::Perhaps;
}

std::optional<SystemClass> findSystemClass(StringRef Class) {
  auto NameOf = [](StringRef Line) { return Line.split(' ').first; };
  const auto *Line =
      llvm::partition_point(Classes, [&](StringRef Other) { return NameOf(Other) < Class; });
  if (Line == std::end(Classes) || NameOf(*Line) != Class)
    return std::nullopt;
  auto [Superclass, Rest] = Line->split(' ').second.split(' ');
  StringRef Framework = NameOf(Rest);
  return SystemClass{NameOf(*Line), Superclass == "-" ? "" : Superclass, Framework,
                     Rest.drop_front(Framework.size())};
}

} // namespace catscan
