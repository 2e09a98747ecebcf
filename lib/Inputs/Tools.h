// Tells which tool a command runs.
#pragma once

#include "Inputs/Shell.h"

namespace catscan {

enum class Tool : uint8_t {
  /// clang, gcc and their kin, which compile, link or do both.
  Compiler,
  SwiftCompiler,
  Linker,
  Libtool,
  Ar,
  Lipo,
  Copy,
  SymbolicLink,
  /// CMake's `cmake_symlink_library`.
  LibraryLinks,
  Remove,
  Other
};

/// Whether the tool's commands become steps. The others only give files further names.
inline bool makesSteps(Tool T) { return T <= Tool::Ar; }

/// Removes from the front of `Argv` what only starts the tool, such as `ccache`, `xcrun`, `env` and
/// settings of variables. Then names the tool, whatever target prefix or version suffix it has.
Tool identifyTool(Words &Argv);

} // namespace catscan
