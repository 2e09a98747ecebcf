// The options that choose which findings a team hears of, and where they go.
#pragma once

#include "Findings/Allowed.h"
#include "Support/PathPatterns.h"

#include <functional>

namespace catscan {

struct Format;

struct WorkflowOptions {
  /// Unset if the nearest one is to be read; an empty path if none is.
  std::optional<Path> ConfigFile;
  /// Whether that file named the inputs.
  bool ConfiguredInputs = false;
  /// Left out of the analysis, and so out of the report too.
  PathPatterns Excluded;
  /// Analysed, but not reported on.
  PathPatterns Hidden;
  std::vector<AllowedConflict> Allowed;
  bool ListUnused = false;

  Path Baseline;
  /// `--write-baseline`.
  Path NewBaseline;
  /// A git revision, or the name of an index.
  std::optional<std::string> DiffBase;
  std::vector<std::pair<const Format *, Path>> Saves;

  /// Set while the base of a change is loaded: it gets the steps before any file is parsed.
  std::function<void(Project &)> Rewrite;
};

} // namespace catscan
