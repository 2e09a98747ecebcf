#include "Config.h"

#include "Checks/Registry.h"
#include "Findings/OptionValues.h"
#include "Support/Files.h"
#include "Support/Repository.h"
#include "Support/Text.h"
#include "Support/Yaml.h"

namespace catscan {
namespace {

using Node = YamlReader::Node;

constexpr llvm::StringLiteral ConfigName = ".catscan.yaml";
constexpr size_t MaxConfigBytes = 4 << 20;

/// Reads the file into options of its own.
class OptionsReader {
public:
  OptionsReader(Path File, StringRef Text, Options &Out)
      : In(File, Text), Folder(llvm::sys::path::parent_path(File.str())), Out(Out) {}

  Error read() {
    Variant &Wanted = Out.Given.Wanted;
    WorkflowOptions &W = Out.Workflow;
    W.Excluded.Folder = W.Hidden.Folder = Folder;
    return In.read({
        {"version", [&](Node &N) { version(N); }},
        {"checks", [&](Node &N) { Out.Checks += globs(N); }},
        {"category-prefixes", [&](Node &N) { strings(N, Out.Settings.CategoryPrefixes); }},
        {"severities", [&](Node &N) { severities(N); }},
        {"inputs", [&](Node &N) { paths(N, Out.Given.Named); }},
        {"build-dir", [&](Node &N) { Out.Given.BuildDir = path(N); }},
        {"commands", [&](Node &N) { paths(N, Out.Given.CommandFiles); }},
        {"extra-args", [&](Node &N) { strings(N, Out.ExtraArgs); }},
        {"configuration", [&](Node &N) { Wanted.Configuration = In.string(N); }},
        {"target", [&](Node &N) { Wanted.Target = In.string(N); }},
        {"arch", [&](Node &N) { Wanted.Arch = In.string(N); }},
        {"platform", [&](Node &N) { Wanted.Platform = In.choice(N, platformNames()); }},
        {"linker", [&](Node &N) { Out.LinkedBy = linkerChosen(In.choice(N, linkerNames())); }},
        {"exclude", [&](Node &N) { patterns(N, W.Excluded); }},
        {"hide", [&](Node &N) { patterns(N, W.Hidden); }},
        {"show-dependencies",
         [&](Node &N) { Out.ShowDependencies = In.choice(N, {"true", "false"}) == "true"; }},
        {"baseline", [&](Node &N) { W.Baseline = path(N); }},
        {"allow", [&](Node &N) { In.list(N, [&](Node &Item) { allow(Item); }); }},
    });
  }

private:
  void version(Node &Value) {
    unsigned Version = 0;
    std::string Word = In.string(Value);
    if (!llvm::to_integer(Word, Version, 10) || Version < 1 || Version > ConfigVersion)
      In.fail(Value, text("this catscan reads up to version {0}, not '{1}'; upgrade catscan",
                          ConfigVersion, Word));
  }

  Path path(Node &Value) { return absolutePath(In.string(Value), Folder); }

  void paths(Node &Value, std::vector<Path> &Into) {
    In.list(Value, [&](Node &Item) { Into.push_back(path(Item)); });
  }

  void strings(Node &Value, std::vector<std::string> &Into) {
    In.list(Value, [&](Node &Item) { Into.push_back(In.string(Item)); });
  }

  void patterns(Node &Value, PathPatterns &Into) {
    In.list(Value, [&](Node &Item) { In.require(Item, Into.add(In.string(Item))); });
  }

  /// Each with a comma after it.
  std::string globs(Node &Value) {
    std::string Globs;
    In.list(Value, [&](Node &Item) {
      std::string Some = In.string(Item);
      In.require(Item, validateGlobs(Some));
      Globs += Some + ",";
    });
    return Globs;
  }

  void severities(Node &Value) {
    std::map<StringRef, bool> Chosen;
    In.entries(Value, [&](Node &Checks, Node &Level) {
      std::string Globs = globs(Checks);
      bool IsError = In.choice(Level, {"warning", "error"}) == "error";
      for (const CheckInfo &Check : allChecks())
        if (matchesGlobs(Globs, Check.Id))
          Chosen[Check.Id] = IsError;
    });
    for (auto [Check, IsError] : Chosen)
      if (IsError)
        Out.WarningsAsErrors += text("{0},", Check);
  }

