// What the compiler plugin leaves beside an object file, a precompiled header or a module.
#pragma once

#include "Model/Unit.h"
#include "Store/Freshness.h"

namespace catscan {

struct ObjectFacts {
  /// See `extractorIdentity`.
  std::string Extractor;
  Path Directory;
  /// The arguments of `clang -cc1`, with `-include` and its header in place of a precompiled one.
  std::vector<std::string> Arguments;
  /// The files that were read, and the paths that were looked for in vain.
  std::vector<Stamp> Stamps;
  /// Files that were found and not read, as by `__has_include`.
  std::vector<Path> Found;
  /// The files of this kind that lie beside the precompiled header and the modules that were used.
  std::vector<Path> Imports;
  Unit Facts;

  CATSCAN_RECORD(ObjectFacts, Extractor, Directory, Arguments, Stamps, Found, Imports, Facts);
};

inline constexpr StringRef ObjectFactsKind = "facts file";

inline Path factsFileOf(Path Output) { return Output.string() + ".catscan"; }

/// Differs between any two builds of catscan that may draw different facts from one file.
std::string extractorIdentity();

} // namespace catscan
