#include "Extract/Replay/IncludeCache.h"

#include "Extract/Replay/Internals.h"

#include "clang/Serialization/ASTReader.h"

namespace catscan::replay {

namespace path = llvm::sys::path;

template <typename Lookup> auto LoggingFileSystem::askOnce(const llvm::Twine &File, Lookup Query) {
  Path Full = lookupName(*this, File);
  if (isInModuleCache(Full))
    return Query();
  if (KnownAbsent.contains(Full)) {
    note(Full, /*Found=*/false);
    return decltype(Query())(std::errc::no_such_file_or_directory);
  }
  auto Result = Query();
  if (Result.getError() == std::errc::no_such_file_or_directory)
    KnownAbsent.insert(Full);
  FoundRelativePath |= Result && !path::is_absolute(File) && File.str() != ".";
  return Result;
}

llvm::ErrorOr<llvm::vfs::Status> LoggingFileSystem::status(const llvm::Twine &File) {
  return askOnce(File, [&] { return ObservedFileSystem::status(File); });
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
LoggingFileSystem::openFileForRead(const llvm::Twine &File) {
  return askOnce(File, [&] { return ObservedFileSystem::openFileForRead(File); });
}

IncludeCache::IncludeCache(ModuleGate &Clang, LoggingFileSystem &Disk)
    : Reader(Clang.reader()), PP(Clang.getPreprocessor()), Headers(PP.getHeaderSearchInfo()),
      Disk(Disk) {}

clang::OptionalFileEntryRef IncludeCache::start(Path Source,
                                                const clang::HeaderSearchOptions &Options) {
  assert(Used.empty() && "the last file was not finished");
  ++FileNumber;
  SearchPathCache *Wanted = &SearchPaths[&Options];
  // With modules, a session has one search path from its start.
  if (Wanted != Current && !Reader)
    setSearchPath(PP, Options);
  Current = Wanted;
  Main.File = PP.getFileManager().getOptionalFileRef(Source.str(), /*OpenFile=*/true);
  Main.OnDisk = drainLog("", Main.File);
  markUsed(Main);
  return Main.File;
}

IncludeCache::RequestKey IncludeCache::keyOf(const IncludeRequest &Request, const Includer &From) {
  return {Request.Spelling,
          !Request.Angled && From.File ? &From.File->getDir().getMapEntry() : nullptr,
          Request.Next && From.Folder ? &*From.Folder : nullptr,
          (From.Kind * 4) + (Request.Angled * 2) + Request.Next};
}

/// Files the disk's log away. Clang looks a path up once, however many requests lead there, so
/// absent paths are kept by their last component for all requests that spell it.
Path IncludeCache::drainLog(StringRef Spelling, clang::OptionalFileEntryRef Found) {
  for (Path Missing : std::exchange(Disk.Absent, {})) {
    StringRef Last = path::filename(Missing.str());
    bool Spelled = llvm::is_contained(llvm::split(Spelling, '/'), Last);
    (Spelled ? Current->ByName[Last] : Current->Unattributed).Paths.insert(Missing);
  }
  Path Result = Found ? lookupName(Disk, Found->getNameAsRequested()) : Path();
  for (Path File : std::exchange(Disk.Present, {}))
    if (EverPresent.insert(File).second && File != Result)
      UnattributedPresent.insert(File);
  // Otherwise it exists only in a virtual file system.
  return EverPresent.contains(Result) ? Result : Path();
}

void IncludeCache::markUsed(IncludeResult &Found) {
  if (std::exchange(Found.UsedBy, FileNumber) != FileNumber)
    Used.push_back(&Found);
}

const IncludeResult *IncludeCache::lookup(const IncludeRequest &Request, const Includer &From) {
  auto Known = Current->Results.find(keyOf(Request, From));
  if (Known == Current->Results.end())
    return nullptr;
  markUsed(*Known->second);
  return Known->second.get();
}

IncludeResult &IncludeCache::record(const IncludeRequest &Request, const Includer &From,
                                    clang::OptionalFileEntryRef File,
                                    clang::SrcMgr::CharacteristicKind Kind) {
  StringRef Spelling = Request.Spelling.str();
  IncludeResult Fresh{{File, takeLookupHit(Headers, Spelling), Kind},
                      File ? Headers.getFileDirFlavor(*File) : Kind,
                      drainLog(Spelling, File)};
  std::unique_ptr<IncludeResult> &Known = Current->Results[keyOf(Request, From)];
  if (!Known) {
    for (StringRef Part : llvm::split(Spelling, '/'))
      Fresh.Missed.push_back(&Current->ByName[Part]);
    Known = std::make_unique<IncludeResult>(std::move(Fresh));
  }
  markUsed(*Known);
  return *Known;
}

Reads IncludeCache::finish(llvm::function_ref<void()> Collect) {
  drainLog("", std::nullopt);
  Collect();
  // Without modules, that only opens included files again, perhaps under tidier names. A later file
  // may include them by those names, and Clang will not ask the disk again.
  if (!Reader)
    EverPresent.insert_range(std::exchange(Disk.Present, {}));
  drainLog("", std::nullopt);
  Reads Result;
  auto AddAbsent = [&](AbsentPaths &Missed) {
    if (std::exchange(Missed.UsedBy, FileNumber) != FileNumber)
      llvm::append_range(Result.Absent, llvm::map_range(Missed.Paths, asPath));
  };
  AddAbsent(Current->Unattributed);
  llvm::append_range(Result.Present, llvm::map_range(UnattributedPresent, asPath));
  for (IncludeResult *Found : std::exchange(Used, {})) {
    for (AbsentPaths *Missed : Found->Missed)
      AddAbsent(*Missed);
    if (!Found->OnDisk.empty())
      Result.Present.push_back(Found->OnDisk);
    if (Found->File) {
      clang::HeaderFileInfo &Info = Headers.getFileInfo(*Found->File);
      PP.getIncludedFiles().erase(*Found->File);
      // If a module included it, this also marks it as included.
      auto AtStart = Reader ? Reader->GetHeaderFileInfo(*Found->File) : clang::HeaderFileInfo();
      Info.isImport = AtStart.isImport;
      Info.isPragmaOnce = AtStart.isPragmaOnce;
      Info.DirInfo = clang::SrcMgr::C_User;
    }
  }
  return Result;
}

} // namespace catscan::replay
