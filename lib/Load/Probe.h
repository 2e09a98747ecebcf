// Facts hold only the runtime's names, and only the declarations that a category meets. For a
// question that needs more, Clang parses a source again with a made-up category at its end.
#pragma once

#include "Load/LoadOptions.h"

#include <set>

namespace catscan {

/// The classes that sources mean by a name: an alias, a macro, or one with `objc_runtime_name`.
std::set<Name> classesWrittenAs(Name Written, const Project &Steps, const LoadOptions &O);

/// What headers, or failing them the list of system methods, say of a method, for a class whose
/// code cannot be seen and for its superclasses. `Asker` is a unit of the same program.
std::vector<Declaration> declarationsOf(Name Class, MethodSide Side, Name Selector,
                                        const Unit &Asker, const Project &Steps,
                                        const LoadOptions &O);

} // namespace catscan
