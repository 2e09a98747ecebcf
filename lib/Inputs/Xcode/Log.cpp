#include "Inputs/Xcode/Log.h"

#include "Inputs/Tools.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace catscan {

/// Where the text starts, if a line is one that xcodebuild prints at the margin and that can be
/// told from whatever was put before it.
static std::optional<size_t> findMargin(StringRef Line) {
  // No time stamp is longer, and a command may be very long.
  constexpr size_t MaxPrefix = 256;
  for (size_t At = 0; At < std::min(Line.size(), MaxPrefix); ++At) {
    if ((!llvm::isUpper(Line[At]) && Line[At] != '*') || (At > 0 && llvm::isAlnum(Line[At - 1])))
      continue;
    StringRef Before = Line.take_front(At);
    StringRef Rest = Line.drop_front(At);
    // A stamp has digits, and no absolute path.
    if (At > 0 && (llvm::none_of(Before, llvm::isDigit) || Before.ends_with("/") ||
                   Before.ends_with("\\ ") || Before.ltrim().starts_with("/")))
      continue;
    auto [Rule, Operands] = Rest.split(' ');
    if ((isUsefulRule(Rule) && Operands.split(' ').first.contains('/')) ||
        Rest.starts_with("Command line invocation:") ||
        (Rest.starts_with("** ") && Rest.contains("ED **")))
      return At;
  }
  return std::nullopt;
}

/// Drops from `Line` what has the form of `Stamp`: the same signs, with any words and numbers.
static bool consumeStamp(StringRef &Line, StringRef Stamp) {
  StringRef Rest = Line;
  for (StringRef Form = Stamp.trim(); !Form.empty(); Form = Form.ltrim()) {
    Rest = Rest.ltrim();
    if (Rest.empty() || (llvm::isAlnum(Form[0]) ? !llvm::isAlnum(Rest[0]) : Form[0] != Rest[0]))
      return false;
    auto Skip = [](StringRef Text) {
      return llvm::isAlnum(Text[0]) ? Text.drop_while(llvm::isAlnum) : Text.drop_front();
    };
    Form = Skip(Form);
    Rest = Skip(Rest);
  }
  // Further spaces are the line's own.
  size_t Gap = Stamp.size() - Stamp.rtrim().size();
  Line = Rest.drop_front(std::min(Gap, Rest.size() - Rest.ltrim().size()));
  return true;
}

/// CI services and fastlane put a time before each line, each in its own form. The form is learnt
/// from the lines whose start is known.
static std::string withoutStamps(StringRef Text) {
  std::string Plain;
  StringRef Stamp;
  for (StringRef Line : llvm::split(Text, '\n')) {
    StringRef Rest = Line;
    bool Stamped = !Stamp.empty() && consumeStamp(Rest, Stamp);
    // GitLab breaks a long line, and marks each further part with a plus sign for the space.
    if (Stamped && Stamp.ends_with(" ") && Rest.starts_with("+") && Rest.data()[-1] != ' ') {
      Plain += Rest.drop_front();
      continue;
    }
    // An indented line may quote a header, as the list of failed commands does.
    if (bool Indented = Stamped && Rest.ltrim().size() < Rest.size(); !Indented)
      if (std::optional<size_t> Margin = findMargin(Line)) {
        Stamp = Line.take_front(*Margin);
        Rest = Line.drop_front(*Margin);
      }
    Plain += '\n';
    Plain += Rest;
  }
  return Plain;
}

/// A log that was made on a terminal has colour codes.
static std::string withoutColours(StringRef Text) {
  std::string Plain;
  while (!Text.empty()) {
    auto [Before, After] = Text.split("\x1b[");
    Plain += Before;
    Text = After.ltrim("0123456789;").substr(1);
  }
  return Plain;
}

/// `Ld App normal (in target 'App' from project 'Shop')`, or `(in target: App)` in Xcode 10.
static Task parseHeader(StringRef Line) {
  auto [Rule, Target] = Line.rsplit(" (in target");
  if (Target.consume_front(" '"))
    Target = Target.take_front(Target.rfind("' from project"));
  else if (Target.consume_front(": "))
    Target = Target.rtrim().drop_back(Target.rtrim().ends_with(")"));
  return {.Rule = shellWords(Rule), .Directory = absolutePath("."), .Target = Target};
}

/// How far the build has got once it has printed `Line` at the margin.
static BuildOutcome outcomeAfter(StringRef Line, BuildOutcome Before) {
  // Of several builds, a later one may be of other targets.
  if (Before == BuildOutcome::Failed)
    return Before;
  if (Line.starts_with("** ") && !Line.starts_with("** CLEAN ")) {
    if (Line.contains(" SUCCEEDED **"))
      return BuildOutcome::Succeeded;
    bool OnlyTests = Line.starts_with("** TEST ") && !Line.starts_with("** TEST BUILD ") &&
                     Before == BuildOutcome::Succeeded;
    if (!OnlyTests && (Line.contains(" FAILED **") || Line.contains(" INTERRUPTED **")))
      return BuildOutcome::Failed;
  }
  // These end a log that Xcode's window exports. And tests start only after a good build.
  if (Line.starts_with("Build failed  "))
    return BuildOutcome::Failed;
  if (Line.starts_with("Build succeeded") || Line.starts_with_insensitive("Test Suite '"))
    return BuildOutcome::Succeeded;
  StringRef Rule = Line.split(' ').first;
  bool IsTask =
      isUsefulRule(Rule) ||
      (llvm::isUpper(Line[0]) && llvm::all_of(Rule, llvm::isAlpha) && Line.contains(" (in target"));
  return IsTask ? BuildOutcome::Unfinished : Before;
}

BuildLog parseBuildLog(StringRef Text) {
  BuildLog Log;
  std::map<Words, Task> Tasks;
  // The task whose command is still to come.
  std::optional<Task> Open;
  // A tool that stamps lines may also drop their indentation.
  bool Unindented = false;
  std::string Plain = withoutStamps(withoutColours(Text));
  for (StringRef Line : llvm::split(Plain, '\n')) {
    StringRef Body = Line.ltrim();
    if (Body.empty())
      continue;
    Unindented |= Open && Line.starts_with("cd /");
    bool InTask = Unindented && Open && !Line.contains(" (in target") && !findMargin(Line);
    if (Body.size() == Line.size() && !InTask) {
      Log.Outcome = outcomeAfter(Line, Log.Outcome);
      Log.Recognised |= Line.starts_with("Command line invocation:") || Line.starts_with("** ") ||
                        Line.starts_with("Build description ") || Line.contains(" (in target");
      Open.reset();
      if (StringRef Rule = Line.split(' ').first; isUsefulRule(Rule))
        Open = parseHeader(Line);
      continue;
    }
    if (!Open)
      continue;
    Words Argv = shellWords(Body);
    if (Argv.size() == 2 && Argv[0] == "cd") {
      Open->Directory = absolutePath(Argv[1]);
    } else if (identifyTool(Argv) != Tool::Other || Body.starts_with("/")) {
      Log.Recognised = true;
      Open->Argv = std::move(Argv);
      Task &Latest = Tasks[Open->Rule];
      Latest = *std::exchange(Open, std::nullopt);
    }
  }
  for (auto &[Rule, Latest] : Tasks)
    Log.Tasks.push_back(std::move(Latest));
  return Log;
}

} // namespace catscan
