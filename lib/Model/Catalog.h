// Finds what a link step's inputs stand for.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace catscan {

/// A file of the build: the step that makes it, the file as read, or both.
struct Artefact {
  const CompileStep *Compile = nullptr;
  const LinkStep *Link = nullptr;
  const Binary *Read = nullptr;
  /// Those of `Compile`, if it was read.
  const Unit *Facts = nullptr;

  BinaryKind kind() const {
    return Compile ? BinaryKind::Object : (Link ? Link->Kind : Read->Kind);
  }
  Path file() const { return Compile ? Compile->Object : (Link ? Link->Output : Read->File); }
};

class Catalog {
public:
  explicit Catalog(const Project &Steps);

  const Artefact *find(Path File) const;

  /// Null for a library that is neither built nor read, which is taken to be the system's.
  const Artefact *resolve(const LinkInput &Input, const LinkStep &Step) const;

  /// Whether an input that does not resolve is missing or damaged, rather than the system's.
  bool isUnread(const LinkInput &Input, const LinkStep &Step) const;

  /// The dynamic library that a load command names.
  const Artefact *findLibrary(const LibraryUse &Use) const;

private:
  std::deque<Artefact> Artefacts;
  llvm::DenseMap<Name, Artefact *> ByPath;
  llvm::DenseMap<Name, Artefact *> Libraries;
  llvm::DenseSet<Name> Failed;
};

/// The files that an input may mean, in the order in which the linker tries them.
std::vector<Path> candidates(const LinkInput &Input, const LinkStep &Step);

LinkInput inputOf(const AutoLink &Asked);

/// Whether a step takes some archive's members only on demand. The symbols of C and C++ units then
/// decide which categories are linked.
bool linksOnDemand(const LinkStep &Step, const Catalog &Files);

} // namespace catscan
