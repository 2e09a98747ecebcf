// What the base's copy cannot show. It has the work tree's files in place of those that git does
// not hold, so a finding that involves one may be the change's doing.
#pragma once

#include "Checks/Finding.h"
#include "Diff/Manifests.h"
#include "Diff/Patches.h"
#include "Diff/Snapshot.h"
#include "Model/Project.h"

namespace catscan {

struct Doubt {
  /// The file that changed.
  Path Cause;
  Clause Says;
};

class Doubts {
public:
  /// `Copy` is null if the base is an index, which leaves no doubt. `BuildIsHeld` says that git has
  /// the commands that were given.
  Doubts(const Snapshot *Copy, const Project &Head, bool BuildIsHeld);

  /// Why the base may not have had this finding, if there is doubt.
  std::optional<Doubt> about(const Finding &F);

  /// The changed files that a build or a project is made from, though git does not hold the result.
  std::vector<Path> unseenBuildChanges() const;

private:
  /// What git does not hold of the way in which a source is built.
  enum class Unheld : uint8_t { Commands, PodsProject, Project };

  struct Description {
    Path File;
    std::string Before;
    std::string After;
  };

  void findUnheldBuilds(const Project &Head, bool BuildIsHeld);
  void readChange(Path File);
  std::optional<Doubt> about(Path File) const;
  std::optional<Doubt> aboutInstalled(Path File) const;
  std::optional<Doubt> aboutCopyOfOwn(Path File) const;
  std::optional<Doubt> aboutUse(Path File) const;

  const Snapshot *Copy;
  /// Those that changed and, if a manifest did, those that git holds.
  std::vector<LockChange> Locks;
  std::vector<ManifestChange> Manifests;
  std::vector<PatchChange> Patches;
  std::vector<Description> Descriptions;
  std::set<Unheld> Builds;
  /// The steps of those builds, by source.
  llvm::DenseMap<Name, const CompileStep *> Generated;
  llvm::DenseMap<Name, std::optional<Doubt>> Known;
};

} // namespace catscan
