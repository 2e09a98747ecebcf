// The work tree as it was at a commit, in a temporary folder.
//
// The copy keeps the work tree's whole path below that folder, so that it reads as the work tree
// does. What git does not hold is borrowed through symbolic links: Pods, build folders and the work
// tree's neighbours. A link among those that leads to what git holds leads into the copy.
#pragma once

#include "Diff/Git.h"
#include "Support/SignalCleanup.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <set>

namespace catscan {

class Snapshot {
public:
  enum class Change : uint8_t { Added, Edited, Deleted };

  /// Untracked code, and untracked files that describe it, count as added, unless they are ignored,
  /// or lie in a dependency or in `BuildDir`.
  Snapshot(Path Root, Path BuildDir);

  /// Call once, before anything else. An empty `Commit` has no files.
  Error unpack(StringRef Commit);

  // Unless they say otherwise, these take and give the work tree's paths.

  /// The name that git has for the file, which may be reached through a link or in another case.
  /// One that git does not know keeps its name.
  Path gitName(Path File) const;

  const std::map<Path, Change> &changes() const { return Changes; }
  std::optional<Change> changeOf(Path File) const;

  /// The text of a build file or a lock file at the base, and now. "" if it is absent or too large.
  std::pair<std::string, std::string> textsOf(Path File) const;

  /// Whether the copy has the file from git, and not from the work tree.
  bool holds(Path File) const { return Held.contains(gitName(File)); }
  std::vector<Path> heldFiles() const;

  /// Whether a partial clone has not fetched the base's version of the file.
  bool lacks(Path File) const { return Lacking.contains(gitName(File)); }

  /// One such file that has been read from the copy, if there is any.
  Path lackedAndRead() const;

  /// Whether the file may have changed, though the copy has the work tree's: it is in Git LFS, in
  /// a submodule that lacks the commit, or behind a link that leads back to the work tree.
  bool isInDoubt(Path File) const;

  /// The copy's path for one in the work tree. Any other stays.
  Path toCopy(Path File) const;

  /// The same for the words of a command, where a path may follow a flag, as in `-I/path`.
  std::vector<std::string> toCopy(std::vector<std::string> Words) const;

  /// Makes a folder in or near the work tree a real one in the copy, so that `..` stays in the
  /// copy, and returns its path there. A folder further away stays.
  Path enter(Path Folder);

  /// Whether a path of the copy is there, and stays in the copy wherever links lead.
  bool isInside(Path Place) const;

  /// Takes the temporary folder off a path.
  StringRef fromCopy(StringRef File) const;

  /// A message with the same done to the paths in it.
  std::string scrub(StringRef Message) const;

private:
  Path spelt(Path File) const;
  Path placeOf(Path File) const { return (Temporary.path().str() + File.str()).str(); }
  Error unpack(const Git &Repository, StringRef Commit, unsigned Depth);
  Error add(const Git::Entry &Stored, StringRef Bytes, StringRef Staged);
  Error addLacking(const Git::Entry &Stored, StringRef Staged);
  Error borrowUntracked(const Git &Repository);
  bool isNewCode(Path File) const;
  bool knows(Path File) const { return Held.contains(File) || Changes.contains(File); }
  void identify();
  Path trackedBehind(Path File) const;
  void borrow(Path File);
  void lend(Path File);
  void redirectLinksBelow(Path Folder);
  void makeLink(Path File, StringRef Target);

  Path Root;
  Path RealRoot;
  Path BuildDir;
  /// The highest folder whose contents the copy offers.
  Path Outermost;
  TemporaryFolder Temporary;
  bool Full = false;
  llvm::DenseSet<Name> Held;
  std::map<Path, Change> Changes;
  /// The folders that have a file of `Held` or `Changes` somewhere below them.
  llvm::DenseSet<Name> Folders;
  /// Those files, by what their names share.
  llvm::DenseMap<llvm::sys::fs::UniqueID, Path> ById;
  /// Whether a changed file has hard links.
  bool HardLinked = false;
  mutable llvm::DenseMap<Name, Path> Spellings;
  mutable llvm::DenseMap<Name, Path> GitNames;
  std::set<Path> Lacking;
  /// Those of `Lacking` for which the copy has a file that nothing must read.
  std::vector<Path> Blanks;
  std::vector<Path> InDoubt;
  /// Links come last, so that nothing is written through one. Each has its text.
  std::vector<std::pair<Path, std::string>> StoredLinks;
  std::vector<Path> ToBorrow;
};

} // namespace catscan
