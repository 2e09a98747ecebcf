// `--diff-base`: what a change introduced, and what it fixed.
#pragma once

#include "Findings/Selection.h"
#include "Load/LoadOptions.h"

namespace catscan {

/// What `--diff-base` names.
struct Base {
  /// As it was given.
  std::string Title;
  /// If this is empty, the base is `Commit`.
  Path Index;
  std::string Commit;
};

/// A revision stands for the commit where HEAD left it, as in a pull request.
Expected<Base> findBase(StringRef Given, Path Root);

/// How the work tree was analysed, which the base must be too.
struct Treatment {
  const LoadOptions &Load;
  const AnalysisOptions &Analysis;
  const FilterOptions &Filter;
};

/// Keeps in the report what the base did not have, and fills in `Report::Since`. `All` are the work
/// tree's findings before any was suppressed or hidden.
Error compareWith(const Base &From, Report &R, ArrayRef<Finding> All, const Treatment &O,
                  LoadObserver &Observer);

} // namespace catscan
