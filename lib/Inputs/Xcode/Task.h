// What Xcode's plan and its log have in common.
#pragma once

#include "Inputs/Shell.h"

#include "llvm/ADT/STLExtras.h"

namespace catscan {

/// One action of Swift Build, the engine of Xcode.
struct Task {
  /// The words of the log's header line, such as `CompileC`, the object and the source.
  Words Rule;
  Words Argv;
  Path Directory;
  /// Only a log names it.
  Name Target;
  /// For `WriteAuxiliaryFile` in a plan: a copy of what the task writes.
  Path Attachment;
};

/// Whether catscan has a use for tasks of this rule.
inline bool isUsefulRule(StringRef Rule) {
  return llvm::is_contained({"CompileC", "ProcessPCH", "ProcessPCH++", "Ld", "Libtool",
                             "PrelinkedObjectLink", "MasterObjectLink", "CreateUniversalBinary",
                             "SymLink", "Copy", "PBXCp", "WriteAuxiliaryFile"},
                            Rule);
}

} // namespace catscan
