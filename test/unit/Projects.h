// Builds projects from facts, for tests of the layers after loading.
#pragma once

#include "Runtime/Graph.h"
#include "Testing.h"

namespace catscan {

/// Each unit is compiled from its file, and an executable links them in this order.
inline Project projectOf(std::vector<Unit> Units, LinkStep App = {.Output = "/App"}) {
  Project Made;
  for (Unit &Facts : Units) {
    CompileStep Step{.Source = Facts.File, .Object = Facts.File.string() + ".o"};
    App.Inputs.push_back({.File = Step.Object});
    addSteps({{Step, std::move(Facts)}}, Made);
  }
  Made.Plan.Links = {App};
  return Made;
}

/// A project's main program.
struct LinkedProgram {
  explicit LinkedProgram(Project Steps, Linker LinkedBy = Linker::Ld64)
      : Loaded(std::move(Steps)), Linked(link(Loaded, {LinkedBy})),
        Classes(Linked.Processes.front()) {}

  Project Loaded;
  Programs Linked;
  Graph Classes;
};

} // namespace catscan
