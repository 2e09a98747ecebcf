// The findings to show while one file is compiled or tidied. The compiler plugin and the clang-tidy
// module both go through here.
#pragma once

#include "Checks/Registry.h"
#include "Model/Project.h"

namespace catscan {

struct OneFileOptions {
  std::vector<const CheckInfo *> Checks;
  CheckOptions Settings;
  Linker LinkedBy = Linker::Unknown;
  /// The rest of the program. Without it, only the file is in view.
  Path Index;

  /// Takes the value of a user's option that names a linker.
  Error setLinker(StringRef Word);
  /// Takes a list of prefixes, separated by commas or semicolons.
  void setPrefixes(StringRef List);
};

struct OneFileReport {
  /// Each finding of the program belongs to one file, so that a run over all files lists it once.
  /// A finding that the index does not have belongs to the file whose change caused it.
  std::vector<Finding> Own;
  /// The findings that the file has a participant in, but that belong to another file.
  std::vector<Finding> Shared;
  /// Why findings may be missing. Empty if the index is complete.
  std::string Caveat;
};

/// `Fresh` replaces the facts that the index has of its source. `Object` may be empty if it is not
/// known. Fails if the index cannot be read.
Expected<OneFileReport> checkOneFile(Unit Fresh, Path Object, const OneFileOptions &Options);

} // namespace catscan
