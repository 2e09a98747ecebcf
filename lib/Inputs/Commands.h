// Reduces commands to steps. Every reader of a recorded build ends here.
#pragma once

#include "Inputs/DriverLine.h"
#include "Inputs/Inputs.h"
#include "Inputs/ListFiles.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace catscan {

struct Command {
  Words Argv;
  Path Directory;
  Name Target;
  /// The one file that the command compiles, if the input says. The tool is then a compiler,
  /// whatever its name.
  Path Source;
  /// Its object, if the input says.
  Path Object;
  OrderEvidence Listed = OrderEvidence::Recorded;
};

/// Adds the steps of one command to `Into`: a compiler, a linker, libtool or ar. A command that
/// cannot be read becomes a failure, and other tools are passed over.
void addCommand(PlannedBuild &Into, Words Argv, Path Directory, Name Target = {});

/// Adds the steps of a series of commands, which may refer to each other's files, to a project.
class StepBuilder {
public:
  StepBuilder(PlannedBuild &Into, Variant Wanted) : Into(Into), Wanted(std::move(Wanted)) {}

  /// A command that cannot be read becomes a failure.
  void add(Command Given);

  /// Settles what needs every command: further names of outputs, and prefix headers.
  void finish();

  /// How many compile, archive and link commands were added.
  size_t commandCount() const { return CommandCount; }

  PlannedBuild &project() { return Into; }
  const Variant &wanted() const { return Wanted; }
  ListFiles &lists() { return Lists; }

private:
  // CompilerCommand.cpp
  Error addCompiler(const Command &Given);
  // SwiftCommand.cpp
  Error addSwift(const Command &Given);
  // Commands.cpp
  Error addLink(const Command &Given, Words Arguments, LinkStep Step);
  Error addLibtool(const Command &Given);
  void addAr(const Command &Given);
  void addCopy(const Command &Given, bool Symbolic);
  void addLipo(const Command &Given);
  void addStep(CompileStep Step);
  void addStep(LinkStep Step);
  /// A name for an object that the compiler passes straight to the linker.
  Path temporaryObject(Path Source, Path Output);
  void nameCopies();
  void findExactLibraries();

  PlannedBuild &Into;
  Variant Wanted;
  ListFiles Lists;
  DriverLineParser Parser;
  size_t CommandCount = 0;
  /// The step that last wrote each file.
  llvm::DenseMap<Name, size_t> Objects, Outputs;
  /// Archives that exist at this point, so that `ar` adds to them, and the members they have had.
  llvm::DenseMap<Name, llvm::DenseSet<Name>> OpenArchives;
  /// From a file or folder to its copies and links.
  std::multimap<Path, Path> Copies;
  /// From a precompiled header to its source.
  llvm::DenseMap<Name, Path> Precompiled;
};

} // namespace catscan
