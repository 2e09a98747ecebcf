// Puts the outcome of linking into words.
#pragma once

#include "Runtime/Certainty.h"
#include "Runtime/Graph.h"

namespace catscan {

/// The step that puts one definition behind another, such as "A.m is linked before B.m".
std::string whyItLoses(const Graph &G, const Definition &Loser, const Definition &Winner);

/// How sure it is that the linker takes a member.
Confidence isLinked(const Member &M);

/// A member as people know it: `Dog.m`, or `Dog.m in libPod.a`.
std::string describe(const Member &M);

/// An image as people know it.
std::string describe(const LinkedImage &In);

} // namespace catscan
