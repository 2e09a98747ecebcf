// Reads the text that `xcodebuild` prints.
#pragma once

#include "Inputs/Xcode/Task.h"

namespace catscan {

enum class BuildOutcome : uint8_t {
  /// The log ends before the build does.
  Unfinished,
  Succeeded,
  /// One of its builds failed, or was interrupted.
  Failed
};

struct BuildLog {
  /// The useful tasks. Of a task that ran twice, the later run.
  std::vector<Task> Tasks;
  /// The text is xcodebuild's, even if it holds no task.
  bool Recognised = false;
  BuildOutcome Outcome = BuildOutcome::Unfinished;
};

BuildLog parseBuildLog(StringRef Text);

} // namespace catscan
