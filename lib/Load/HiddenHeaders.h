// A `.d` file lists the headers that were found, and not the places that were tried first. So a
// build does not notice a new header that hides an old one, and keeps the old object.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

namespace catscan {

/// It does not know the order of the search or how an include was spelt, so it errs towards a
/// parse.
class HiddenHeaders {
public:
  /// Notes where a step looks: along its search path, and beside the files that it read. Add every
  /// step before asking.
  void add(const CompileStep &Step, ArrayRef<Path> Read);

  /// Whether another header that an include of this one could mean may have appeared since then.
  bool mayBeHidden(Path Header, llvm::sys::TimePoint<> Since);

private:
  struct Entry {
    /// A folder or a header map.
    Path Place;
    Path File;
  };

  void addPlace(Path Place);
  llvm::sys::TimePoint<> newestRival(Path Header) const;

  llvm::DenseSet<Name> Places;
  llvm::DenseSet<Name> Headers;
  /// What the places hold, by name in lower case.
  llvm::StringMap<llvm::SmallVector<Entry, 1>> Entries;
  llvm::DenseMap<Name, llvm::sys::TimePoint<>> Newest;
};

} // namespace catscan
