// Which packages a change to a lock file added or upgraded.
#pragma once

#include "Support/Name.h"

#include <map>

namespace catscan {

/// By the name of a package's folder, all that the lock file pins of it.
using Pins = std::map<std::string, std::string>;

/// Whether it is a lock file of CocoaPods, Swift packages, Carthage, npm, Yarn, pnpm or Bun.
bool isLockFile(Path File);

/// What cannot be understood is left out.
Pins readPins(Path LockFile, StringRef Text);

class LockChange {
public:
  LockChange(Path LockFile, StringRef Before, StringRef After)
      : LockFile(LockFile), Before(readPins(LockFile, Before)), After(readPins(LockFile, After)) {}

  /// Whether the change may have altered a dependency's file. In the lock file's own folder, only a
  /// package that is pinned alike on both sides is taken to be as it was.
  bool reaches(Path File) const;

  const Path LockFile;

private:
  Pins Before;
  Pins After;
};

} // namespace catscan
