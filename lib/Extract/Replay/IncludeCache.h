// Remembers where Clang found each header under each search path, and where it looked in vain.
#pragma once

#include "Extract/Clang/Confinement.h"
#include "Extract/Clang/RecordingFileSystem.h"
#include "Extract/Replay/ModuleGate.h"
#include "Store/Freshness.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace catscan::replay {

/// The disk, with a log of lookups. It asks for an absent path only once.
class LoggingFileSystem : public ObservedFileSystem {
public:
  explicit LoggingFileSystem(Path ModuleCache) : ObservedFileSystem(createDisk(), ModuleCache) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &File) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &File) override;

  std::vector<Path> Present;
  std::vector<Path> Absent;
  /// Clang has found something that is there only in this working directory.
  bool FoundRelativePath = false;

private:
  void record(Path File, bool Found) override { (Found ? Present : Absent).push_back(File); }
  template <typename Lookup> auto askOnce(const llvm::Twine &File, Lookup Query);

  llvm::DenseSet<Name> KnownAbsent;
};

/// An `#include` or a `__has_include`, as written.
struct IncludeRequest {
  Name Spelling;
  bool Angled = false;
  bool Next = false;
};

/// The file in which a request stands.
struct Includer {
  clang::OptionalFileEntryRef File;
  /// The search folder in which it was found.
  clang::ConstSearchDirIterator Folder = nullptr;
  clang::SrcMgr::CharacteristicKind Kind = clang::SrcMgr::C_User;
};

struct IncludeResult : Includer {
  /// What its folder alone makes it.
  clang::SrcMgr::CharacteristicKind FolderKind = clang::SrcMgr::C_User;
  Path OnDisk;
  /// The absent paths that bear the name of a part of the spelling.
  llvm::SmallVector<struct AbsentPaths *, 2> Missed;
  /// Including it imports a module.
  bool Modular = false;
  uint32_t UsedBy = 0;
};

struct AbsentPaths {
  llvm::SetVector<Name> Paths;
  uint32_t UsedBy = 0;
};

class IncludeCache {
public:
  IncludeCache(ModuleGate &Clang, LoggingFileSystem &Disk);

  /// Starts a file. The options' address stands for them and for the working directory, so they
  /// must outlive this object. Empty if the source cannot be opened.
  clang::OptionalFileEntryRef start(Path Source, const clang::HeaderSearchOptions &Options);

  /// Null if Clang has not yet been asked under this search path. Counts as read by the file.
  const IncludeResult *lookup(const IncludeRequest &Request, const Includer &From);
  /// Notes what Clang has just answered.
  IncludeResult &record(const IncludeRequest &Request, const Includer &From,
                        clang::OptionalFileEntryRef File, clang::SrcMgr::CharacteristicKind Kind);

  /// Runs `Collect`, ends the file, and returns at least all that it depended on, unsorted.
  Reads finish(llvm::function_ref<void()> Collect);

private:
  using RequestKey = std::tuple<Name, const void *, const void *, unsigned>;

  struct SearchPathCache {
    llvm::DenseMap<RequestKey, std::unique_ptr<IncludeResult>> Results;
    llvm::StringMap<AbsentPaths> ByName;
    AbsentPaths Unattributed;
  };

  static RequestKey keyOf(const IncludeRequest &Request, const Includer &From);
  Path drainLog(StringRef Spelling, clang::OptionalFileEntryRef Found);
  void markUsed(IncludeResult &Found);

  clang::ASTReader *Reader;
  clang::Preprocessor &PP;
  clang::HeaderSearch &Headers;
  LoggingFileSystem &Disk;
  std::map<const clang::HeaderSearchOptions *, SearchPathCache> SearchPaths;
  SearchPathCache *Current = nullptr;
  /// Files that Clang read for no one request, such as header maps.
  llvm::SetVector<Name> UnattributedPresent;
  llvm::DenseSet<Name> EverPresent;

  uint32_t FileNumber = 0;
  IncludeResult Main;
  std::vector<IncludeResult *> Used;
};

} // namespace catscan::replay
