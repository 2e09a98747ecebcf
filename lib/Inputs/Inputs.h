// Tells the kinds of input apart, and hands each to its reader.
#pragma once

#include "Model/Project.h"

namespace catscan {

/// Which variant of a build to read. An empty field means the default.
struct Variant {
  /// `--configuration`, such as `Debug`.
  std::string Configuration;
  /// `--arch`, such as `arm64`.
  std::string Arch;
  /// `--platform`: `ios`, `macos`, `tvos`, `watchos` or `visionos`.
  std::string Platform;
  /// `--sdk`: an SDK for inputs that name none.
  Path Sdk;
  /// `--plan`: an `.xcbuilddata` folder, or its id.
  std::string Plan;
  /// `--target`: only this target and what it links.
  std::string Target;
  /// `catscan xcode`: the `TARGET_TEMP_DIR` of the target whose script is running.
  Path RunningTarget;
};

/// The inputs as the user named them.
struct Inputs {
  /// Sources, folders, projects, logs and binaries, in order. "-" is a log on standard input.
  std::vector<Path> Named;
  /// `-p`: a build folder, or its database. Sources in `Named` then only narrow the report.
  Path BuildDir;
  /// `--commands`.
  std::vector<Path> CommandFiles;
  /// The words after `--`, if that was given.
  std::optional<std::vector<std::string>> Flags;
  Variant Wanted;
};

/// The language that a file's extension stands for.
Language languageOf(StringRef File);

/// Whether a file's extension is that of a header.
bool isHeader(StringRef File);

/// Reduces the inputs to steps. What cannot be read is listed in `Project::Failures`.
Project readInputs(const Inputs &Given);

} // namespace catscan
