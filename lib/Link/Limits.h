// Bounds on how link steps may feed each other.
#pragma once

#include "Model/Project.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

class LinkLimits {
public:
  /// Steps and libraries that each need the next.
  static constexpr unsigned MaxDepth = 256;
  /// Copies of one file in one link, by way of archives that hold other archives.
  static constexpr unsigned MaxCopies = 1000;

  /// Runs `Read`, which reads `File` and what that needs, unless a limit is passed.
  void within(Path File, unsigned Copies, llvm::function_ref<void()> Read) {
    if (Depth < MaxDepth && Copies <= MaxCopies) {
      ++Depth;
      Read();
      --Depth;
    } else if (!Passed) {
      Passed = {File, Copies > MaxCopies
                          ? text("one link takes {0} more than {1} times, which is the limit",
                                 displayPath(File), MaxCopies)
                          : text("{0} is needed by way of more than {1} libraries or link steps, "
                                 "which is the limit",
                                 displayPath(File), MaxDepth)};
    }
  }

  /// The first limit that was passed. What lay beyond it is left out.
  std::optional<Gap> Passed;

private:
  unsigned Depth = 0;
};

} // namespace catscan
