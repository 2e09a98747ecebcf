#pragma once

#include "Model/Project.h"

namespace catscan {

/// The facts of each source that was read, then those of the binaries.
inline std::vector<const Unit *> unitsOf(const Project &Steps) {
  std::vector<const Unit *> Units;
  for (const CompileStep &Step : Steps.Compiles)
    if (Step.Facts)
      Units.push_back(&*Step.Facts);
  for (const Binary &File : Steps.Binaries)
    llvm::append_range(Units, llvm::make_pointer_range(File.Units));
  return Units;
}

} // namespace catscan
