#include "Extract/Replay/Search.h"

#include "Extract/Clang/RecordingFileSystem.h"
#include "Extract/Replay/Internals.h"
#include "Support/Files.h"

#include "clang/Serialization/ASTReader.h"

namespace catscan::replay {

namespace path = llvm::sys::path;

static bool isFolder(const llvm::vfs::Status &Status) { return Status.isDirectory(); }
static bool isFolder(const std::unique_ptr<llvm::vfs::File> & /*Opened*/) { return false; }

template <typename Lookup> auto LoggedDisk::logged(const llvm::Twine &File, Lookup Ask) {
  Path Full = lookupName(*this, File);
  if (isUnder(Full.str(), Ignored.str()))
    return Ask();
  decltype(Ask()) Result =
      KnownAbsent.contains(Full) ? std::errc::no_such_file_or_directory : Ask();
  if (Result.getError() == std::errc::no_such_file_or_directory)
    KnownAbsent.insert(Full);
  if (!Result || !isFolder(*Result))
    (Result ? Present : Absent).push_back(Full);
  FoundRelativePath |= Result && !path::is_absolute(File) && File.str() != ".";
  return Result;
}

llvm::ErrorOr<llvm::vfs::Status> LoggedDisk::status(const llvm::Twine &File) {
  return logged(File, [&] { return ProxyFileSystem::status(File); });
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
LoggedDisk::openFileForRead(const llvm::Twine &File) {
  return logged(File, [&] { return ProxyFileSystem::openFileForRead(File); });
}

Search::Search(ModuleGate &Clang, LoggedDisk &Disk)
    : Reader(Clang.reader()), PP(Clang.getPreprocessor()), Headers(PP.getHeaderSearchInfo()),
      Disk(Disk) {}

clang::OptionalFileEntryRef Search::start(Path Source, const clang::HeaderSearchOptions &Options) {
  ++FileNumber;
  // With modules, a session has one search path from its start.
  if (Route *Wanted = &Routes[&Options]; Wanted != std::exchange(Current, Wanted) && !Reader)
    setSearchPath(PP, Options);
  Main.File = PP.getFileManager().getOptionalFileRef(Source.str(), /*OpenFile=*/true);
  Main.OnDisk = drain("", Main.File);
  use(Main);
  return Main.File;
}

Search::Key Search::keyOf(const Request &What, const Asker &Who) {
  return {What.Spelling, !What.Angled && Who.File ? &Who.File->getDir().getMapEntry() : nullptr,
          What.Next && Who.Folder ? &*Who.Folder : nullptr,
          (Who.Kind * 4) + (What.Angled * 2) + What.Next};
}

/// Files the disk's log away. Clang looks a path up once, however many requests lead there, so
/// absent paths are kept by their last component for all requests that spell it.
Path Search::drain(StringRef Spelling, clang::OptionalFileEntryRef Found) {
  for (Path Missing : std::exchange(Disk.Absent, {})) {
    StringRef Last = path::filename(Missing.str());
    bool Spelled = llvm::is_contained(llvm::split(Spelling, '/'), Last);
    (Spelled ? Current->ByName[Last] : Current->Always).Paths.insert(Missing);
  }
  Path Result = Found ? lookupName(Disk, Found->getNameAsRequested()) : Path();
  for (Path File : std::exchange(Disk.Present, {}))
    if (EverPresent.insert(File).second && File != Result)
      AlwaysPresent.insert(File);
  // Otherwise it exists only in a virtual file system.
  return EverPresent.contains(Result) ? Result : Path();
}

void Search::use(Answer &Found) {
  if (std::exchange(Found.UsedBy, FileNumber) != FileNumber)
    Used.push_back(&Found);
}

const Answer *Search::recall(const Request &What, const Asker &Who) {
  auto Known = Current->Answers.find(keyOf(What, Who));
  if (Known == Current->Answers.end())
    return nullptr;
  use(*Known->second);
  return Known->second.get();
}

Answer &Search::learn(const Request &What, const Asker &Who, clang::OptionalFileEntryRef File,
                      clang::SrcMgr::CharacteristicKind Kind) {
  StringRef Spelling = What.Spelling.str();
  Answer Fresh{{File, takeHit(Headers, Spelling), Kind},
               File ? Headers.getFileDirFlavor(*File) : Kind,
               drain(Spelling, File)};
  std::unique_ptr<Answer> &Known = Current->Answers[keyOf(What, Who)];
  if (!Known) {
    for (StringRef Part : llvm::split(Spelling, '/'))
      Fresh.Missed.push_back(&Current->ByName[Part]);
    Known = std::make_unique<Answer>(std::move(Fresh));
  }
  use(*Known);
  return *Known;
}

Reads Search::finish(llvm::function_ref<void()> Collect) {
  drain("", std::nullopt);
  Collect();
  // Without modules, that only opens included files again, perhaps under tidier names.
  if (!Reader)
    Disk.Present.clear();
  drain("", std::nullopt);
  Reads Result;
  auto AddAbsent = [&](Misses &Missed) {
    if (std::exchange(Missed.UsedBy, FileNumber) != FileNumber)
      llvm::append_range(Result.Absent, llvm::map_range(Missed.Paths, asPath));
  };
  AddAbsent(Current->Always);
  llvm::append_range(Result.Present, llvm::map_range(AlwaysPresent, asPath));
  for (Answer *Found : std::exchange(Used, {})) {
    for (Misses *Missed : Found->Missed)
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
