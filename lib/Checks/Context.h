// What a check is given: one process, and the results that several checks share.
#pragma once

#include "Checks/Contest.h"

namespace catscan {

/// Settings of single checks.
struct CheckOptions {};

struct Context {
  Context(const Graph &Classes, const CheckOptions &Options)
      : Classes(Classes), Options(Options), Contests(findContests(Classes)) {}

  const Graph &Classes;
  const CheckOptions &Options;
  const std::vector<Contest> Contests;
};

} // namespace catscan
