// Commands of clang and gcc: what they compile, and the line that they give the linker.
#include "Inputs/Commands.h"
#include "Inputs/LinkLine.h"
#include "Inputs/Variants.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace catscan {
namespace path = llvm::sys::path;
using namespace clang::options;

namespace {

/// A file that the command compiles.
struct SourceInput {
  const DriverArgument *Argument;
  Path File;
  Language Lang;
  bool Header;
};

/// A parsed command.
class CompilerLine {
public:
  CompilerLine(const Command &Given, std::vector<DriverArgument> Parsed, const Variant &Wanted)
      : Given(Given), Arguments(std::move(Parsed)) {
    for (const DriverArgument &Argument : Arguments)
      if (Argument.Option == OPT_arch &&
          (Arch.empty() || archRank(Argument.Value, Wanted) < archRank(Arch, Wanted)))
        Arch = Argument.Value;
  }

  const DriverArgument *last(std::initializer_list<ID> Options) const {
    for (const DriverArgument &Argument : llvm::reverse(Arguments))
      if (llvm::is_contained(Options, Argument.Option))
        return &Argument;
    return nullptr;
  }

  Path file(StringRef File) const { return absolutePath(File, Given.Directory); }

  std::vector<SourceInput> sources() const;
  Words compileArguments(const SourceInput &Source) const;
  Words linkerArguments(const llvm::DenseMap<const DriverArgument *, Path> &Objects) const;
  LinkStep linkSettings() const;

private:
  SourceInput classify(const DriverArgument *Argument, Path File, StringRef Forced) const;
  std::string triple() const;

  const Command &Given;
  std::vector<DriverArgument> Arguments;
  /// The one that is read, if the command has several.
  StringRef Arch;
};

} // namespace

SourceInput CompilerLine::classify(const DriverArgument *Argument, Path File,
                                   StringRef Forced) const {
  if (Forced.empty()) {
    Language Lang = languageOf(File.str());
    if (Lang == Language::C && last({OPT_ObjC}))
      Lang = Language::ObjC;
    else if ((Lang == Language::C || Lang == Language::CXX) && last({OPT_ObjCXX}))
      Lang = Language::ObjCXX;
    return {Argument, File, Lang, isHeader(File.str())};
  }
  Forced.consume_back("-cpp-output");
  return {Argument, File,
          llvm::StringSwitch<Language>(Forced)
              .Cases({"objective-c", "objc"}, Language::ObjC)
              .Cases({"objective-c++", "objc++"}, Language::ObjCXX)
              .Case("c", Language::C)
              .Case("c++", Language::CXX)
              .Default(Language::Other),
          Forced.ends_with("-header")};
}

std::vector<SourceInput> CompilerLine::sources() const {
  std::vector<SourceInput> Sources;
  StringRef Forced;
  bool AfterUnknown = false;
  for (const DriverArgument &Argument : Arguments) {
    if (Argument.Option == OPT_x)
      Forced = Argument.Value == "none" ? "" : Argument.Value;
    if (Argument.Option == OPT_INPUT) {
      Path File = file(Argument.Value);
      bool Recognised = File == Given.Source || languageOf(File.str()) != Language::Other ||
                        isHeader(File.str()) || extensionOf(File).equals_insensitive(".s");
      // Under `-x`, any word is a source, but this one may be the value of a newer compiler's flag.
      if (Recognised || (!Forced.empty() && !AfterUnknown && Argument.Value != "-"))
        Sources.push_back(classify(&Argument, File, Forced));
    }
    AfterUnknown = Argument.Option == OPT_UNKNOWN && Argument.Spelling.size() == 1;
  }
  if (Given.Source.empty())
    return Sources;

  for (const SourceInput &Source : Sources)
    if (Source.File == Given.Source)
      return {Source};
  // The input spells the file in another way: xcpretty, for one, leaves the log's backslashes in.
  if (Sources.size() == 1)
    return Sources;
  return {classify(nullptr, Given.Source, Forced)};
}

Words CompilerLine::compileArguments(const SourceInput &Source) const {
  Words Result;
  // Most commands have one source, but one may have thousands.
  Result.reserve(std::min<size_t>(Given.Argv.size() + 1, 256));
  Result.push_back(Given.Argv.front());
  for (const DriverArgument &Argument : Arguments) {
    bool Foreign = Argument.Option == OPT_INPUT  ? &Argument != Source.Argument
                   : Argument.Option == OPT_arch ? Argument.Value != Arch
                   : Argument.Option == OPT_x    ? Source.Argument && &Argument > Source.Argument
                                                 : Argument.LinkerInput;
    if (!Foreign)
      llvm::append_range(Result, Argument.Spelling);
  }
  if (!Source.Argument)
    Result.push_back(Source.File.string());
  return Result;
}

