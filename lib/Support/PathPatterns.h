// Sets of files, written as in .gitignore.
#pragma once

#include "Support/Folders.h"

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

  /// The last pattern that matches decides. An archive's member goes with its archive. A file
  /// matches under any of its names: through links, and in another case where the disk ignores it.
  bool contains(Path File) const;

  /// Only files below it can match.
  Path Folder;

private:
  /// One name of a pattern.
  struct Part {
    StringRef Text;
    /// Empty for `**`.
    std::optional<llvm::GlobPattern> Glob;
    std::optional<llvm::GlobPattern> Folded;

    bool isLiteral() const { return Text.find_first_of("*?[\\") == StringRef::npos; }
    bool matches(Path File, StringRef FoldedName) const;
  };

  /// A file's path below some folder, name by name: the path so far, and its folded last name.
  using Trail = std::vector<std::pair<Path, std::string>>;

  /// Where the plain names at the start of a pattern lead, seen from `Folder`.
  struct Start {
    Path From;
    /// Empty if they lead nowhere.
    Path Real;
    /// Whether that is another path than the one that they spell.
    bool Elsewhere = false;
    /// How many of the pattern's names that takes.
    size_t Taken = 0;
    /// The files there that the pattern matches and that have hard links. Listed when first needed.
    std::optional<FileSet> Linked;
  };

  struct Entry {
    std::vector<Part> Names;
    bool Negated = false;
    mutable Start Resolved;
  };

  static Trail trailOf(Path Top, Path File);
  static bool matches(ArrayRef<Part> Names, const Trail &File);
  const Start &startOf(const Entry &Pattern) const;
  bool matchesHardLink(const Entry &Pattern, Path File) const;

  std::vector<Entry> Patterns;
};

} // namespace catscan
