#include "Extract/Clang/RecordingFileSystem.h"

#include "Support/Files.h"

#include "llvm/Support/Path.h"

namespace catscan {

Path lookupName(const llvm::vfs::FileSystem &Disk, const llvm::Twine &File) {
  llvm::SmallString<256> Full;
  File.toVector(Full);
  if (!Full.starts_with("/") || Full.str().contains("/./")) {
    std::ignore = Disk.makeAbsolute(Full);
    // ".." stays: after a symbolic link, it does not undo the component before it.
    llvm::sys::path::remove_dots(Full);
  }
  return Full.str();
}

void RecordingFileSystem::note(const llvm::Twine &File, bool Found) {
  (Found ? Present : Absent).insert(lookupName(*this, File));
}

llvm::ErrorOr<llvm::vfs::Status> RecordingFileSystem::status(const llvm::Twine &File) {
  auto Status = ProxyFileSystem::status(File);
  if (!Status || !Status->isDirectory())
    note(File, static_cast<bool>(Status));
  return Status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
RecordingFileSystem::openFileForRead(const llvm::Twine &File) {
  auto Opened = ProxyFileSystem::openFileForRead(File);
  note(File, static_cast<bool>(Opened));
  return Opened;
}

Reads RecordingFileSystem::reads(Path Ignored) const {
  auto List = [&](const llvm::DenseSet<Name> &Files) {
    std::vector<Path> Result;
    for (Name File : Files)
      if (Ignored.empty() || !isUnder(File.str(), Ignored.str()))
        Result.push_back(asPath(File));
    llvm::sort(Result);
    return Result;
  };
  return {List(Present), List(Absent)};
}

} // namespace catscan
