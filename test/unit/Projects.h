// Builds projects from facts, for tests of the layers after loading.
#pragma once

#include "Runtime/Graph.h"
#include "Support/Text.h"
#include "Testing.h"

namespace catscan {

/// `-sit` or `+load`, with a body that does these things.
inline Method method(StringRef Signed, std::vector<Action> Does = {}) {
  return {.Side = Signed.front() == '+' ? MethodSide::Class : MethodSide::Instance,
          .Selector = Signed.drop_front(),
          .Code = {.Actions = std::move(Does), .Complete = true}};
}

/// `[Class Selector]`.
inline Action send(Name Class, Name Selector) { return {.Operand = Selector, .Class = Class}; }

/// A file that has one class or category, with each method on a line of its own.
inline Unit unitOf(Implementation Impl, Path File) {
  Impl.Where = {File, 1, 1};
  for (auto [Index, M] : llvm::enumerate(Impl.Methods)) {
    M.Where = {File, static_cast<uint32_t>(Index + 2), 1};
    Impl.LoadRank |= M.Side == MethodSide::Class && M.Selector == "load";
  }
  return {.File = File, .Platform = Platform::IOS, .Implementations = {std::move(Impl)}};
}

inline Unit classFile(Name Class, Name Superclass, std::vector<Method> Methods = {}) {
  Unit Facts = unitOf({.Class = Class, .Methods = std::move(Methods)}, text("/{0}.m", Class));
  Facts.Classes = {{.Class = Class, .Superclass = Superclass, .Where = {Facts.File, 1, 1}}};
  return Facts;
}

/// The file has not seen the class's header.
inline Unit categoryFile(Name Class, Name Category, std::vector<Method> Methods) {
  Unit Facts = unitOf(
      {.Class = Class, .IsCategory = true, .Category = Category, .Methods = std::move(Methods)},
      text("/{0}+{1}.m", Class, Category));
  Facts.Classes = {{.Class = Class, .Opaque = true}};
  return Facts;
}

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
