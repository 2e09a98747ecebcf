// Reads `task-store.msgpack`, in which Xcode 15 and later keep every planned command.
#pragma once

#include "Inputs/Xcode/Task.h"

namespace catscan {

/// The useful tasks, in no useful order. An error names the file and says what to do.
Expected<std::vector<Task>> readTaskStore(Path File);

} // namespace catscan
