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

/// Holds a sign, a path and a zero byte for each lookup.
static std::string logOf(StringRef Module) { return Module.str() + ".lookups"; }

bool ObservedFileSystem::isInModuleCache(Path File) const {
  return !ModuleCache.empty() && isUnder(File.str(), ModuleCache.str());
}

void ObservedFileSystem::note(Path File, bool Found) {
  if (isInModuleCache(File)) {
    if (Found && extensionOf(File) == ".pcm" && LoadedModules.insert(File).second)
      recordLookupsOf(File);
    return;
  }
  record(File, Found);
  // Another process may load the module as soon as it is written, so nothing waits in a buffer.
  if (!Builds.empty() && Builds.back().Log && Builds.back().Logged.insert(File).second) {
    llvm::raw_fd_ostream &Log = *Builds.back().Log;
    Log << (Found ? '+' : '-') + File.string() + '\0';
    Log.clear_error();
  }
}

void ObservedFileSystem::recordLookupsOf(Path Module) {
  auto Bytes = llvm::MemoryBuffer::getFile(logOf(Module.str()), /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  // The root is never absent, so these facts will never pass as current.
  if (!Bytes)
    return record("/", /*Found=*/false);
  for (StringRef Rest = (*Bytes)->getBuffer(); Rest.contains('\0');) {
    auto [Entry, After] = Rest.split('\0');
    record(Entry.substr(1), Entry.starts_with("+"));
    Rest = After;
  }
}

void ObservedFileSystem::beginModule(StringRef File) {
  std::error_code Code;
  auto Log = std::make_unique<llvm::raw_fd_ostream>(logOf(File), Code, llvm::sys::fs::OF_Append);
  if (!Code)
    Log->SetUnbuffered();
  Builds.push_back({Code ? nullptr : std::move(Log)});
}

void ObservedFileSystem::endModule() { Builds.pop_back(); }

llvm::ErrorOr<llvm::vfs::Status> ObservedFileSystem::status(const llvm::Twine &File) {
  auto Status = ProxyFileSystem::status(File);
  // A framework hides later ones of its name even if it is empty. Other folders matter only through
  // what is looked for in them.
  if (Path Full = lookupName(*this, File);
      !Status || !Status->isDirectory() || extensionOf(Full) == ".framework")
    note(Full, static_cast<bool>(Status));
  return Status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
ObservedFileSystem::openFileForRead(const llvm::Twine &File) {
  auto Opened = ProxyFileSystem::openFileForRead(File);
  note(lookupName(*this, File), static_cast<bool>(Opened));
  return Opened;
}

llvm::vfs::directory_iterator ObservedFileSystem::dir_begin(const llvm::Twine &Folder,
                                                            std::error_code &Code) {
  llvm::vfs::directory_iterator First = ProxyFileSystem::dir_begin(Folder, Code);
  note(listingOf(lookupName(*this, Folder)), !Code);
  return First;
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
