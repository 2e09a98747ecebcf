#include "Support/Folders.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/FileSystem.h"

namespace catscan {
namespace fs = llvm::sys::fs;

std::vector<Path> listFolder(Path Folder) {
  std::vector<Path> Entries;
  std::error_code Code;
  for (fs::directory_iterator Entry(Folder.str(), Code), End; !Code && Entry != End;
       Entry.increment(Code))
    Entries.emplace_back(Entry->path());
  llvm::sort(Entries);
  return Entries;
}

std::optional<llvm::sys::TimePoint<>> modified(Path File) {
  fs::file_status Status;
  if (fs::status(File.str(), Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

void sortNewestFirst(std::vector<Path> &Files) {
  llvm::DenseMap<Name, std::optional<llvm::sys::TimePoint<>>> Times;
  for (Path File : Files)
    Times[File] = modified(File);
  llvm::sort(Files,
             [&](Path A, Path B) { return std::tie(Times.at(B), A) < std::tie(Times.at(A), B); });
}

} // namespace catscan
