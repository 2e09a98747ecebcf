// The mechanical repairs of +initialize and +load.
#pragma once

#include "Extract/Clang/Bodies/Variants.h"

namespace catscan {

/// For a +initialize, its class guard; for a +load, the removal of each `[super load];`. They keep
/// the file's indentation and line ends. None touches what a macro wrote.
std::vector<Edit> editsFor(const clang::ObjCMethodDecl &Method, Scope &File, Variants &Others);

} // namespace catscan
