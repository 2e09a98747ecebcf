#include "Inputs/Ninja.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <functional>

namespace catscan {
namespace {

constexpr unsigned MaxNesting = 32;
/// How much text expansion may go through in all. Each step counts too, even for no text.
constexpr size_t StepCost = 32;
constexpr size_t MaxExpansion = size_t{256} << 20;

using Variables = llvm::StringMap<std::string>;
using Lookup = llvm::function_ref<std::string(StringRef)>;

/// What a `subninja` file inherits, and cannot change for its parent.
struct NinjaScope {
  const NinjaScope *Parent = nullptr;
  Variables Values;
  /// A rule's variables are expanded anew for each statement.
  llvm::StringMap<Variables> Rules;

  std::string value(StringRef Variable) const {
    auto Found = Values.find(Variable);
    return Found != Values.end() ? Found->second : Parent ? Parent->value(Variable) : "";
  }
  const Variables *rule(StringRef Rule) const {
    auto Found = Rules.find(Rule);
    return Found != Rules.end() ? &Found->second : Parent ? Parent->rule(Rule) : nullptr;
  }
};

/// The first `Stop` that no `$` escapes.
size_t findUnescaped(StringRef Text, char Stop) {
  for (size_t At = Text.find(Stop); At != StringRef::npos; At = Text.find(Stop, At + 1))
    if ((At - Text.take_front(At).rtrim('$').size()) % 2 == 0)
      return At;
  return Text.size();
}

/// Removes the text up to an unescaped `Stop`, and that character.
StringRef takeUntil(StringRef &Text, char Stop) {
  StringRef Taken = Text.take_front(findUnescaped(Text, Stop));
  Text = Text.substr(Taken.size() + 1);
  return Taken;
}

/// Removes the indented `name = value` lines at the front of `Text`.
std::vector<std::pair<StringRef, StringRef>> takeBindings(StringRef &Text) {
  std::vector<std::pair<StringRef, StringRef>> Bindings;
  while (Text.starts_with(" ")) {
    auto [Variable, Value] = takeUntil(Text, '\n').split('=');
    Bindings.emplace_back(Variable.trim(), Value.ltrim(' '));
  }
  return Bindings;
}

class NinjaReader {
public:
  explicit NinjaReader(Path Folder) : Folder(Folder) {}

  Error read(Path File, NinjaScope &Current, unsigned Depth) {
    // Reading a file once is enough to find its links, and it ends every loop.
    if (!Seen.insert(File).second)
      return Error::success();
    if (Depth > MaxNesting)
      return makeError("{0} is included more than {1} deep", displayPath(File), MaxNesting);
    Expected<std::string> Contents = readText(File);
    if (!Contents)
      return Contents.takeError();
    auto Global = [&](StringRef Variable) { return Current.value(Variable); };
    for (StringRef Text = *Contents; !Text.empty();) {
      if (Text.starts_with("#")) {
        Text = Text.split('\n').second;
        continue;
      }
      StringRef Line = takeUntil(Text, '\n');
      auto [Keyword, Rest] = Line.split(' ');
      if (Keyword == "build") {
        readStatement(Rest, Text, Current);
      } else if (Keyword == "rule") {
        for (auto [Variable, Value] : takeBindings(Text))
          Current.Rules[Rest.trim()][Variable] = Value;
      } else if (Keyword == "include" || Keyword == "subninja") {
        NinjaScope Inner{&Current};
        if (Error Failed = read(absolutePath(expand(Rest.trim(), Global), Folder),
                                Keyword == "include" ? Current : Inner, Depth + 1))
          return Failed;
      } else if (auto [Variable, Value] = Line.split('='); !Keyword.empty() && Line.contains('=')) {
        std::string Expanded = expand(Value.ltrim(' '), Global);
        Current.Values[Variable.trim()] = std::move(Expanded);
      }
      if (Spent > MaxExpansion)
        return makeError("the variables of {0} expand without bound", displayPath(File));
    }
    return Error::success();
  }

  std::vector<NinjaLink> Links;

private:
  std::string expand(StringRef Text, Lookup ValueOf) {
    std::string Result;
    while (Spent <= MaxExpansion) {
      auto [Plain, Rest] = Text.split('$');
      Result += Plain;
      Spent += Plain.size() + StepCost;
      if (Rest.empty())
        break;
      StringRef Variable =
          Rest.take_while([](char C) { return llvm::isAlnum(C) || C == '_' || C == '-'; });
      Text = Rest.drop_front(std::max<size_t>(Variable.size(), 1));
      if (Rest.front() == '{')
        std::tie(Variable, Text) = Text.split('}');
      else if (Rest.front() == '\n')
        Text = Text.ltrim(' ');
      else if (Variable.empty())
        Result += Rest.front();
      if (!Variable.empty()) {
        std::string Value = ValueOf(Variable);
        Spent += Value.size();
        Result += Value;
      }
    }
    return Result;
  }

  /// The explicit paths of a list, quoted for the shell.
  std::string paths(StringRef List, Lookup ValueOf) {
    std::string Result;
    for (List = List.take_front(List.find('|')); !List.empty();) {
      std::string File = expand(takeUntil(List, ' '), ValueOf);
      if (!File.empty())
        Result += text("'{0}' ", llvm::join(llvm::split(File, '\''), "'\\''"));
    }
    return StringRef(Result).rtrim().str();
  }

  void readStatement(StringRef Line, StringRef &Text, const NinjaScope &Current) {
    StringRef Outputs = takeUntil(Line, ':');
    Line = Line.ltrim(" $\n");
    StringRef RuleName = takeUntil(Line, ' ');
    // CMake ends the name of a rule with that of its target.
    const Variables *Rule = Current.rule(RuleName);
    if (!Rule || !RuleName.split("__").first.contains_insensitive("link"))
      return;

    NinjaScope Own{&Current};
    auto Local = [&](StringRef Variable) { return Own.value(Variable); };
    for (auto [Variable, Value] : takeBindings(Text))
      Own.Values[Variable] = expand(Value, [&](StringRef Inner) { return Current.value(Inner); });
    std::string In = paths(Line, Local), Out = paths(Outputs, Local);
    Own.Values["in"] = Own.Values["in_newline"] = In;
    Own.Values["out"] = Out;

    unsigned Depth = 0;
    std::function<std::string(StringRef)> ValueOf = [&](StringRef Variable) {
      if (Own.Values.contains(Variable) || !Rule->contains(Variable))
        return Own.value(Variable);
      if (++Depth > MaxNesting)
        Spent = MaxExpansion + 1;
      std::string Value = expand(Rule->at(Variable), ValueOf);
      --Depth;
      return Value;
    };
    NinjaLink Link{ValueOf("command"), "", ValueOf("rspfile_content"), ValueOf("OBJECT_DIR")};
    // The name of the response file is not for the shell.
    Own.Values["out"] = StringRef(Out).trim('\'');
    Link.ResponseFile = ValueOf("rspfile");
    Links.push_back(std::move(Link));
  }

  Path Folder;
  llvm::DenseSet<Name> Seen;
  size_t Spent = 0;
};

} // namespace

Expected<std::vector<NinjaLink>> readNinjaLinks(Path File) {
  NinjaReader Reader(llvm::sys::path::parent_path(File.str()));
  NinjaScope Top;
  if (Error Failed = Reader.read(File, Top, 0))
    return Failed;
  return std::move(Reader.Links);
}

} // namespace catscan
