// Another compiler's precompiled headers cannot be read, so commands get their sources back.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/DenseMap.h"

namespace catscan {

/// Rewrites each `-include` or `-include-pch` of a precompiled header to name the real header.
/// `Precompiled` maps the outputs of the build's precompile commands to their inputs.
void restorePrefixHeaders(std::vector<CompileStep> &Steps,
                          const llvm::DenseMap<Name, Path> &Precompiled);

} // namespace catscan
