// Which dependencies a change to a patch file altered. patch-package, pnpm, Yarn and scripts in a
// Podfile apply such files to what they install.
#pragma once

#include "Support/Name.h"

#include <vector>

namespace catscan {

bool isPatch(Path File);

class PatchChange {
public:
  PatchChange(Path Patch, StringRef Before, StringRef After);

  /// Whether a file that git does not hold, or the package that it is in, is patched differently.
  bool reaches(Path File) const;

  const Path Patch;

private:
  /// The native code and its descriptions that are patched differently, as the patch names them.
  std::vector<std::string> Targets;
  /// No file could be made out, so only the patch's name tells what it is for.
  bool Opaque = false;
};

} // namespace catscan
