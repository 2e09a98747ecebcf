#include "Support/Folders.h"

#include "Support/Files.h"
#include "Support/MacNames.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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

void visitBelow(Path Folder, llvm::function_ref<void(StringRef, fs::file_type)> Visit) {
  std::vector<std::string> Pending = {Folder.string()};
  while (!Pending.empty()) {
    std::string Next = std::move(Pending.back());
    Pending.pop_back();
    std::error_code Code;
    for (fs::directory_iterator Entry(Next, Code, /*follow_symlinks=*/false), End;
         !Code && Entry != End; Entry.increment(Code))
      if (Entry->type() == fs::file_type::directory_file)
        Pending.push_back(Entry->path());
      else
        Visit(Entry->path(), Entry->type());
  }
}

bool ignoresCase(Path File) {
  StringRef Title = fileName(File);
  std::string Other = Title.upper() == Title ? Title.lower() : Title.upper();
  fs::file_status Own;
  fs::file_status Found;
  return Other != Title &&
         !fs::status(File.str().drop_back(Title.size()) + Other, Found, /*follow=*/false) &&
         !fs::status(File.str(), Own, /*follow=*/false) && fs::equivalent(Own, Found);
}

/// The name under which `Folder` lists what `Title` finds in it.
static StringRef storedName(Path Folder, StringRef Title) {
  struct Listing {
    llvm::StringSet<> Exact;
    llvm::StringMap<StringRef> ByFolded;
  };
  static llvm::DenseMap<Name, Listing> Listings;
  Listing &Known = Listings[Folder];
  if (Known.Exact.contains(Title))
    return Title;
  Path File = absolutePath(Title, Folder);
  if (llvm::isASCII(Title) ? !ignoresCase(File) : !fs::exists(File.str()))
    return Title;
  std::string Folded = foldedName(Title);
  auto Fits = [&](StringRef Stored) {
    return !Stored.empty() && fs::equivalent(absolutePath(Stored, Folder).str(), File.str());
  };
  // The folder may have changed since it was listed.
  if (!Fits(Known.ByFolded.lookup(Folded)))
    for (Path Entry : listFolder(Folder)) {
      Known.Exact.insert(fileName(Entry));
      Known.ByFolded[foldedName(fileName(Entry))] = fileName(Entry);
    }
  StringRef Stored = Known.ByFolded.lookup(Folded);
  return !Known.Exact.contains(Title) && Fits(Stored) ? Stored : Title;
}

Path storedSpelling(Path File, Path Kept) {
  Path Folder = parentOf(File);
  if (Folder.empty() || File == Kept)
    return File;
  static llvm::DenseMap<std::pair<Name, Name>, Path> Folders;
  Path Stored = Folders.lookup({Folder, Kept});
  if (Stored.empty()) {
    Stored = storedSpelling(Folder, Kept);
    Folders[{Folder, Kept}] = Stored;
  }
  StringRef Title = storedName(Stored, fileName(File));
  return Stored == Folder && Title == fileName(File) ? File : absolutePath(Title, Stored);
}

std::optional<fs::UniqueID> fileId(Path File) {
  fs::UniqueID Id;
  return File.str().starts_with("/") && !fs::getUniqueID(File.str(), Id) ? std::optional(Id)
                                                                         : std::nullopt;
}

bool FileSet::insert(Path File) {
  if (!Paths.insert(File).second)
    return false;
  std::optional<fs::UniqueID> Id = fileId(File);
  return !Id || Ids.insert(*Id).second;
}

bool FileSet::contains(Path File) const {
  if (Paths.contains(File))
    return true;
  std::optional<fs::UniqueID> Id = Ids.empty() ? std::nullopt : fileId(File);
  return Id && Ids.contains(*Id);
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
