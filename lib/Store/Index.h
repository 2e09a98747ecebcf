// A project's steps and facts in one file, which opens in any checkout. See docs/formats.md.
#pragma once

#include "Model/Project.h"

namespace catscan {

/// Whether a file is meant as an index: it starts as one, or has an index's extension.
bool isIndex(Path File);

/// The bytes of the index. It has no compile commands, and the checkout's paths are relative.
std::string saveIndex(Project Steps);

/// Opens an index, with its paths moved to the checkout that lies around `Near`, by default the
/// working directory, or around the index. A source that it leaves to another index is a `Failure`
/// without a reason.
Expected<Project> readIndex(Path File, Path Near = {});

/// Adds a part to `Whole`. A step that both have is kept once, in its first place. Facts that were
/// read in this run replace indexed ones.
void mergePart(Project &Whole, Project Part);

/// Drops the linked products, which no longer show the program once a source's facts have changed.
void forgetProducts(Project &Steps);

/// Gives a reason to the failures that stand for sources which no part supplied.
void explainMissingParts(Project &Whole);

} // namespace catscan
