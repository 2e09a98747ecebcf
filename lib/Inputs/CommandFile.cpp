#include "Inputs/CommandFile.h"

#include "Inputs/Tools.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {

/// Follows make's `Entering directory` and `Leaving directory` lines. False for any other line.
static bool followMake(StringRef Line, std::vector<Path> &Directories) {
  auto [Program, Message] = Line.split(": ");
  if (!Program.contains("make") || Program.contains(' '))
    return false;
  if (Message.consume_front("Entering directory "))
    Directories.push_back(absolutePath(Message.trim("`'"), Directories.back()));
  else if (Message.starts_with("Leaving directory ") && Directories.size() > 1)
    Directories.pop_back();
  return true;
}

/// Returns the folder that the line ends in.
static Path addLine(std::vector<ShellCommand> Line, Path Directory, Name Target,
                    StepBuilder &Steps) {
  for (ShellCommand &Part : Line) {
    if (Part.Argv.size() > 1 && Part.Argv[0] == "cd")
      Directory = absolutePath(Part.Argv.back(), Directory);
    else
      Steps.add({std::move(Part.Argv), Directory, Target});
  }
  return Directory;
}

void readGeneratedScript(StringRef Script, Path Directory, Name Target, StepBuilder &Steps) {
  while (!Script.empty())
    addLine(takeShellLine(Script), Directory, Target, Steps);
}

/// A line that only a shell could complete would give wrong steps.
static Error checkLine(std::vector<ShellCommand> &Line) {
  for (ShellCommand &Part : Line) {
    Tool Run = identifyTool(Part.Argv);
    if (Part.Argv.empty() ||
        !(makesSteps(Run) || Part.Argv[0] == "cd" || Part.Argv[0] == Part.Unexpanded))
      continue;
    if (Part.OpenQuote)
      return makeError("a quotation is not closed");
    if (!Part.Unexpanded.empty())
      return makeError("catscan runs no shell, so it cannot expand '{0}'; write the words out",
                       Part.Unexpanded);
  }
  return Error::success();
}

static void readScript(StringRef Script, Path File, Path Directory, StepBuilder &Steps) {
  std::vector<Path> Directories = {Directory};
  for (size_t Next = 1; !Script.empty();) {
    StringRef Before = Script;
    std::vector<ShellCommand> Line = takeShellLine(Script);
    StringRef Taken = Before.drop_back(Script.size());
    size_t Number = std::exchange(Next, Next + Taken.count('\n'));
    if (followMake(Taken.rtrim(), Directories))
      continue;
    if (Error Failed = checkLine(Line)) {
      Steps.project().Log.fail(File, makeError("{0}:{1}: {2}", displayPath(File), Number,
                                               llvm::toString(std::move(Failed))));
      continue;
    }
    bool Alone = Line.size() == 1;
    Path End = addLine(std::move(Line), Directories.back(), {}, Steps);
    if (Alone)
      Directories.back() = End;
  }
}

static Path startingFolder(StringRef Script, Path File) {
  Path Here = absolutePath(".");
  if (File == "-")
    return Here;
  Path Beside = llvm::sys::path::parent_path(File.str());
  while (Beside != Here && !Script.empty()) {
    for (StringRef Word : shellWords(Script)) {
      if (!isObjC(languageOf(Word)))
        continue;
      auto IsIn = [&](Path Folder) {
        return llvm::sys::fs::exists(absolutePath(Word, Folder).str());
      };
      return !IsIn(Beside) && IsIn(Here) ? Here : Beside;
    }
    Script = Script.split('\n').second;
  }
  return Beside;
}

void readCommandFile(Path File, StepBuilder &Steps) {
  PlannedBuild &Into = Steps.project();
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Into.Log.fail(File, Text.takeError());
  size_t Before = Steps.commandCount() + Into.Log.Failures.size();
  readScript(*Text, File, startingFolder(*Text, File), Steps);
  if (Steps.commandCount() + Into.Log.Failures.size() == Before)
    Into.Log.fail(File,
                  makeError("{0} has no compile, archive or link command", displayPath(File)));
}

} // namespace catscan
