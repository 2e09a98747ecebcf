// The command line.
#pragma once

#include "Checks/Context.h"
#include "Inputs/Inputs.h"
#include "WorkflowOptions.h"

#include <chrono>

namespace catscan {

enum class Mode : uint8_t {
  Check,
  Explain,
  LoadOrder,
  InitOrder,
  Methods,
  Graph,
  Index,
  ListChecks,
  Help,
  Version,
};

struct Options {
  Mode Run = Mode::Check;
  /// `catscan xcode`: a check from a Run Script phase.
  bool InXcode = false;
  bool Strict = false;
  /// The class or method that a question is about.
  std::string Topic;

  Inputs Given;
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;
  Linker LinkedBy = Linker::Unknown;

  /// Globs; see `matchesGlobs`.
  std::string Checks;
  std::string WarningsAsErrors;
  CheckOptions Settings;
  bool ShowDependencies = false;
  bool ApplyFixes = false;
  Path ExportFixes;
  WorkflowOptions Workflow;

  std::string Format = "text";
  /// Empty for standard output.
  Path Output;
  /// Empty if it depends on the terminal.
  std::optional<bool> Colour;
  bool ExitZero = false;
  bool Quiet = false;
  bool Verbose = false;

  unsigned Jobs = 1;
  std::chrono::seconds Timeout{300};
  /// Empty if there is no cache.
  Path CacheDir;
  /// The running program.
  Path Program;

  /// Extra flags make the user's question differ from what was built.
  bool changesFlags() const { return !ExtraArgs.empty() || !ExtraArgsBefore.empty(); }

  /// Edits are never taken from stored facts, so every source is then parsed.
  bool wantsFixes() const { return ApplyFixes || !ExportFixes.empty(); }
};

inline bool hasBuild(const Inputs &Given) {
  return !Given.BuildDir.empty() || !Given.CommandFiles.empty();
}

inline bool isSourceOrHeader(Path File) {
  return languageOf(File.str()) != Language::Other || isHeader(File.str());
}

/// The values of `--platform`.
std::vector<std::string> platformNames();

Expected<Options> parseOptions(ArrayRef<const char *> Argv);

void printHelp(llvm::raw_ostream &OS);

} // namespace catscan
