// Reads the property lists that Xcode keeps projects in: the OpenStep form that it writes, and the
// XML form that some tools do.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/JSON.h"

namespace catscan {

/// Gives objects, arrays and strings; numbers stay strings. An error names `File` and the line.
Expected<llvm::json::Value> parsePropertyList(StringRef Text, Path File);

/// `readText`, but a file that is in the middle of a merge is an error.
Expected<std::string> readMergedText(Path File);

/// `Text` with XML's character references replaced.
std::string unescapeXml(StringRef Text);

} // namespace catscan
