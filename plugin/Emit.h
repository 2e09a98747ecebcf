// Turns findings into Clang's diagnostics, for both hosts.
#pragma once

#include "Findings/OneFile.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceManager.h"

namespace catscan {

using Level = clang::DiagnosticIDs::Level;

/// Starts a diagnostic of the host, whose whole text is the one argument that it will be given.
using StartDiagnostic =
    llvm::function_ref<clang::DiagnosticBuilder(const Finding &, clang::SourceLocation, Level)>;

/// Reports the file's own findings as warnings, with their notes and fixes, and those that it only
/// shares as remarks. `Wanted` chooses among them.
void diagnose(const OneFileReport &R, clang::SourceManager &Sources, StartDiagnostic Start,
              llvm::function_ref<bool(const Finding &)> Wanted);

} // namespace catscan
