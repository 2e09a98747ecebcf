// Apple's platforms, under the names that catscan, Xcode and Clang give them.
#pragma once

#include "Support/Name.h"

namespace catscan {

struct Platform {
  /// As in `--platform`.
  StringRef Option;
  /// As people write it.
  StringRef Title;
  /// As in a target triple.
  StringRef System;
  /// As in `SDKROOT`, and in the names of Xcode's folders.
  StringRef Sdk;
  StringRef SimulatorSdk;
  StringRef DeploymentSetting;
  /// For code that names no deployment target.
  StringRef DefaultVersion;
};

/// iOS first, then the others in the order that catscan prefers them.
ArrayRef<Platform> platforms();

/// The platform that `--platform`, an SDK's name or an SDK's path stands for, or null.
const Platform *platformNamed(StringRef Word);

} // namespace catscan
