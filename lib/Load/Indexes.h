// `catscan index`, and indexes as inputs.
#pragma once

#include "Subcommands.h"

namespace catscan {

/// Joins the indexes among the inputs with what `LoadRest` makes of the other inputs.
Project loadWithIndexes(const Options &O, llvm::function_ref<Project(const Options &)> LoadRest);

/// If an index of only some files of a build is being written, takes the others out of `Unread` and
/// notes in `Steps` that they are missing.
void keepIndexPart(std::vector<CompileStep *> &Unread, Project &Steps, const Options &O);

ExitStatus runIndex(const Options &O, Console &Log, llvm::raw_ostream &Out);

} // namespace catscan
