// Moves a new finding to the place that the change touched. That is where its author looks, and
// GitHub shows a finding in a pull request only if its line is in the diff.
#pragma once

#include "Checks/Finding.h"
#include "Diff/Snapshot.h"
#include "Model/Project.h"

#include <map>

namespace catscan {

class ChangedSide {
public:
  /// `Copy` is null if the base is an index. `CommandFiles` describe the build, as project files
  /// and lock files do.
  ChangedSide(const Project &Base, const Project &Head, ArrayRef<Finding> Findings,
              const Snapshot *Copy, ArrayRef<Path> CommandFiles);

  /// With `ByBuild`, the cause is known to be a change of order or of a package.
  void move(Finding &F, bool ByBuild) const;

private:
  /// The files that define each piece of code.
  using Definitions = std::map<CodeRef, std::set<Path>>;

  /// A line of a build file, between the first and the last that changed.
  struct Line {
    Location Where;
    std::string Text;
    bool New = false;
  };

  void addLines(Path File);
  bool isAdded(const Participant &P) const;
  std::optional<Location> buildLineFor(const Finding &F) const;

  Definitions Before;
  Definitions After;
  const Snapshot *Copy;
  /// The new ones first.
  std::vector<Line> Lines;
};

} // namespace catscan