  void allow(Node &Value) {
    AllowedConflict Entry{.Where = In.locate(Value)};
    std::string Reason;
    In.mapping(Value, {
                          {"subject", [&](Node &N) { Entry.Subject = In.string(N); }},
                          {"check", [&](Node &N) { Entry.Checks = globs(N); }},
                          {"parties", [&](Node &N) { strings(N, Entry.Participants); }},
                          {"winner", [&](Node &N) { Entry.Winner = In.string(N); }},
                          {"reason", [&](Node &N) { Reason = In.string(N); }},
                      });
    if (Entry.Subject.empty())
      In.fail(Value, "an allowed conflict needs a 'subject', such as '-[Person life]'");
    if (StringRef(Reason).trim().empty())
      In.fail(Value, text("allowing {0} needs a 'reason'", Entry.Subject));
    Out.Workflow.Allowed.push_back(std::move(Entry));
  }

  YamlReader In;
  Path Folder;
  Options &Out;
};

template <typename T> void byDefault(T &Given, T &Configured) {
  if (Given == T())
    Given = std::move(Configured);
}

/// The command line's inputs replace the configured ones, except that sources without flags are
/// looked up in the configured build. Returns whether any configured one is used.
bool chooseInputs(Inputs &Given, Inputs &Configured) {
  if (hasBuild(Given) || (Given.Flags && !Given.Named.empty()) ||
      !llvm::all_of(Given.Named, isSourceOrHeader))
    return false;
  Given.BuildDir = Configured.BuildDir;
  Given.CommandFiles = std::move(Configured.CommandFiles);
  bool Used = Given.Named.empty() || hasBuild(Given);
  byDefault(Given.Named, Configured.Named);
  return Used;
}

void merge(Options &O, Options Configured) {
  // In Xcode, the running build says what is analysed.
  if (!O.InXcode) {
    O.Workflow.ConfiguredInputs = chooseInputs(O.Given, Configured.Given);
    for (auto Field :
         {&Variant::Configuration, &Variant::Target, &Variant::Arch, &Variant::Platform})
      byDefault(O.Given.Wanted.*Field, Configured.Given.Wanted.*Field);
  }
  byDefault(O.Settings.CategoryPrefixes, Configured.Settings.CategoryPrefixes);
  byDefault(O.LinkedBy, Configured.LinkedBy);
  byDefault(O.ShowDependencies, Configured.ShowDependencies);
  // Of globs and of flags, the last decides.
  O.Checks.insert(0, Configured.Checks);
  O.WarningsAsErrors.insert(0, Configured.WarningsAsErrors);
  O.ExtraArgs.insert(O.ExtraArgs.begin(), Configured.ExtraArgs.begin(), Configured.ExtraArgs.end());

  byDefault(O.Workflow.Baseline, Configured.Workflow.Baseline);
  O.Workflow.Excluded = std::move(Configured.Workflow.Excluded);
  O.Workflow.Hidden = std::move(Configured.Workflow.Hidden);
  O.Workflow.Allowed = std::move(Configured.Workflow.Allowed);
}

} // namespace

Path folderAround(const Inputs &Given, StringRef Entry) {
  Path Here = folderWith(Entry, absolutePath("."));
  Path Build = Given.CommandFiles.empty() ? Given.BuildDir : Given.CommandFiles.front();
  Path Start = Build.empty() && !Given.Named.empty() ? Given.Named.front() : Build;
  for (Path Input : Given.Named)
    while (Build.empty() && !Start.empty() && !isUnder(Input.str(), Start.str()))
      Start = llvm::sys::path::parent_path(Start.str());
  Path Found = Start == "-" ? Path() : folderWith(Entry, Start);
  // A build folder may lie beside the project, in something that holds both.
  return Found.empty() || (!Build.empty() && isUnder(Here.str(), Found.str())) ? Here : Found;
}

Error configure(Options &O) {
  if (O.Run == Mode::Help || O.Run == Mode::Version)
    return Error::success();
  std::optional<Path> &File = O.Workflow.ConfigFile;
  if (!File) {
    Path Folder = folderAround(O.Given, ConfigName);
    File = Folder.empty() ? Path() : absolutePath(ConfigName, Folder);
  }
  if (File->empty())
    return Error::success();
  Expected<std::string> Text = readMergedText(*File, MaxConfigBytes);
  if (!Text)
    return Text.takeError();
  // LLVM's scanner stops at a byte that is not UTF-8, even in a comment. A no-break space comes
  // with text from a web page, and would keep a name from matching.
  std::string Unicode = llvm::join(llvm::split(validUtf8(*Text), "\u00a0"), " ");
  Options Configured;
  if (Error Failed = OptionsReader(*File, Unicode, Configured).read())
    return Failed;
  if (Inputs &Own = Configured.Given; Own.Named.empty() && !hasBuild(Own))
    Own.Named = {llvm::sys::path::parent_path(File->str())};
  merge(O, std::move(Configured));
  return Error::success();
}

} // namespace catscan
