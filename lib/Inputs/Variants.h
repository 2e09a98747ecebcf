// A build may make one thing several times: per architecture, platform or configuration. catscan
// reads one of them, or every class would seem to be defined twice.
#pragma once

#include "Inputs/Inputs.h"

namespace catscan {

/// Lower is better: the wanted architecture, then arm64, then x86_64, then any other.
unsigned archRank(StringRef Arch, const Variant &Wanted);

/// Keeps one of the link steps that make the same product; the others' outputs become its aliases.
/// Then a source that is compiled more than once keeps only the objects that are linked, or one.
void keepOneVariant(BuildPlan &Steps, const Variant &Wanted);

/// What of an app's bundle belongs to its target: frameworks, or extensions too.
enum class Embedded : uint8_t { Libraries, Programs };

/// What `--target` calls the step.
Name targetName(const LinkStep &Step);

/// Keeps only `Target` and what it links or embeds. Fails if no link step has that target.
Error keepTarget(BuildPlan &Steps, StringRef Target, Embedded With = Embedded::Libraries);

/// Keeps the steps whose index `Keep` accepts.
template <typename T, typename Predicate> void keepIf(std::vector<T> &Steps, Predicate Keep) {
  std::vector<T> Kept;
  for (size_t I = 0; I < Steps.size(); ++I)
    if (Keep(I))
      Kept.push_back(std::move(Steps[I]));
  Steps = std::move(Kept);
}

} // namespace catscan
