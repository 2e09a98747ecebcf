// Whether what a build made can stand for what it was made from.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Chrono.h"

namespace catscan {

/// When files last changed. The sources of a project share most of their headers.
class MtimeCache {
public:
  using Time = std::optional<llvm::sys::TimePoint<>>;

  Time of(Path File);

  /// Whether both exist, and `Input` has not changed since `Made` was made.
  bool isNoNewer(Path Input, Path Made) { return of(Made) && of(Input) && of(Input) <= of(Made); }

  /// Whether the object is no older than its source, its flags and the files that its `.d` file
  /// lists, which go to `Read`. With no such file that cannot be told, unless the source includes
  /// nothing, as Swift's does not.
  std::optional<bool> isCurrent(const CompileStep &Step, std::vector<Path> *Read = nullptr);

private:
  ArrayRef<Path> flagFiles(Path Folder);

  llvm::DenseMap<Name, Time> Times;
  llvm::DenseMap<Name, std::vector<Path>> FlagFiles;
};

/// Whether the build's objects are of a format that catscan does not read.
bool makesForeignObjects(const BuildPlan &Plan);

} // namespace catscan
