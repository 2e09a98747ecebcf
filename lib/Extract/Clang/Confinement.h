// What Clang may touch while it parses code that nobody has vouched for.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class ModuleCache;
} // namespace clang

namespace catscan {

class ObservedFileSystem;

/// The disk, with a working directory of its own. It opens no pipe or device, since one may block
/// or never end.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createDisk();

/// Clang's module cache, which builds no module outside `Folder`. A module's file is named after
/// the module, and a module map may call one `"../../name"`. `Disk` is told of each build, and must
/// outlive the cache.
std::shared_ptr<clang::ModuleCache> createModuleCache(Path Folder, ObservedFileSystem &Disk);

} // namespace catscan
