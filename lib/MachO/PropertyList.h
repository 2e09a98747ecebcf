// Reads the Info.plist files of bundles.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/JSON.h"

#include <optional>

namespace catscan::macho {

/// The dictionaries, arrays and strings of an XML or binary property list; other values become
/// null. Nothing if it is damaged or in another format.
std::optional<llvm::json::Value> parsePropertyList(StringRef Bytes);

} // namespace catscan::macho
