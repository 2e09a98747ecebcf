// Remembers where Clang found each header under each search path, and where it looked in vain.
#pragma once

#include "Extract/Clang/Confinement.h"
#include "Extract/Replay/Modules.h"
#include "Store/Freshness.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace catscan::replay {

/// The disk, with a log of lookups. It asks for an absent path only once.
class LoggedDisk : public llvm::vfs::ProxyFileSystem {
public:
  /// What lies under `Ignored` may change, and is not logged.
  explicit LoggedDisk(Path Ignored) : ProxyFileSystem(createDisk()), Ignored(Ignored) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &File) override;
  bool exists(const llvm::Twine &File) override { return static_cast<bool>(status(File)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &File) override;

  std::vector<Path> Present;
  std::vector<Path> Absent;
  /// Clang has found something that is there only in this working directory.
  bool FoundRelativePath = false;

private:
  template <typename Lookup> auto logged(const llvm::Twine &File, Lookup Ask);

  Path Ignored;
  llvm::DenseSet<Name> KnownAbsent;
};

/// An `#include` or a `__has_include`, as written.
struct Request {
  Name Spelling;
  bool Angled = false;
  bool Next = false;
};

/// The file in which a request stands.
struct Asker {
  clang::OptionalFileEntryRef File;
  /// The search folder in which it was found.
  clang::ConstSearchDirIterator Folder = nullptr;
  clang::SrcMgr::CharacteristicKind Kind = clang::SrcMgr::C_User;
};

struct Answer : Asker {
  /// What its folder alone makes it.
  clang::SrcMgr::CharacteristicKind FolderKind = clang::SrcMgr::C_User;
  Path OnDisk;
  /// The absent paths that bear the name of a part of the spelling.
  llvm::SmallVector<struct Misses *, 2> Missed;
  /// Including it imports a module.
  bool Modular = false;
  uint32_t UsedBy = 0;
};

struct Misses {
  llvm::SetVector<Name> Paths;
  uint32_t UsedBy = 0;
};

class Search {
public:
  Search(ModuleGate &Clang, LoggedDisk &Disk);

  /// Starts a file. The options' address stands for them and for the working directory, so they
  /// must outlive this object. Empty if the source cannot be opened.
  clang::OptionalFileEntryRef start(Path Source, const clang::HeaderSearchOptions &Options);

  /// Null if Clang has not yet been asked under this search path. Counts as read by the file.
  const Answer *recall(const Request &What, const Asker &Who);
  /// Notes what Clang has just answered.
  Answer &learn(const Request &What, const Asker &Who, clang::OptionalFileEntryRef File,
                clang::SrcMgr::CharacteristicKind Kind);

  /// Runs `Collect`, ends the file, and returns at least all that it depended on, unsorted.
  Reads finish(llvm::function_ref<void()> Collect);

private:
  using Key = std::tuple<Name, const void *, const void *, unsigned>;

  struct Route {
    llvm::DenseMap<Key, std::unique_ptr<Answer>> Answers;
    llvm::StringMap<Misses> ByName;
    Misses Always;
  };

  static Key keyOf(const Request &What, const Asker &Who);
  Path drain(StringRef Spelling, clang::OptionalFileEntryRef Found);
  void use(Answer &Found);

  clang::ASTReader *Reader;
  clang::Preprocessor &PP;
  clang::HeaderSearch &Headers;
  LoggedDisk &Disk;
  std::map<const clang::HeaderSearchOptions *, Route> Routes;
  Route *Current = nullptr;
  /// Files that Clang read for no one request, such as header maps.
  llvm::SetVector<Name> AlwaysPresent;
  llvm::DenseSet<Name> EverPresent;

  uint32_t FileNumber = 0;
  Answer Main;
  std::vector<Answer *> Used;
};

} // namespace catscan::replay
