// The formats that findings can be printed in.
#pragma once

#include "Findings/Report.h"

namespace catscan {

struct Format {
  /// What `--format` and `--save` call it.
  StringRef Id;
  void (*Print)(const Report &, llvm::raw_ostream &) = nullptr;
};

/// Null if there is none of that name.
const Format *findFormat(StringRef Id);

std::vector<std::string> formatNames();

} // namespace catscan
