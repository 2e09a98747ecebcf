// A build may make one thing several times: per architecture, platform or configuration. catscan
// reads one of them, or every class would seem to be defined twice.
#pragma once

#include "Build/Inputs.h"

namespace catscan {

/// Lower is better: the wanted architecture, then arm64, then x86_64, then any other.
unsigned archRank(StringRef Arch, const Variant &Wanted);

/// Whether a triple is for `Platform`, as `--platform` spells it. An empty platform suits all.
bool suitsPlatform(StringRef Triple, StringRef Platform);

/// Keeps one of the link steps that make the same product; the others' outputs become its aliases.
/// Then a source that is compiled more than once keeps only the objects that are linked, or one.
void keepOneVariant(Project &Steps, const Variant &Wanted);

/// Keeps only `Target` and what it links. Fails if the steps have no such target.
Error keepTarget(Project &Steps, StringRef Target);

} // namespace catscan
