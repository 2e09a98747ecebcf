// Loads the base of a change with the inputs that were given for the work tree.
#pragma once

#include "Diff/Snapshot.h"
#include "Load/LoadOptions.h"

namespace catscan {

struct BaseSteps {
  /// With the work tree's paths, so that nothing depends on where the copy was.
  Project Steps;
  /// Sources that the change deleted, whose place in the link order is a guess.
  llvm::DenseSet<Name> Guessed;
};

/// Whether git holds the commands that were given, so that the base is read with its own.
bool holdsBuild(const Snapshot &Copy, const Inputs &Given);

/// `Head` is what the same options loaded from the work tree.
Expected<BaseSteps> loadBase(Snapshot &Copy, const Project &Head, const LoadOptions &O,
                             LoadObserver &Observer);

} // namespace catscan
