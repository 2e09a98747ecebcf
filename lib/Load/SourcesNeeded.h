// Which sources a check cannot do without. An object has no lines, declarations, comments or
// bodies.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace catscan {

/// The messages that a check looks for in any code, and not only in what it can reach.
struct Sends {
  bool Load = false;
  /// `+initialize`, or key-value observing, which runs it for a new subclass.
  bool Initialize = false;
};

/// Which of those messages an object's code may send.
Sends sendsOf(llvm::MemoryBufferRef Object, const Unit &Facts);

/// For each step whose facts came from its object.
using ObjectSends = llvm::DenseMap<const CompileStep *, Sends>;

/// The steps that a finding could point at or rest on, judged by the facts that the project has so
/// far. Empty if that could be any of them.
std::optional<llvm::DenseSet<const CompileStep *>> sourcesNeeded(const Project &Steps,
                                                                 const ObjectSends &Objects);

} // namespace catscan
