// Which units a link step takes, and in what order.
#pragma once

#include "Link/Limits.h"
#include "Link/Program.h"
#include "Model/Catalog.h"

namespace catscan {

struct Selection {
  /// In link order.
  std::vector<Member> Members;
  std::vector<Member> Dropped;
  /// The dynamic libraries, in load-command order.
  std::vector<std::pair<const Artefact *, LinkageKind>> Libraries;
};

/// Gives the image of a dynamic library or a host, which tells the symbols that it supplies.
using ImageSource = llvm::function_ref<const LinkedImage &(const Artefact &)>;

/// Resolves symbols as the linker would. `LinkedBy` overrules the step's own linker, if known.
Selection selectMembers(const LinkStep &Step, const Catalog &Files, Linker LinkedBy,
                        ImageSource ImageOf, LinkLimits &Limits);

/// Every unit of an object or an archive, in order.
std::vector<Member> allMembers(const Artefact &File, const Catalog &Files, LinkLimits &Limits);

Member memberOf(const CompileStep &Step, const Unit *Facts);
Member memberOf(const Binary &File, const Unit &Facts);

} // namespace catscan
