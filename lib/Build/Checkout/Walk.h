// Looks around a checkout's folders.
#pragma once

#include "Build/Project.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace catscan {

Path parentOf(Path File);
StringRef fileName(Path File);
StringRef extensionOf(Path File);
bool isFolder(Path File);
bool isFile(Path File);

/// `File` as the disk spells it, or an empty path if it is not there. Projects come from disks that
/// ignore case, so a name that differs only in case will do.
Path onDisk(Path File);

/// `File` without symbolic links, or an empty path if it is not there.
Path realPath(Path File);

/// The files below `Root`, shallowest first, without hidden names. `Enter` is asked about each
/// folder below `Root`. Symbolic links come last, and what they lead to is visited only once.
/// Folders that cannot be read are added to `Failures`.
std::vector<Path> filesBelow(Path Root, llvm::function_ref<bool(Path)> Enter,
                             std::vector<Failure> &Failures);

/// Whether Xcode treats the folder as one item, such as a framework or an asset catalogue.
bool isBundle(Path Folder);

} // namespace catscan
