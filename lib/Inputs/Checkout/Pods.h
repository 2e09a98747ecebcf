// Tells which of a project's pods are not on disk.
#pragma once

#include "Inputs/Checkout/CheckoutContext.h"

namespace catscan {

/// Where CocoaPods puts its project, for a Podfile in `Folder`.
Path podsProject(Path Folder);

/// Whether `pod install` makes the file, or a product of that name.
bool comesFromPods(Path File);

/// Reports the pods that the Podfile in `Folder` asks for and that are not installed. `Lost` has
/// the files that projects refer to and that `comesFromPods`, but that were not found.
void reportMissingPods(Path Folder, ArrayRef<Path> Lost, CheckoutContext &R);

} // namespace catscan
