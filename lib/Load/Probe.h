// Facts hold only the runtime's names, and only the declarations that a category meets. For a
// question that needs more, Clang parses a source again with a made-up category at its end.
#pragma once

#include "Options.h"
#include "Topic.h"

#include <set>

namespace catscan {

/// The classes that sources mean by a name: an alias, a macro, or one with `objc_runtime_name`.
std::set<Name> classesWrittenAs(Name Written, const Project &Steps, const Options &O);

/// What headers, or failing them the list of system methods, say of a message, for a class whose
/// code cannot be seen and for its superclasses.
std::vector<Declaration> declarationsOf(const ClassNode &Class, Message Sent, const Project &Steps,
                                        Name Platform, const Options &O);

} // namespace catscan
