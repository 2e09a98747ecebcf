#include "Inputs/BuildFolder.h"

#include "Inputs/CommandFile.h"
#include "Inputs/Ninja.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// `App`, for a path through `CMakeFiles/App.dir`.
static Name cmakeTarget(StringRef File) {
  StringRef Folder = File.split("CMakeFiles/").second.split('/').first;
  return Folder.consume_back(".dir") ? Folder : "";
}

static Error readNinja(Path File, Path Folder, StepBuilder &Steps) {
  Expected<std::vector<NinjaLink>> Links = readNinjaLinks(File);
  if (!Links)
    return Links.takeError();
  for (const NinjaLink &Link : *Links) {
    if (!Link.ResponseFile.empty())
      Steps.lists().define(absolutePath(Link.ResponseFile, Folder), Link.ResponseFileContent);
    readGeneratedScript(Link.Command, Folder, cmakeTarget(Link.ObjectFolder), Steps);
  }
  return Error::success();
}

/// The `CMakeFiles/App.dir` folders: from CMake's list, or else those that hold the objects.
static Expected<Words> targetFolders(Path TargetList, StepBuilder &Steps) {
  if (fs::exists(TargetList.str()))
    return Steps.lists().lines(TargetList);
  Words Folders;
  llvm::StringSet<> Seen;
  for (const CompileStep &Step : Steps.project().Plan.Compiles)
    if (StringRef Object = Step.Object.str(); !cmakeTarget(Object).empty())
      if (StringRef Folder =
              Object.take_front(Object.find(".dir/", Object.find("CMakeFiles/")) + 4);
          Seen.insert(Folder).second)
        Folders.emplace_back(Folder);
  return Folders;
}

static Error readMakefiles(Path TargetList, StepBuilder &Steps) {
  Expected<Words> Targets = targetFolders(TargetList, Steps);
  if (!Targets)
    return Targets.takeError();
  for (StringRef Target : *Targets) {
    Path File = absolutePath(Target + "/link.txt");
    if (!fs::exists(File.str()))
      continue;
    Expected<std::string> Script = readText(File);
    if (!Script)
      return Script.takeError();
    readGeneratedScript(*Script, absolutePath(Target + "/../.."), cmakeTarget(Target), Steps);
  }
  return Error::success();
}

void readGeneratedLinks(Path Folder, StepBuilder &Steps) {
  // A database is often linked to from the top of the sources.
  llvm::SmallString<256> Real;
  if (Path Database = absolutePath("compile_commands.json", Folder);
      fs::is_symlink_file(Database.str()) && !fs::real_path(Database.str(), Real))
    Folder = path::parent_path(Real);
  // Commands and database must spell the folder alike, whatever link the user came through.
  PlannedBuild &Into = Steps.project();
  if (!Into.Plan.Compiles.empty())
    for (StringRef Spelt = Into.Plan.Compiles.back().Directory.str(); !Spelt.empty();
         Spelt = path::parent_path(Spelt))
      if (fs::equivalent(Spelt, Folder.str()))
        Folder = Spelt;

  // CMake's multi-configuration generator writes a file per configuration, and a default one.
  Path Ninja = absolutePath(text("build-{0}.ninja", Steps.wanted().Configuration), Folder);
  if (!fs::exists(Ninja.str()))
    Ninja = absolutePath("build.ninja", Folder);
  Path TargetList = absolutePath("CMakeFiles/TargetDirectories.txt", Folder);
  if (fs::exists(Ninja.str())) {
    if (Error Failed = readNinja(Ninja, Folder, Steps))
      Into.Log.fail(Ninja, std::move(Failed));
  } else if (Error Failed = readMakefiles(TargetList, Steps)) {
    Into.Log.fail(TargetList, std::move(Failed));
  }
  if (!Into.Plan.Links.empty())
    for (CompileStep &Step : Into.Plan.Compiles)
      if (Step.Target.empty())
        Step.Target = cmakeTarget(Step.Object.str());
}

} // namespace catscan
