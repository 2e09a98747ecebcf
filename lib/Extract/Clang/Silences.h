// The ways in which source code asks catscan to keep quiet.
#pragma once

#include "Extract/Clang/Scope.h"

#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

class Silences {
public:
  /// Starts to watch the preprocessor, which must not have begun.
  explicit Silences(clang::Preprocessor &PP);

  /// Whether a pragma turns -Wobjc-protocol-method-implementation off at a place. Command-line
  /// flags do not count: they say nothing about one method.
  bool allowsOverride(clang::SourceLocation Where) const;

private:
  class Watcher;
  struct Change {
    clang::SourceLocation Where;
    bool Ignored = false;
  };

  const clang::SourceManager &Sources;
  /// Shared with the watcher, which the preprocessor owns.
  std::shared_ptr<std::vector<Change>> Changes = std::make_shared<std::vector<Change>>();
};

/// The NOLINT comments of the main file, and of the other files that `Facts` point into. One in a
/// macro's definition covers what the macro writes. `Decls` are the unit's definitions.
std::vector<Suppression> readSuppressions(const Unit &Facts, ArrayRef<const clang::Decl *> Decls,
                                          Scope &File);

} // namespace catscan
