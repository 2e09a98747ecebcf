#include "Model/Platform.h"

namespace catscan {

ArrayRef<Platform> platforms() {
  static constexpr Platform All[] = {
      {"ios", "iOS", "ios", "iPhoneOS", "iPhoneSimulator", "IPHONEOS_DEPLOYMENT_TARGET", "15.0"},
      {"macos", "macOS", "macos", "MacOSX", "MacOSX", "MACOSX_DEPLOYMENT_TARGET", "12.0"},
      {"tvos", "tvOS", "tvos", "AppleTVOS", "AppleTVSimulator", "TVOS_DEPLOYMENT_TARGET", "15.0"},
      {"watchos", "watchOS", "watchos", "WatchOS", "WatchSimulator", "WATCHOS_DEPLOYMENT_TARGET",
       "8.0"},
      {"visionos", "visionOS", "xros", "XROS", "XRSimulator", "XROS_DEPLOYMENT_TARGET", "1.0"},
  };
  return All;
}

const Platform *platformNamed(StringRef Word) {
  Word = llvm::sys::path::filename(Word.rtrim('/'));
  for (const Platform &P : platforms())
    if (Word.equals_insensitive(P.Option) || Word.starts_with_insensitive(P.Sdk) ||
        Word.starts_with_insensitive(P.SimulatorSdk))
      return &P;
  return nullptr;
}

} // namespace catscan
