#include "Diff/Snapshot.h"

#include "Inputs/LinkLine.h"
#include "Model/Package.h"
#include "Support/Files.h"
#include "Support/Repository.h"
#include "Support/Text.h"

namespace catscan {
namespace fs = llvm::sys::fs;

/// How far above the work tree a project may reach with `..`.
static constexpr unsigned MaxLevelsUp = 3;
static constexpr unsigned MaxSubmoduleDepth = 16;
static constexpr uint64_t MaxComparedBytes = 16 << 20;

/// Most of a repository's bytes, and nothing that catscan reads.
static bool isMedia(Path File) {
  return llvm::is_contained({".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".pdf", ".psd",
                             ".svg", ".mp3", ".mp4", ".m4a", ".mov", ".wav", ".caf", ".ttf", ".otf",
                             ".zip"},
                            StringRef(extensionOf(File).lower()));
}

static fs::file_type typeOf(Path File) { return fs::get_file_type(File.str(), /*Follow=*/false); }

/// git may change line ends on checkout.
static bool sameText(StringRef A, StringRef B) {
  auto Kept = [](StringRef Text) {
    return llvm::make_filter_range(Text, [](char C) { return C != '\r'; });
  };
  return A == B || llvm::equal(Kept(A), Kept(B));
}

Snapshot::Snapshot(Path Root, Path BuildDir)
    : Root(Root), RealRoot(realPath(Root)), BuildDir(BuildDir), Outermost(Root) {
  for (unsigned Level = 0; Level < MaxLevelsUp && parentOf(Outermost).str().size() > 1; ++Level)
    Outermost = parentOf(Outermost);
}

Error Snapshot::unpack(StringRef Commit) {
  if (Error Failed = Temporary.create("catscan-base"))
    return Failed;
  std::ignore = fs::create_directories(placeOf(Root).str());
  if (Error Failed = unpack(Git(Root), Commit, 0))
    return Failed;

  for (Path Inner = Root; Inner != Outermost; Inner = parentOf(Inner)) {
    std::error_code Code;
    for (fs::directory_iterator It(parentOf(Inner).str(), Code), End; It != End && !Code;
         It.increment(Code))
      makeLink(It->path(), It->path());
  }
  // With every folder made first, no link can stand where another's folder should.
  for (Path File : llvm::concat<Path>(ToBorrow, llvm::make_first_range(StoredLinks)))
    Full |= fs::create_directories(parentOf(placeOf(File)).str()) == std::errc::no_space_on_device;
  for (const auto &[File, Target] : StoredLinks)
    makeLink(File, toCopy(Path(Target)).str());
  for (Path File : ToBorrow)
    borrow(File);
  if (Full)
    return makeError("cannot unpack the base into {0}: the disk is full", Temporary.path());
  return Error::success();
}

Error Snapshot::unpack(const Git &Repository, StringRef Commit, unsigned Depth) {
  std::vector<Git::Entry> Stored;
  std::vector<Git::Entry> Staged;
  if (Error Failed = llvm::joinErrors(Repository.tree(Commit).moveInto(Stored),
                                      Repository.index().moveInto(Staged)))
    return Failed;
  llvm::DenseMap<Name, StringRef> StagedObjects;
  for (const Git::Entry &Each : Staged)
    StagedObjects[Each.File] = Each.Object;

  std::vector<Git::Entry> Blobs;
  for (Git::Entry &Each : Stored) {
    Held.insert(Each.File);
    if (Each.Kind != GitEntryKind::Submodule) {
      if (!isMedia(Each.File))
        Blobs.push_back(std::move(Each));
    } else if (Depth < MaxSubmoduleDepth && fs::exists(Each.File.str() + "/.git") &&
               Repository.submodule(Each.File).commit(Each.Object)) {
      if (Error Failed = unpack(Repository.submodule(Each.File), Each.Object, Depth + 1))
        return Failed;
    } else {
      ToBorrow.push_back(Each.File);
      if (StagedObjects.lookup(Each.File) != Each.Object)
        InDoubt.push_back(Each.File);
    }
  }
  for (const Git::Entry &Each : Staged)
    if (!Held.contains(Each.File))
      Changes[Each.File] = Change::Added;
  if (Error Failed = Repository.read(Blobs, [&](const Git::Entry &Each, StringRef Bytes) {
        return add(Each, Bytes, StagedObjects.lookup(Each.File));
      }))
    return Failed;
  return borrowUntracked(Repository);
}

/// `Staged` is the file's object in the index.
Error Snapshot::add(const Git::Entry &Stored, StringRef Bytes, StringRef Staged) {
  if (Stored.Kind == GitEntryKind::Link) {
    StoredLinks.emplace_back(Stored.File, Bytes);
    if (Staged != Stored.Object)
      Changes[Stored.File] = Change::Edited;
    return Error::success();
  }
  if (Bytes.starts_with("version https://git-lfs.github.com/spec/")) {
    ToBorrow.push_back(Stored.File);
    if (Staged != Stored.Object)
      InDoubt.push_back(Stored.File);
    return Error::success();
  }

  auto Now = llvm::expectedToOptional(readFile(Stored.File));
  if (!Now || !sameText((*Now)->getBuffer(), Bytes))
    Changes[Stored.File] = Now ? Change::Edited : Change::Deleted;
  Path Copy = placeOf(Stored.File);
  std::ignore = fs::create_directories(parentOf(Copy).str());
  return writeFile(Copy, Bytes);
}

bool Snapshot::isNewCode(Path File) const {
  StringRef Below = File.str().drop_front(Root.str().size());
  if (packageByLayout(Below).IsDependency || Below.contains("/Pods/") ||
      (!pathBelow(BuildDir, Root) && pathBelow(BuildDir, File)))
    return false;
  return languageOf(Below) != Language::Other || looksLinkable(fileName(File)) ||
         Below.contains(".xcodeproj/") ||
         (Below.contains(".framework/") && extensionOf(File).empty());
}

Error Snapshot::borrowUntracked(const Git &Repository) {
  for (bool Ignored : {false, true}) {
    Expected<std::vector<Path>> Files = Repository.untracked(Ignored);
    if (!Files)
      return Files.takeError();
    for (Path File : *Files) {
      if (Held.contains(File) || isUnder(File.str(), Temporary.path().str()))
        continue;
      if (!Ignored && isNewCode(File))
        Changes[File] = Change::Added;
      else
        ToBorrow.push_back(File);
    }
  }
  return Error::success();
}

/// Does nothing if the name is taken.
void Snapshot::makeLink(Path File, StringRef Target) {
  Full |= fs::create_link(Target, placeOf(File).str()) == std::errc::no_space_on_device;
}

/// A folder's contents are linked one by one, so that `Pods/..` leads to the copy.
void Snapshot::borrow(Path File) {
  if (realPath(parentOf(placeOf(File))) != parentOf(placeOf(File)))
    return;
  makeLink(File, File.str());
  if (typeOf(File) == fs::file_type::directory_file)
    enter(File);
}

Path Snapshot::enter(Path Folder) {
  Folder = spelt(Folder);
  if (!isUnder(Folder.str(), Outermost.str()))
    return Folder;
  Path Place = placeOf(Folder);
  if (Folder == Outermost || realPath(Place) == Place)
    return Place;
  enter(parentOf(Folder));
  bool Borrowed = typeOf(Place) == fs::file_type::symlink_file;
  if (Borrowed && Held.contains(Folder) && typeOf(Folder) != fs::file_type::directory_file)
    return Place;
  if (realPath(parentOf(Place)) != parentOf(Place) || (Borrowed && fs::remove(Place.str())) ||
      fs::create_directory(Place.str()) || !Borrowed)
    return Place;
  std::error_code Code;
  for (fs::directory_iterator It(Folder.str(), Code), End; It != End && !Code; It.increment(Code))
    makeLink(It->path(), It->path());
  return Place;
}

/// With the root spelt as `Root` is.
Path Snapshot::spelt(Path File) const {
  if (isUnder(File.str(), Root.str()) || !isUnder(File.str(), RealRoot.str()))
    return File;
  return (Root.str() + File.str().drop_front(RealRoot.str().size())).str();
}

std::optional<Snapshot::Change> Snapshot::changeOf(Path File) const {
  auto Found = Changes.find(spelt(containerOf(File)));
  return Found == Changes.end() ? std::nullopt : std::optional(Found->second);
}

std::pair<std::string, std::string> Snapshot::textsOf(Path File) const {
  auto TextOf = [](Path Side) {
    return llvm::expectedToOptional(readText(Side, MaxComparedBytes)).value_or("");
  };
  return {TextOf(toCopy(File)), TextOf(File)};
}

bool Snapshot::isInDoubt(Path File) const {
  return llvm::any_of(
      InDoubt, [&](Path Place) { return isUnder(spelt(containerOf(File)).str(), Place.str()); });
}

Path Snapshot::toCopy(Path File) const {
  Path Spelt = spelt(File);
  return isUnder(Spelt.str(), Root.str()) && !isUnder(File.str(), Temporary.path().str())
             ? placeOf(Spelt)
             : File;
}

std::vector<std::string> Snapshot::toCopy(std::vector<std::string> Words) const {
  for (std::string &Word : Words)
    if (size_t Start = Word.find('/'); Start != std::string::npos)
      Word.replace(Start, std::string::npos, toCopy(Path(Word.substr(Start))).str());
  return Words;
}

StringRef Snapshot::fromCopy(StringRef File) const {
  return isUnder(File, Temporary.path().str()) ? File.drop_front(Temporary.path().str().size())
                                               : File;
}

std::string Snapshot::scrub(StringRef Message) const {
  std::string Result = Message.str();
  for (const std::string &Prefix :
       {displayPath(placeOf(absolutePath("."))) + "/", displayPath(Temporary.path())})
    Result = llvm::join(llvm::split(Result, Prefix), "");
  return Result;
}

} // namespace catscan
