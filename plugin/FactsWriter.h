// Saves a compiled file's facts, with all that is needed to tell later whether they still hold.
#pragma once

#include "Extract/Clang/RecordingFileSystem.h"
#include "Model/Unit.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace catscan {

/// The object, precompiled header or module that the compiler writes and keeps. Otherwise empty.
Path lastingOutput(const clang::CompilerInstance &Clang);

class FactsWriter {
public:
  /// Starts to watch which files Clang looks for. Call before parsing starts.
  explicit FactsWriter(clang::CompilerInstance &Clang);

  /// A failure is not reported: the program then parses the file itself.
  void write(Path Output, const Unit &Facts) const;

private:
  clang::CompilerInstance &Clang;
  llvm::IntrusiveRefCntPtr<RecordingFileSystem> Lookups;
  /// The header maps and overlays, which Clang read before the plugin started.
  std::vector<std::optional<Stamp>> Early;
};

} // namespace catscan
