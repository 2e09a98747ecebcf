// Turns Xcode's tasks, from a plan or a log, into steps.
#pragma once

#include "Inputs/Inputs.h"
#include "Inputs/Xcode/Task.h"

namespace catscan {

/// Keeps one configuration and architecture of each target. Returns which, as in
/// "Debug-iphonesimulator, arm64". Fails, with a clause that says what there is instead, if no
/// task suits `Wanted`.
Expected<std::string> selectTasks(std::vector<Task> &Tasks, const Variant &Wanted);

/// Objects that no task compiles, as Swift's are, become steps without a command.
PlannedBuild reduceTasks(std::vector<Task> Tasks, const Variant &Wanted);

/// The place of a file under
/// `PlannedBuild.build/Configuration-platform/Target.build/Objects-normal/arch`. Every field is
/// empty for any other file.
struct ObjectPlace {
  /// `TARGET_TEMP_DIR`.
  StringRef TargetFolder;
  StringRef BuildVariant, Arch;

  explicit ObjectPlace(StringRef File = "");
  StringRef target() const;
  /// Such as `Debug-iphonesimulator`.
  StringRef configurationFolder() const;
  /// `OBJROOT`.
  StringRef root() const;
};

/// Where a task's objects are. The result points into the task.
ObjectPlace placeOf(const Task &Given);

} // namespace catscan
