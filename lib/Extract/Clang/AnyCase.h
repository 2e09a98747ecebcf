// A Mac's disk ignores letter case, so code written there may say `#import "myview.h"` for
// MyView.h.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

namespace catscan {

/// `Base`, except that a file which is not there is looked for as a Mac would.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withAnyCase(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

} // namespace catscan
