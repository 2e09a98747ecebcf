// The ways in which source code asks catscan to keep quiet.
#pragma once

#include "Extract/Clang/Bodies/Variants.h"

#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

class Silences {
public:
  /// Starts to watch the preprocessor, which must not have begun.
  explicit Silences(clang::Preprocessor &PP);

  /// Whether a pragma of the same file turns -Wobjc-protocol-method-implementation off at a place.
  /// Command-line flags and other files' pragmas do not count: they say nothing about one method.
  bool allowsOverride(clang::SourceLocation Where) const;

  /// The macros that the main file has used so far.
  ArrayRef<MacroUse> macros() const { return *Macros; }

private:
  class Watcher;
  /// The files whose pragmas to ignore the warning are in force.
  using Files = llvm::SmallVector<clang::FileID, 2>;
  struct Change {
    clang::SourceLocation Where;
    Files Ignoring;
  };

  const clang::SourceManager &Sources;
  /// Shared with the watcher, which the preprocessor owns.
  std::shared_ptr<std::vector<Change>> Changes = std::make_shared<std::vector<Change>>();
  std::shared_ptr<const std::vector<MacroUse>> Macros;
};

/// The NOLINT comments of the main file, and of the other files that `Facts` point into. One in a
/// macro's definition covers what the macro writes. `Decls` are the unit's definitions.
std::vector<Suppression> readSuppressions(const Unit &Facts, ArrayRef<const clang::Decl *> Decls,
                                          Scope &File);

} // namespace catscan