/// The order is that of `darwin::Linker::ConstructJob` in Clang's driver: its own options come
/// first, a bare `-force_load` among them, then the inputs as given, then the framework paths.
Words CompilerLine::linkerArguments(
    const llvm::DenseMap<const DriverArgument *, Path> &Objects) const {
  Words Front, Inputs, Back;
  for (const DriverArgument &Argument : Arguments) {
    std::string Value = Argument.Value.str();
    switch (Argument.Option) {
    case OPT_INPUT:
      Inputs.push_back(Objects.contains(&Argument) ? Objects.at(&Argument).string() : Value);
      break;
    case OPT_Wl_COMMA:
      for (StringRef Word : llvm::split(Value, ','))
        Inputs.push_back(Word.str());
      break;
    case OPT_Xlinker:
      Inputs.push_back(Value);
      break;
    case OPT_dynamiclib:
    case OPT_shared:
      Front.emplace_back("-dylib");
      break;
    case OPT_ObjCXX:
      Front.emplace_back("-ObjC");
      break;
    case OPT_o:
      llvm::append_values(Front, "-o", Value);
      break;
    case OPT_u:
      llvm::append_values(Front, "-u", Value);
      break;
    case OPT_L:
      llvm::append_values(Front, "-L", Value);
      break;
    case OPT_F:
    case OPT_iframework:
      llvm::append_values(Back, "-F", Value);
      break;
    case OPT_ObjC:
    case OPT_all__load:
    case OPT_bundle:
    case OPT_bundle__loader:
    case OPT_exported__symbols__list:
    case OPT_unexported__symbols__list:
    case OPT_force__load:
    case OPT_init:
      llvm::append_range(Front, Argument.Spelling);
      break;
    default:
      // Clang's table reads `-dead_strip_dylibs` as `-d` with a value.
      if (Argument.LinkerInput || Argument.Spelling.front() == "-dead_strip_dylibs")
        llvm::append_range(Inputs, Argument.Spelling);
    }
  }
  llvm::append_range(Front, llvm::concat<std::string>(Inputs, Back));
  return Front;
}

std::string CompilerLine::triple() const {
  const DriverArgument *Target = last({OPT_target});
  if (!Target && Arch.empty())
    return "";
  llvm::Triple Triple(Target ? Target->Value : "arm64-apple-darwin");
  if (!Arch.empty())
    Triple.setArchName(Arch);
  if (Triple.getOS() != llvm::Triple::Darwin)
    return Triple.str();
  constexpr std::pair<ID, const char *> Systems[] = {
      {OPT_mmacos_version_min_EQ, "macos{0}"},
      {OPT_mios_version_min_EQ, "ios{0}"},
      {OPT_mtvos_version_min_EQ, "tvos{0}"},
      {OPT_mwatchos_version_min_EQ, "watchos{0}"},
      {OPT_mios_simulator_version_min_EQ, "ios{0}-simulator"},
      {OPT_mtvos_simulator_version_min_EQ, "tvos{0}-simulator"},
      {OPT_mwatchos_simulator_version_min_EQ, "watchos{0}-simulator"},
      {OPT_mtargetos_EQ, "{0}"}};
  for (auto [Option, Format] : Systems)
    if (const DriverArgument *Version = last({Option}))
      Triple.setOSAndEnvironmentName(text(Format, Version->Value));
  return Triple.str();
}

LinkStep CompilerLine::linkSettings() const {
  LinkStep Step{.Triple = triple()};
  if (const DriverArgument *Sdk = last({OPT_isysroot, OPT__sysroot_EQ}))
    Step.SysRoot = file(Sdk->Value);
  for (ID Option : {OPT_fuse_ld_EQ, OPT_ld_path_EQ})
    if (const DriverArgument *Program = last({Option}))
      Step.LinkedBy = linkerNamed(Program->Value);
  return Step;
}

Error StepBuilder::addCompiler(const Command &Given) {
  if (Given.Argv.size() > 1 && Given.Argv[1].starts_with("-cc1"))
    return Given.Source.empty()
               ? Error::success()
               : makeError("it is a -cc1 line; record the driver's command instead");
  CompilerLine Line(Given, Parser.parse(ArrayRef(Given.Argv).drop_front()), Wanted);
  if (Given.Source.empty() && Line.last({OPT_E, OPT_M, OPT_MM, OPT__HASH_HASH_HASH}))
    return Error::success();

  const DriverArgument *Dash = Line.last({OPT_o});
  Path Output = Dash ? Line.file(Dash->Value) : Given.Object;
  bool Writes = !Line.last({OPT_E, OPT_M, OPT_MM, OPT_S, OPT_fsyntax_only});
  bool Compiles = Line.last({OPT_c});
  bool Links = Writes && !Compiles && Given.Source.empty();
  llvm::DenseMap<const DriverArgument *, Path> Temporaries;
  for (const SourceInput &Source : Line.sources()) {
    if (Source.Header) {
      Precompiled[Output.empty() ? Path(Source.File.string() + ".gch") : Output] = Source.File;
      Links = false;
      continue;
    }
    Path Object;
    if (Links)
      Object = Temporaries[Source.Argument] =
          temporaryObject(Source.File, Output.empty() ? Line.file("a.out") : Output);
    else if (Writes && !Output.empty() && (Compiles || looksLinkable(Output.str())))
      Object = Output;
    else if (Writes && Compiles)
      Object = Line.file((path::stem(Source.File.str()) + ".o").str());
    addStep({.Directory = Given.Directory,
             .Source = Source.File,
             .Object = Object,
             .Lang = Source.Lang,
             .Arguments = Line.compileArguments(Source),
             .Target = Given.Target,
             .Listed = Given.Listed});
  }
  return Links ? addLink(Given, Line.linkerArguments(Temporaries), Line.linkSettings())
               : Error::success();
}

} // namespace catscan
