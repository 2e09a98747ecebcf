// What catscan keeps of a method's or a function's code.
#pragma once

#include "Facts/Record.h"

namespace catscan {

struct Body {
  /// Equal for bodies with the same tokens. 0 when the code was not seen.
  uint64_t Hash = 0;

  CATSCAN_RECORD(Body, Hash);
};

/// What a unit's code holds besides its methods.
struct UnitCode {
  CATSCAN_RECORD(UnitCode);
};

} // namespace catscan
