// Offers Clang the headers of a checkout's table.
#pragma once

#include "Model/HeaderTable.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace catscan {

/// A name for `File` that can stand in quotation marks in an `#include`, whatever its characters. A
/// file system from `withHeaders` understands it.
std::string includable(StringRef File);

/// `Base`, plus the folders that `searchFlags` names. Each header in them is one line that includes
/// the real one, so the real one keeps its name, its neighbours and its identity for `#import`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withHeaders(std::shared_ptr<const HeaderTable> Table,
            llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

} // namespace catscan
