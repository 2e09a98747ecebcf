#include "Extract/Clang/AnyCase.h"

#include "Support/MacNames.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace {
namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;

/// Has Clang call a file by its real name, so that reports lead to it.
llvm::ErrorOr<vfs::Status> exposed(llvm::ErrorOr<vfs::Status> Found) {
  if (Found)
    Found->ExposesExternalVFSPath = true;
  return Found;
}

class RenamedFile : public vfs::File {
public:
  explicit RenamedFile(std::unique_ptr<vfs::File> Real) : Real(std::move(Real)) {}

  llvm::ErrorOr<vfs::Status> status() override { return exposed(Real->status()); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &Title, int64_t Size, bool Terminated, bool Volatile) override {
    return Real->getBuffer(Title, Size, Terminated, Volatile);
  }
  std::error_code close() override { return Real->close(); }

private:
  std::unique_ptr<vfs::File> Real;
};

class AnyCaseFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  bool exists(const llvm::Twine &File) override { return static_cast<bool>(status(File)); }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &File) override {
    llvm::ErrorOr<vfs::Status> Found = ProxyFileSystem::status(File);
    if (Found)
      return Found;
    Found = ProxyFileSystem::status(respelt(File.str()));
    return Found && Found->isDirectory() ? Found : exposed(Found);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &File) override {
    auto Found = ProxyFileSystem::openFileForRead(File);
    if (Found)
      return Found;
    Found = ProxyFileSystem::openFileForRead(respelt(File.str()));
    if (!Found)
      return Found;
    return std::make_unique<RenamedFile>(std::move(*Found));
  }

private:
  /// `File` with each part that does not exist spelt as its folder lists it.
  std::string respelt(StringRef File) {
    llvm::SmallString<256> Result;
    for (StringRef Part : llvm::make_range(path::begin(File), path::end(File))) {
      std::string Folder = Result.empty() ? "." : Result.str().str();
      path::append(Result, Part);
      if (ProxyFileSystem::exists(Result))
        continue;
      Result = listing(Folder).lookup(foldedName(Part));
      if (Result.empty())
        return File.str();
    }
    return Result.str().str();
  }

  const llvm::StringMap<std::string> &listing(StringRef Folder) {
    auto [Entry, New] = Listings.try_emplace(Folder);
    std::error_code Code;
    if (New)
      for (auto Each = dir_begin(Folder, Code); !Code && Each != vfs::directory_iterator();
           Each.increment(Code))
        Entry->second[foldedName(path::filename(Each->path()))] = Each->path();
    return Entry->second;
  }

  llvm::StringMap<llvm::StringMap<std::string>> Listings;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withAnyCase(llvm::IntrusiveRefCntPtr<vfs::FileSystem> Base) {
  return llvm::makeIntrusiveRefCnt<AnyCaseFileSystem>(std::move(Base));
}

} // namespace catscan
