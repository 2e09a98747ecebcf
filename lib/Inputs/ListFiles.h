// Reads the files that commands name in place of words: response files and file lists.
#pragma once

#include "Inputs/Shell.h"

#include "llvm/ADT/DenseMap.h"

namespace catscan {

/// Limits on what one command may expand to. Real commands stay far below them.
inline constexpr size_t MaxResponseFileDepth = 16;
inline constexpr size_t MaxResponseFiles = 10'000;
inline constexpr size_t MaxCommandBytes = size_t{256} << 20;

class ListFiles {
public:
  /// Reads `StandIn` whenever `File` is asked for. Xcode's plan holds such copies.
  void substitute(Path File, Path StandIn) { StandIns[File] = StandIn; }

  /// Supplies the text of a response file that is not on disk.
  void define(Path File, StringRef Text);

  /// The lines of a file that are not empty.
  Expected<Words> lines(Path File) const;

  /// Replaces each `@file` by its words, at any depth. Files are relative to `Directory`.
  Error expand(Words &Argv, Path Directory);

private:
  struct Expansion;
  Expected<std::string> read(Path File) const;
  Error expandInto(Expansion &Result, ArrayRef<std::string> Argv);

  llvm::DenseMap<Name, Path> StandIns;
  /// Every compile of a target names the same response file.
  llvm::DenseMap<Name, Words> Known;
};

} // namespace catscan
