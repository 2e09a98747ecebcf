// Reads the text that `xcodebuild` prints.
#pragma once

#include "Inputs/Xcode/Task.h"

namespace catscan {

struct BuildLog {
  /// The useful tasks. Of a task that ran twice, the later run.
  std::vector<Task> Tasks;
  /// The text is xcodebuild's, even if it holds no task.
  bool Recognised = false;
};

BuildLog parseBuildLog(StringRef Text);

} // namespace catscan
