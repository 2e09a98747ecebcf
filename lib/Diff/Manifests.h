// Which packages a change to a list of dependencies may have added or upgraded. This is all there
// is to go by where git holds no lock file.
#pragma once

#include "Diff/LockFiles.h"

#include <set>

namespace catscan {

/// Whether it is a Podfile, podspec, package.json, Package.swift, Cartfile or Xcode project.
bool isManifest(Path File);

/// What the manifest asks of each package. The name "" has the code that may bear on any of them.
Pins readRequirements(Path Manifest, StringRef Text);

class ManifestChange {
public:
  ManifestChange(Path Manifest, StringRef Before, StringRef After);

  /// Whether the manifest has a say in the folder that holds this file of a dependency.
  bool governs(Path File) const;

  /// Whether what is asked of the package changed.
  bool names(StringRef Package) const;

  /// Whether the change may have altered a dependency's file, if nothing pins that dependency. A
  /// package that is asked for alike on both sides is taken to be as it was. Any other may have
  /// come with one that changed, unless what is installed shows that it did not.
  bool reaches(Path File) const;

  const Path Manifest;
  /// The packages that only the new side asks for.
  std::set<std::string> Added;

private:
  bool bringsPods() const;

  Installer Owner;
  Pins Wanted;
  /// Those of `Wanted` that were not asked for like this.
  std::set<std::string> Changed;
  std::set<std::string> Dropped;
};

} // namespace catscan
