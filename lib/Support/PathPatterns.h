// Sets of files, written as in .gitignore.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/GlobPattern.h"

#include <optional>
#include <vector>

namespace catscan {

class PathPatterns {
public:
  /// `*`, `?` and `[a-z]` stay within one name, and `**` stands for any folders. A pattern with a
  /// slash before its end starts at `Folder`; any other matches at every depth. A folder stands for
  /// all that it holds. One that starts with `!` takes files out of the set again.
  Error add(StringRef Pattern);

  bool empty() const { return Patterns.empty(); }

  /// The last pattern that matches decides. An archive's member goes with its archive.
  bool contains(Path File) const;

  /// Only files below it can match.
  Path Folder;

private:
  struct Entry {
    /// One per name; empty for `**`.
    std::vector<std::optional<llvm::GlobPattern>> Names;
    bool Negated = false;

    bool matches(StringRef File) const;
  };
  std::vector<Entry> Patterns;
};

} // namespace catscan
