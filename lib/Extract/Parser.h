// Parses one source file with Clang. This is the plain way to get facts, and the reference for
// every faster one.
#pragma once

#include "Extract/Clang/Invocation.h"
#include "Store/Freshness.h"

namespace catscan {

struct Extraction {
  Unit Facts;
  Reads Files;

  CATSCAN_RECORD(Extraction, Facts, Files);
};

/// The facts of a step's source, or its first error. Clang may crash or hang, so call this in a
/// worker process. Nothing is written outside `Options.ModuleCache`.
Expected<Extraction> parse(const CompileStep &Step, const ParseOptions &Options);

/// Adds what only the command says about the object file.
void applyOutputFlags(const clang::CompilerInvocation &Invocation, Unit &Facts);

} // namespace catscan
