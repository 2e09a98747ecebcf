#include "Inputs/Xcode/Log.h"

#include "Inputs/Tools.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace catscan {

/// CI services put a time such as `2026-01-31T09:00:00.1234567Z` before each line.
static StringRef withoutTime(StringRef Line) {
  auto [First, Rest] = Line.split(' ');
  bool Timed =
      First.size() >= 20 && llvm::isDigit(First[0]) && First[10] == 'T' && First.back() == 'Z';
  return Timed ? Rest : Line;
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

BuildLog parseBuildLog(StringRef Text) {
  BuildLog Log;
  std::map<Words, Task> Tasks;
  // The task whose command is still to come.
  std::optional<Task> Open;
  std::string Plain = withoutColours(Text);
  for (StringRef Line : llvm::split(Plain, '\n')) {
    Line = withoutTime(Line);
    StringRef Body = Line.ltrim();
    if (Body.empty())
      continue;
    if (Body.size() == Line.size()) {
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
