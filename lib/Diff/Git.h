// Reads a git repository. Only commands that list names and print objects are run, so nothing is
// written or fetched, and none of the repository's hooks, filters or monitors start.
#pragma once

#include "Support/Name.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>
#include <vector>

namespace catscan {

enum class GitEntryKind : uint8_t { File, Link, Submodule };

/// Says that a partial clone lacks the base's version of a file, and how to fetch it.
Error lackedByClone(Path File);

class Git {
public:
  /// A file of a commit or of the index.
  struct Entry {
    GitEntryKind Kind = GitEntryKind::File;
    std::string Object;
    Path File;
  };

  /// `Root` is the top of the work tree. All paths are made absolute from it.
  explicit Git(Path Root);

  Git submodule(Path Folder) const { return {Folder, Program}; }

  /// Empty if the revision names no commit.
  std::optional<std::string> commit(StringRef Revision) const;

  /// The commit where HEAD left `Revision`; "" if HEAD is asked for and has no commit yet. An error
  /// says what to fetch.
  Expected<std::string> mergeBase(StringRef Revision) const;

  Expected<std::vector<Entry>> tree(StringRef Commit) const;
  Expected<std::vector<Entry>> index() const;

  /// The files that git does not track. A folder that is ignored whole is listed as one.
  Expected<std::vector<Path>> untracked(bool Ignored) const;

  /// The objects of a commit that a partial clone has not fetched.
  llvm::StringSet<> missing(StringRef Commit) const;

  /// Hands over the stored bytes of each entry, in order.
  Error read(ArrayRef<Entry> Entries,
             llvm::function_ref<Error(const Entry &, StringRef)> Take) const;

private:
  using Output = Expected<std::unique_ptr<llvm::MemoryBuffer>>;

  Git(Path Root, Path Program) : Root(Root), Program(Program) {}

  Output run(ArrayRef<StringRef> Arguments, StringRef Input = "") const;
  std::optional<std::string> line(ArrayRef<StringRef> Arguments) const;
  Expected<std::vector<Entry>> entries(ArrayRef<StringRef> Arguments, unsigned ObjectField) const;

  Path Root;
  /// Empty if there is no git.
  Path Program;
};

} // namespace catscan
