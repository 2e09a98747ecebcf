// Reads inputs from a scratch folder, and spells the steps briefly.
#pragma once

#include "Inputs/Inputs.h"
#include "Support/Text.h"
#include "Testing.h"

#include "llvm/ADT/StringExtras.h"

namespace catscan {

class StepsTest : public testing::Test {
protected:
  using Strings = std::vector<std::string>;

  /// `$DIR` in `Contents` stands for the scratch folder.
  Path write(StringRef File, StringRef Contents = "") const {
    return Dir.write(File, expand(Contents));
  }
  std::string expand(StringRef Text) const {
    return llvm::join(llvm::split(Text, "$DIR"), Dir.path().str());
  }
  std::string brief(StringRef Text) const {
    return llvm::join(llvm::split(Text, Dir.path().string() + "/"), "");
  }

  void read(Inputs Given) {
    Given.Wanted = Wanted;
    Steps = readInputs(Given);
  }
  void readCommands(StringRef Script) { read({.CommandFiles = {write("build.txt", Script)}}); }

  /// "a.m > a.o" for each compile step.
  Strings compiles() const {
    Strings Result;
    for (const CompileStep &Step : Steps.Plan.Compiles)
      Result.push_back(brief(text("{0} > {1}", Step.Source, Step.Object)));
    return Result;
  }

  /// "App: main.m -lz !libPod.a" for each link step. An object goes by its source's name, and `!`
  /// marks a forced load.
  Strings links() const {
    Strings Result;
    for (const LinkStep &Step : Steps.Plan.Links) {
      std::string Line = Step.Output.string() + ":";
      for (const LinkInput &Input : Step.Inputs) {
        Path File = Input.File;
        for (const CompileStep &Compile : Steps.Plan.Compiles)
          File = !File.empty() && Compile.Object == Input.File ? Compile.Source : File;
        const char *Forms[] = {"", "-l", "-framework "};
        const char *Manners[] = {"", "^", "=", "+", "delay:", "merge:"};
        Line += text(" {0}{1}{2}{3}{4}",
                     Input.ForceLoad ? "!"
                     : Input.Hidden  ? "hidden:"
                                     : "",
                     Manners[static_cast<int>(Input.Linkage)], Forms[static_cast<int>(Input.Kind)],
                     File, Input.Library);
      }
      Result.push_back(brief(Line));
    }
    return Result;
  }

  std::string arguments(size_t Index) const {
    return brief(llvm::join(Steps.Plan.Compiles.at(Index).Arguments, " "));
  }

  std::string failures() const {
    std::string Result;
    for (const Gap &Each : Steps.Log.Failures)
      Result += brief(Each.Reason) + "\n";
    return Result;
  }

  Scratch Dir;
  Variant Wanted;
  PlannedBuild Steps;
};

} // namespace catscan
