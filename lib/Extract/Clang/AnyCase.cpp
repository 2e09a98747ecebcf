#include "Extract/Clang/AnyCase.h"

#include "Support/MacNames.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace {
namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;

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
    return exposed(ProxyFileSystem::status(respelt(File.str())));
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &File) override {
    auto Found = ProxyFileSystem::openFileForRead(File);
    if (Found)
      return Found;
    return exposed(ProxyFileSystem::openFileForRead(respelt(File.str())));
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
    // The folder is opened each time, as the asker may now be a module, which depends on it too.
    for (auto Each = dir_begin(Folder, Code); New && !Code && Each != vfs::directory_iterator();
         Each.increment(Code))
      Entry->second[foldedName(path::filename(Each->path()))] = Each->path();
    return Entry->second;
  }

  llvm::StringMap<llvm::StringMap<std::string>> Listings;
};

} // namespace

llvm::ErrorOr<vfs::Status> exposed(llvm::ErrorOr<vfs::Status> Found) {
  if (Found && !Found->isDirectory())
    Found->ExposesExternalVFSPath = true;
  return Found;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> exposed(llvm::ErrorOr<std::unique_ptr<vfs::File>> Found) {
  if (!Found)
    return Found;
  return std::make_unique<RenamedFile>(std::move(*Found));
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withAnyCase(llvm::IntrusiveRefCntPtr<vfs::FileSystem> Base) {
  return llvm::makeIntrusiveRefCnt<AnyCaseFileSystem>(std::move(Base));
}

} // namespace catscan
