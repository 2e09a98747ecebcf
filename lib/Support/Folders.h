// Looking round in folders.
#pragma once

#include "Support/Name.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"

#include <optional>
#include <vector>

namespace catscan {

/// What a folder holds, by name. Empty if it cannot be read.
std::vector<Path> listFolder(Path Folder);

/// Visits all that is not a folder below `Folder`, in no order. Symbolic links are not followed.
void visitBelow(Path Folder, llvm::function_ref<void(StringRef, llvm::sys::fs::file_type)> Visit);

/// Whether the disk finds `File` under its last name in another case too.
bool ignoresCase(Path File);

/// `File` with each name below `Kept` as its folder lists it. Only a disk that ignores case or the
/// form of accents changes anything. Symbolic links stay.
Path storedSpelling(Path File, Path Kept = {});

/// What all names of one file share, whether they differ by links or by case. Empty if it is not
/// there.
std::optional<llvm::sys::fs::UniqueID> fileId(Path File);

/// Holds a file under all its names. One that is not on disk is known by its path.
class FileSet {
public:
  /// False if it was there already.
  bool insert(Path File);
  bool contains(Path File) const;

private:
  llvm::DenseSet<Name> Paths;
  llvm::DenseSet<llvm::sys::fs::UniqueID> Ids;
};

/// When a file last changed, if it exists.
std::optional<llvm::sys::TimePoint<>> modified(Path File);

void sortNewestFirst(std::vector<Path> &Files);

} // namespace catscan
