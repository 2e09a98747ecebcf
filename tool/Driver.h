#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace catscan {

/// The whole program: runs a command line, and returns the exit status.
int run(llvm::ArrayRef<const char *> Argv);

} // namespace catscan
