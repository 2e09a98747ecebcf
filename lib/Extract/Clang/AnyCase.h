// A Mac's disk ignores letter case, so code written there may say `#import "myview.h"` for
// MyView.h.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

namespace catscan {

/// `Base`, except that a file which is not there is looked for as a Mac would.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withAnyCase(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

/// These have Clang call a file by its real name, not the one that it asked for, so that reports
/// lead to it.
llvm::ErrorOr<llvm::vfs::Status> exposed(llvm::ErrorOr<llvm::vfs::Status> Found);
llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
exposed(llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> Found);

} // namespace catscan
