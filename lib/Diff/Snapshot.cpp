#include "Diff/Snapshot.h"

#include "Diff/FileKinds.h"
#include "Diff/Manifests.h"
#include "Diff/Patches.h"
#include "Model/Language.h"
#include "Model/Package.h"
#include "Support/Files.h"
#include "Support/Folders.h"
#include "Support/Repository.h"
#include "Support/Text.h"

#include "llvm/ADT/SetVector.h"

namespace catscan {
namespace fs = llvm::sys::fs;

/// How far above the work tree a project may reach with `..`.
static constexpr unsigned MaxLevelsUp = 3;
static constexpr unsigned MaxSubmoduleDepth = 16;
static constexpr size_t MaxPathBytes = 4096;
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

/// A time of last reading that is long past, so that the next reading changes it.
static constexpr llvm::sys::TimePoint<> Unread{std::chrono::hours(24)};

static Error writeBlank(Path File) {
  if (Error Failed = writeFile(File, "\n"))
    return Failed;
  if (int Descriptor = -1; !fs::openFileForWrite(File.str(), Descriptor, fs::CD_OpenExisting)) {
    std::ignore =
        fs::setLastAccessAndModificationTime(Descriptor, Unread, std::chrono::system_clock::now());
    std::ignore = fs::closeFile(Descriptor);
  }
  return Error::success();
}

static bool wasRead(Path Blank) {
  fs::file_status Status;
  return fs::status(Blank.str(), Status) || Status.getLastAccessedTime() != Unread;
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
  identify();

  for (Path Inner = Root; Inner != Outermost; Inner = parentOf(Inner))
    for (Path Neighbour : listFolder(parentOf(Inner)))
      lend(Neighbour);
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

  llvm::StringSet<> Missing = Repository.missing(Commit);
  std::vector<Git::Entry> Blobs;
  for (Git::Entry &Each : Stored) {
    Held.insert(Each.File);
    if (Each.Kind != GitEntryKind::Submodule) {
      if (isMedia(Each.File))
        continue;
      if (!Missing.contains(Each.Object))
        Blobs.push_back(std::move(Each));
      else if (Error Failed = addLacking(Each, StagedObjects.lookup(Each.File)))
        return Failed;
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

/// For a file whose bytes a partial clone has not fetched. That matters only if it is read.
Error Snapshot::addLacking(const Git::Entry &Stored, StringRef Staged) {
  Path File = Stored.File;
  bool IsThere = fs::exists(File.str());
  // A sparse checkout leaves it out on both sides.
  if (Staged == Stored.Object && !IsThere)
    return Error::success();
  if (Stored.Kind == GitEntryKind::Link)
    return lackedByClone(File);
  Lacking.insert(File);
  Changes[File] = IsThere ? Change::Edited : Change::Deleted;
  // Loading only skims these, so the work tree's will do until a finding depends on one.
  if (isManifest(File) ? !isCodeOrProject(File)
                       : isLockFile(File) || languageOf(File.str()) == Language::Swift) {
    if (IsThere)
      ToBorrow.push_back(File);
    return Error::success();
  }
  Blanks.push_back(File);
  std::ignore = fs::create_directories(parentOf(placeOf(File)).str());
  return writeBlank(placeOf(File));
}

Path Snapshot::lackedAndRead() const {
  if (Blanks.empty())
    return {};
  // Not every disk notes when a file is read.
  Path Probe = absolutePath("catscan-probe", Temporary.path());
  bool Noted = !llvm::errorToBool(writeBlank(Probe)) && !wasRead(Probe) &&
               !llvm::errorToBool(readFile(Probe).takeError()) && wasRead(Probe);
  auto Found = llvm::find_if(
      Blanks, [&](Path File) { return Noted ? wasRead(placeOf(File)) : mayBeRead(File); });
  return Found == Blanks.end() ? Path() : *Found;
}

bool Snapshot::isNewCode(Path File) const {
  StringRef Below = File.str().drop_front(Root.str().size());
  if (packageByLayout(Below).IsDependency || Below.contains("/Pods/") ||
      (!pathBelow(BuildDir, Root) && pathBelow(BuildDir, File)))
    return false;
  // A lock file that was never in git says nothing about the change.
  return !isLockFile(Below) && (isCodeOrProject(Below) || isManifest(Below) || isPatch(Below));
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

/// git stores each hard link as a file of its own.
static void joinIfEqual(Path First, Path Second) {
  auto One = llvm::expectedToOptional(readFile(First));
  auto Other = llvm::expectedToOptional(readFile(Second));
  if (One && Other && (*One)->getBuffer() == (*Other)->getBuffer() &&
      !fs::equivalent(First.str(), Second.str()) && !fs::remove(Second.str()) &&
      fs::create_hard_link(First.str(), Second.str()))
    std::ignore = fs::copy_file(First.str(), Second.str());
}

/// Call once all that git holds and all changes are known.
void Snapshot::identify() {
  auto Add = [&](Path File) {
    for (Path Folder = parentOf(File);
         isUnder(Folder.str(), Root.str()) && Folders.insert(Folder).second;)
      Folder = parentOf(Folder);
    fs::file_status Status;
    if (fs::status(File.str(), Status, /*follow=*/false) || !fs::is_regular_file(Status))
      return;
    HardLinked |= Status.getLinkCount() > 1 && Changes.contains(File);
    if (Path First = ById.try_emplace(Status.getUniqueID(), File).first->second;
        First != File && !Lacking.contains(First) && !Lacking.contains(File))
      joinIfEqual(placeOf(First), placeOf(File));
  };
  llvm::for_each(heldFiles(), Add);
  llvm::for_each(llvm::make_first_range(Changes), Add);
}

std::vector<Path> Snapshot::heldFiles() const {
  std::vector<Path> Files;
  for (Name File : Held)
    Files.emplace_back(File.str());
  llvm::sort(Files);
  return Files;
}

/// What a link that git does not hold leads to, if git holds that or the change added it.
Path Snapshot::trackedBehind(Path File) const {
  if (knows(File))
    return {};
  if (typeOf(File) == fs::file_type::symlink_file) {
    Path Target = gitName(realPath(File));
    return knows(Target) || Folders.contains(Target) ? Target : Path();
  }
  std::optional<fs::UniqueID> Id = HardLinked ? fileId(File) : std::nullopt;
  Path Target = Id ? ById.lookup(*Id) : Path();
  return Changes.contains(Target) ? Target : Path();
}

/// Lets the copy's name for a file lead to the work tree's file, or to the base's if there is one.
void Snapshot::lend(Path File) {
  Path Target = trackedBehind(File);
  makeLink(File, Target.empty() ? File.str() : placeOf(Target).str());
}

/// A folder's contents are linked one by one, so that `Pods/..` leads to the copy.
void Snapshot::borrow(Path File) {
  if (realPath(parentOf(placeOf(File))) != parentOf(placeOf(File)))
    return;
  lend(File);
  if (typeOf(File) == fs::file_type::directory_file) {
    enter(File);
    redirectLinksBelow(File);
  }
}

/// As from `node_modules` to a package of the workspace, or from `Pods/Headers` to a local pod.
void Snapshot::redirectLinksBelow(Path Folder) {
  if (Changes.empty())
    return;
  llvm::SetVector<Name> Holders;
  visitBelow(Folder, [&](StringRef File, fs::file_type Type) {
    if ((HardLinked || Type == fs::file_type::symlink_file) &&
        !isUnder(File, Temporary.path().str()) && !trackedBehind(File).empty())
      Holders.insert(parentOf(File));
  });
  for (Name Holder : Holders)
    enter(Holder.str());
}

bool Snapshot::isInside(Path Place) const {
  return isUnder(realPath(Place).str(), Temporary.path().str());
}

Path Snapshot::enter(Path Folder) {
  Folder = spelt(Folder);
  if (!isUnder(Folder.str(), Outermost.str()))
    return Folder;
  Path Place = placeOf(Folder);
  if (Folder == Outermost || isInside(Place))
    return Place;
  enter(parentOf(Folder));
  bool Borrowed = typeOf(Place) == fs::file_type::symlink_file;
  if (Borrowed && typeOf(Folder) != fs::file_type::directory_file &&
      (Held.contains(Folder) || !trackedBehind(Folder).empty()))
    return Place;
  if (realPath(parentOf(Place)) != parentOf(Place) || (Borrowed && fs::remove(Place.str())) ||
      fs::create_directory(Place.str()) || !Borrowed)
    return Place;
  for (Path Entry : listFolder(Folder))
    lend(Entry);
  return Place;
}

/// With the root spelt as `Root` is, by whichever link the path enters the work tree.
Path Snapshot::spelt(Path File) const {
  if (isUnder(File.str(), Root.str()) || isUnder(File.str(), Temporary.path().str()) ||
      !File.str().starts_with("/") || File.str().size() > MaxPathBytes)
    return File;
  if (Path Found = Spellings.lookup(File); !Found.empty())
    return Found;
  Path Result = File;
  if (Path Folder = spelt(parentOf(File)); Folder != parentOf(File))
    Result = (Folder.str() + File.str().drop_front(parentOf(File).str().size())).str();
  else if (Path Real = realPath(File); !Real.empty() && isUnder(Real.str(), RealRoot.str()))
    Result = (Root.str() + Real.str().drop_front(RealRoot.str().size())).str();
  return Spellings[File] = Result;
}

Path Snapshot::gitName(Path File) const {
  File = spelt(File);
  if (File.empty() || knows(File))
    return File;
  auto [Entry, New] = GitNames.try_emplace(File, File);
  if (!New)
    return Entry->second;
  // A file that the change deleted has only its folders left.
  Path There = File;
  while (!There.empty() && !fs::exists(There.str()))
    There = parentOf(There);
  Path Real = spelt((realPath(There).str() + File.str().drop_front(There.str().size())).str());
  if (knows(Real))
    Entry->second = Real;
  else if (std::optional<fs::UniqueID> Id = fileId(File))
    Entry->second = ById.lookup_or(*Id, File);
  return Entry->second;
}

std::optional<Snapshot::Change> Snapshot::changeOf(Path File) const {
  auto Found = Changes.find(gitName(containerOf(File)));
  return Found == Changes.end() ? std::nullopt : std::optional(Found->second);
}

std::pair<std::string, std::string> Snapshot::textsOf(Path File) const {
  auto TextOf = [](Path Side) { return textOrNothing(Side, MaxComparedBytes); };
  return {lacks(File) ? "" : TextOf(toCopy(File)), TextOf(File)};
}

bool Snapshot::isInDoubt(Path File) const {
  File = containerOf(File);
  if (changeOf(realPath(File)) && fs::equivalent(toCopy(File).str(), File.str()))
    return true;
  return llvm::any_of(InDoubt,
                      [&](Path Place) { return pathBelow(Place, gitName(File)).has_value(); });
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
