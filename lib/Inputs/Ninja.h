// Reads link commands out of a `build.ninja`, without running Ninja.
#pragma once

#include "Support/Name.h"

#include <string>
#include <vector>

namespace catscan {

/// One build statement, with its variables expanded.
struct NinjaLink {
  std::string Command;
  /// Ninja writes this file only while the command runs.
  std::string ResponseFile, ResponseFileContent;
  /// CMake's `OBJECT_DIR`, which names the target.
  std::string ObjectFolder;
};

/// The statements whose rule has "link" in its name, as those of CMake, Meson and GN have.
Expected<std::vector<NinjaLink>> readNinjaLinks(Path File);

} // namespace catscan
