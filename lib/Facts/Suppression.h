#pragma once

#include "Facts/Record.h"

namespace catscan {

/// A NOLINT comment, and the lines of its file that it covers.
struct Suppression {
  Location Where;
  uint32_t FirstLine = 0;
  uint32_t LastLine = 0;
  /// Globs separated by commas.
  Name Checks;

  CATSCAN_RECORD(Suppression, Where, FirstLine, LastLine, Checks);
};

} // namespace catscan
