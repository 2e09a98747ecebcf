#include "XcodePhase.h"

#include "Support/Files.h"
#include "Support/SignalCleanup.h"
#include "Support/Text.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <sys/wait.h>
#include <unistd.h>

namespace catscan {
namespace fs = llvm::sys::fs;

static std::string setting(StringRef Variable) {
  return llvm::sys::Process::GetEnv(Variable).value_or("");
}

// The shape of a line follows `GenericOutputParser` in Swift Build.

/// Xcode takes the last `: error: ` or the like in a line for the start of the message.
static std::string withoutMarkers(StringRef Message) {
  std::string Text = printable(Message);
  for (StringRef Marker : {"error: ", "warning: ", "note: ", "notice: ", "fixit: ", "sh: "})
    Text = llvm::join(llvm::split(Text, Marker), (Marker.drop_back(2) + " - ").str());
  return Text;
}

static void printLine(llvm::raw_ostream &Out, const Location &Where, StringRef Label,
                      StringRef Message) {
  std::string Position = !Where.hasLine() ? "" : text(":{0}:{1}", Where.Line, Where.Column);
  // A quote in a path hides the whole line from Xcode, and a colon hides the place. The script runs
  // in the project's folder, so the path from there may still do.
  for (const std::string &File : {Where.File.string(), displayPath(Where.File)}) {
    if (!File.empty() && File.find_first_of("'\":") == std::string::npos &&
        printable(File) == File) {
      Out << File << Position << ": " << Label << ": " << withoutMarkers(Message) << '\n';
      return;
    }
  }
  std::string Place = Where.File.empty() ? "" : displayPath(Where.File) + Position + ": ";
  Out << Label << ": " << withoutMarkers(Place + Message.str()) << '\n';
}

static void printFinding(llvm::raw_ostream &Out, const Finding &F, bool IsError) {
  // Xcode lists each note apart from its warning, so the warning names the other places itself.
  std::vector<std::string> Others;
  for (const Participant &Each : F.Participants) {
    std::string Place = llvm::sys::path::filename(Each.Where.File.str()).str();
    if (Each.Where.hasLine())
      Place += text(":{0}", Each.Where.Line);
    if (Each.Where != F.Where && !Place.empty() && !llvm::is_contained(Others, Place))
      Others.push_back(Place);
  }
  printLine(Out, F.Where, IsError ? "error" : "warning",
            text("{0}{1} [{2}]", F.Message,
                 Others.empty() ? "" : "; see " + prose(Others, "and", 4), F.Check));
  for (const Note &Each : F.Related)
    if (!Each.Where.File.empty())
      printLine(Out, Each.Where, "note", Each.Message);
    else
      printLine(Out, F.Where, "note", Each.Message);
}

static ExitStatus fail(llvm::raw_ostream &Out, bool Strict, StringRef Reason) {
  printLine(Out, {}, Strict ? "error" : "warning", text("catscan: {0}", Reason));
  return Strict ? Incomplete : Clean;
}

static bool isSandboxed(Path Plans) {
  std::error_code Code;
  fs::directory_iterator Listing(Plans.str(), Code);
  return setting("ENABLE_USER_SCRIPT_SANDBOXING") == "YES" ||
         Code == std::errc::operation_not_permitted || Code == std::errc::permission_denied;
}

static ExitStatus checkBuild(Options O, bool Strict, llvm::raw_ostream &Out) {
  if (setting("OBJROOT").empty())
    return fail(Out, Strict,
                "'catscan xcode' runs in a Run Script phase, where Xcode sets OBJROOT; "
                "elsewhere, give catscan the DerivedData folder");
  Path Plans = absolutePath(setting("OBJROOT") + "/XCBuildData");
  O.Load.Given.Named.insert(O.Load.Given.Named.begin(), Plans);
  if (std::string Folder = setting("TARGET_TEMP_DIR"); !Folder.empty())
    O.Load.Given.Wanted.RunningTarget = absolutePath(Folder);

  Console Log(O, llvm::errs());
  Report R = check(O, Log);
  bool Stops = false;
  for (const Finding &F : R.Findings) {
    bool IsError = Strict || F.Level == Severity::Error;
    printFinding(Out, F, IsError);
    Stops |= IsError;
  }
  ExitStatus Status = Stops ? HasFindings : Clean;
  if (!R.Failed.empty()) {
    size_t More = R.Failed.size() - 1;
    std::string Reason = R.Failed.front().Reason;
    if (R.Analysed == 0 && isSandboxed(Plans))
      Reason =
          text("the script sandbox blocks reading the build; set ENABLE_USER_SCRIPT_SANDBOXING "
               "(User Script Sandboxing) to NO for the target '{0}'",
               setting("TARGET_NAME"));
    else if (More > 0)
      Reason += text(" (and {0} in the build log)", counted(More, "more failure"));
    Status = std::max(Status, fail(Out, Strict, Reason));
  }

  // The rest is for the build log alone.
  std::vector<std::string> Lines;
  for (const Failure &Each : R.Failed.size() > 1 ? ArrayRef(R.Failed) : ArrayRef<Failure>())
    Lines.push_back(Each.Reason);
  if (!O.Quiet && R.Analysed > 0) {
    llvm::append_range(Lines, R.Notes);
    Lines.push_back(summarise(R));
  }
  for (const std::string &Line : Lines)
    Out << "catscan: " << withoutMarkers(Line) << '\n';
  return Status;
}

static ExitStatus finish(ExitStatus Status, bool Strict) {
  if (Error Failed = finishOutput(llvm::outs()))
    Status = std::max(Status, fail(llvm::errs(), Strict, llvm::toString(std::move(Failed))));
  llvm::errs().clear_error();
  return Status;
}

static ExitStatus runPhase(Expected<Options> O, bool Strict, llvm::raw_ostream &Out) {
  if (setting("ACTION") == "indexbuild" || setting("INDEX_ENABLE_BUILD_ARENA") == "YES" ||
      setting("ENABLE_PREVIEWS") == "YES") {
    llvm::consumeError(O.takeError());
    return Clean;
  }
  if (!O)
    return fail(Out, Strict, llvm::toString(O.takeError()));

  // In a child process, even a crash is only a warning.
  RunningChild Child([] { return fork(); }, /*Tidies=*/true);
  if (Child.id() == 0)
    _exit(finish(checkBuild(std::move(*O), Strict, Out), Strict));
  int Status = 0;
  if (Child.id() < 0 || llvm::sys::RetryAfterSignal(-1, waitpid, Child.id(), &Status, 0) < 0)
    return fail(Out, Strict, "cannot start the check: " + llvm::sys::StrError());
  if (WIFEXITED(Status) && WEXITSTATUS(Status) <= Incomplete)
    return static_cast<ExitStatus>(WEXITSTATUS(Status));
  return fail(Out, Strict, "the check crashed or was stopped, so this build was not checked");
}

ExitStatus runXcodePhase(Expected<Options> O, bool Strict) {
  return finish(runPhase(std::move(O), Strict, llvm::outs()), Strict);
}

} // namespace catscan
