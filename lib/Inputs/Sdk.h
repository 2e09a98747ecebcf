// Finds Apple's SDK where xcrun would, without running any program.
#pragma once

#include "Inputs/Inputs.h"
#include "Model/Platform.h"

namespace catscan {

struct SdkRequest {
  /// Null if the code does not say. Any SDK that was asked for then suits; otherwise it is macOS.
  const PlatformInfo *On = nullptr;
  bool Simulator = false;
};

/// The first SDK that suits: `Given`, that of `SDKROOT`, or one in the developer folder. Empty if
/// there is none. The system's own folders are looked for below `Root`.
Path findSdk(SdkRequest For, Path Given = {}, StringRef Root = "");

/// Gives an SDK to each recorded command that names none. One that was merely found goes only to
/// commands for Apple's platforms.
void applySdk(PlannedBuild &Steps, const Variant &Wanted);

} // namespace catscan
