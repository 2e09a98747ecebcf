// Tells whether a compiler parsed a file as catscan would. A plugin never sees the command that the
// build ran, so the two are compared by what Clang's driver makes of them.
#pragma once

#include "Model/BuildPlan.h"

#include <map>

namespace catscan {

class FrontEndFlags {
public:
  /// Whether these arguments of `clang -cc1`, run in the step's folder, parse as the step does.
  bool match(const CompileStep &Step, ArrayRef<std::string> Arguments);

private:
  using Words = std::vector<std::string>;

  /// Most steps of a build share their flags, and the driver is slow.
  std::map<std::tuple<Path, Language, Words>, Words> ByFlags;
};

} // namespace catscan
