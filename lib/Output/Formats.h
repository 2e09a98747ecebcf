// The formats that findings can be printed in.
#pragma once

#include "Findings/Report.h"
#include "Model/FactNeeds.h"

namespace catscan {

struct Format {
  /// What `--format` and `--save` call it.
  StringRef Id;
  void (*Print)(const Report &, llvm::raw_ostream &) = nullptr;
  /// For what it shows besides the findings.
  std::initializer_list<FactNeed> Needs;
};

/// Null if there is none of that name.
const Format *findFormat(StringRef Id);

std::vector<std::string> formatNames();

} // namespace catscan
