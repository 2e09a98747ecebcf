#pragma once

#include "Store/Freshness.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace catscan {

/// The name under which `Reads` lists a path that was looked up on `Disk`.
Path lookupName(const llvm::vfs::FileSystem &Disk, const llvm::Twine &File);

/// A path that a set of names held.
inline Path asPath(Name File) {
  Path Result;
  static_cast<Name &>(Result) = File;
  return Result;
}

/// Notes every file that Clang finds or fails to find, so that stored facts can be checked later.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit RecordingFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base)
      : ProxyFileSystem(std::move(Base)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &File) override;
  bool exists(const llvm::Twine &File) override { return static_cast<bool>(status(File)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &File) override;

  /// What was looked up so far, leaving out all that lies under `Ignored`.
  Reads reads(Path Ignored = {}) const;

private:
  void note(const llvm::Twine &File, bool Found);

  llvm::DenseSet<Name> Present;
  llvm::DenseSet<Name> Absent;
};

} // namespace catscan
