#include "Inputs/Xcode/XcodeBuild.h"

#include "Inputs/Variants.h"
#include "Inputs/Xcode/Log.h"
#include "Inputs/Xcode/Plans.h"
#include "Inputs/Xcode/TaskStore.h"
#include "Inputs/Xcode/Tasks.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <thread>

namespace catscan {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static PlannedBuild failed(Path Input, Error Cause) {
  PlannedBuild Result;
  Result.Log.fail(Input, std::move(Cause));
  return Result;
}

static std::string targetsOf(const llvm::SetVector<StringRef> &Folders) {
  std::vector<std::string> Names;
  for (StringRef Folder : Folders)
    Names.push_back(text("'{0}'", path::stem(Folder)));
  return prose(Names, "and", 3);
}

static llvm::SetVector<StringRef> targetFolders(ArrayRef<Task> Tasks) {
  llvm::SetVector<StringRef> Folders;
  for (const Task &Each : Tasks)
    Folders.insert(Name(placeOf(Each).TargetFolder).str());
  return Folders;
}

/// Commands need the header maps, overlays and generated headers in their targets' folders.
static Error checkNotCleaned(const llvm::SetVector<StringRef> &Folders, StringRef What) {
  llvm::SetVector<StringRef> Missing = Folders;
  Missing.remove_if([](StringRef Folder) { return Folder.empty() || fs::exists(Folder); });
  if (Missing.empty())
    return Error::success();
  return makeError("{0} needs the build folder of {1}, but {2} was cleaned or is on another "
                   "machine; build again, then run catscan where the build ran",
                   What, targetsOf(Missing), displayPath(Missing.front()));
}

/// Xcode writes the store on a thread of low priority, so a script of the same build may be early.
static Expected<std::vector<Task>> readPlan(Path Plan, bool DuringBuild) {
  for (int Tries = DuringBuild ? 10 : 1;; --Tries) {
    auto Tasks = readTaskStore(absolutePath("task-store.msgpack", Plan));
    if (Tasks || Tries == 1)
      return Tasks;
    llvm::consumeError(Tasks.takeError());
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

/// Narrows a plan's tasks to `Wanted`, or says why the plan does not suit.
static Expected<std::string> select(std::vector<Task> &Tasks, const Variant &Wanted) {
  auto Running = [&](const Task &Each) {
    return Each.Rule.size() > 1 && isUnder(Each.Rule[1], Wanted.RunningTarget.str());
  };
  if (!Wanted.RunningTarget.empty() && llvm::none_of(Tasks, Running))
    return makeError("does not build {0}", displayPath(Wanted.RunningTarget));
  auto Named = [&](const Task &Each) { return placeOf(Each).target() == Wanted.Target; };
  if (!Wanted.Target.empty() && llvm::none_of(Tasks, Named)) {
    std::vector<std::string> Targets;
    for (const Task &Each : Tasks)
      if (StringRef Target = placeOf(Each).target();
          !Target.empty() && !llvm::is_contained(Targets, Target))
        Targets.push_back(Target.str());
    return makeError("has no target '{0}'{1}", Wanted.Target, didYouMean(Wanted.Target, Targets));
  }
  return selectTasks(Tasks, Wanted);
}

PlannedBuild readXcodeBuild(Path Input, const Variant &Wanted) {
  Expected<std::vector<Path>> Plans = findPlans(Input, Wanted.Plan);
  if (!Plans)
    return failed(Input, Plans.takeError());
  std::string Objection;
  for (Path Plan : *Plans) {
    // An older plan is no stand-in for one that cannot be read: it may describe other code.
    Expected<std::vector<Task>> Tasks = readPlan(Plan, !Wanted.RunningTarget.empty());
    if (!Tasks)
      return failed(absolutePath("task-store.msgpack", Plan), Tasks.takeError());
    Expected<std::string> Chosen = select(*Tasks, Wanted);
    if (!Chosen) {
      std::string Reason = llvm::toString(Chosen.takeError());
      Objection = Objection.empty() ? Reason : Objection;
      continue;
    }

    llvm::SetVector<StringRef> Folders = targetFolders(*Tasks);
    PlannedBuild Result = reduceTasks(std::move(*Tasks), Wanted);
    // Targets that come later in the build, such as tests, are not built yet. An aggregate target
    // links nothing, and stands for the whole plan.
    if (!Wanted.RunningTarget.empty() && Wanted.Target.empty())
      llvm::consumeError(
          keepTarget(Result.Plan, path::stem(Wanted.RunningTarget.str()), Embedded::Programs));
    else if (!Wanted.Target.empty())
      llvm::consumeError(keepTarget(Result.Plan, Wanted.Target));
    llvm::DenseSet<StringRef> Kept;
    for (const LinkStep &Step : Result.Plan.Links)
      Kept.insert(Step.Target.str());
    if (Result.Log.Failures.empty())
      Folders.remove_if([&](StringRef Folder) { return !Kept.contains(path::stem(Folder)); });
    if (Error Cleaned = checkNotCleaned(Folders, "the plan in " + displayPath(Input)))
      return failed(Input, std::move(Cleaned));
    Result.Log.Notes.push_back(
        text("read Xcode's plan {0} ({1}){2}", path::stem(Plan.str()), *Chosen,
             Plans->size() > 1 ? text(", one of {0}; --plan chooses another", Plans->size()) : ""));
    return Result;
  }
  // A script that is no task of a plan, such as a scheme's action, still says what was built.
  if (!Wanted.RunningTarget.empty()) {
    Variant Any = Wanted;
    Any.RunningTarget = {};
    if (Any.Configuration.empty())
      Any.Configuration = path::filename(path::parent_path(Wanted.RunningTarget.str()));
    return readXcodeBuild(Input, Any);
  }
  return failed(Input, makeError("no build plan in {0} suits; build what you want checked first. "
                                 "The latest plan {1}",
                                 displayPath(Input), Objection));
}

/// An incremental build logs only what it redid, and a failed or cut log ends before the link.
static Error checkComplete(const PlannedBuild &Steps, StringRef What) {
  llvm::DenseSet<Name> Linked;
  for (const LinkStep &Step : Steps.Plan.Links)
    for (const LinkInput &Input : Step.Inputs)
      Linked.insert(Input.File);
  llvm::SetVector<StringRef> Uncompiled, Unlinked;
  StringRef Root;
  for (const CompileStep &Step : Steps.Plan.Compiles) {
    ObjectPlace Place(Step.Object.str());
    if (Step.CompiledBy == Compiler::Unknown)
      Uncompiled.insert(Place.TargetFolder);
    else if (!Linked.contains(Step.Object) && !Place.Arch.empty())
      Unlinked.insert(Place.TargetFolder);
    else
      continue;
    Root = Place.root();
  }
  if (Root.empty())
    return Error::success();
  std::string Fault = Uncompiled.empty()
                          ? text("ends before {0} is linked", targetsOf(Unlinked))
                          : text("is from an incremental build, and lacks compile commands of {0}",
                                 targetsOf(Uncompiled));
  return makeError(
      "{0} {1}; give catscan the build folder {2}, or the log of 'xcodebuild clean build'", What,
      Fault, displayPath(Root));
}

PlannedBuild readXcodeLog(Path File, const Variant &Wanted) {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return failed(File, Text.takeError());
  std::string What = File == "-" ? "standard input" : displayPath(File);
  BuildLog Log = parseBuildLog(*Text);
  if (!Log.Recognised)
    return failed(File,
                  makeError("{0} is not a source, a binary or the plain output of xcodebuild; "
                            "save a log before any formatter and without -quiet, and give a "
                            "list of commands to --commands",
                            What));
  What = File == "-" ? "the log on standard input" : "the log " + What;
  if (llvm::all_of(Log.Tasks, [](const Task &Each) { return placeOf(Each).Arch.empty(); }))
    return failed(File,
                  makeError("{0} has no compile or link command, as after an incremental build; "
                            "give catscan the DerivedData folder, or the log of "
                            "'xcodebuild clean build'",
                            What));
  Expected<std::string> Chosen = selectTasks(Log.Tasks, Wanted);
  if (!Chosen)
    return failed(File, makeError("{0} {1}; build what you want checked first", What,
                                  llvm::toString(Chosen.takeError())));

  if (Error Cleaned = checkNotCleaned(targetFolders(Log.Tasks), What))
    return failed(File, std::move(Cleaned));
  PlannedBuild Result = reduceTasks(std::move(Log.Tasks), Wanted);
  if (Log.Outcome == BuildOutcome::Failed)
    Result.Log.fail(File, makeError("{0} is of a build that failed, so it may lack targets; fix "
                                    "the build, and log 'xcodebuild clean build' again",
                                    What));
  if (Result.Log.Failures.empty())
    if (Error Partial = checkComplete(Result, What))
      Result.Log.fail(File, std::move(Partial));
  if (Result.Log.Failures.empty() && Log.Outcome == BuildOutcome::Unfinished)
    Result.Log.fail(File, makeError("{0} does not end with '** BUILD SUCCEEDED **', so it was cut "
                                    "short or the build failed; give catscan the DerivedData "
                                    "folder, or the whole log of 'xcodebuild clean build'",
                                    What));
  Result.Log.Notes.push_back(text("read {0} ({1})", What, *Chosen));
  return Result;
}

} // namespace catscan
