#include "Load/Probe.h"

#include "Load/Sources.h"
#include "Model/HeaderTable.h"
#include "Support/Files.h"
#include "Support/SignalCleanup.h"
#include "Support/Text.h"
#include "Support/Words.h"
#include "System/SystemList.h"

namespace catscan {
namespace {

/// A misspelt name should not cost a parse of the whole project.
constexpr size_t MaxProbedSources = 8;

bool isInName(char C) { return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C); }

bool mentions(Path File, StringRef Word) {
  auto Bytes = llvm::expectedToOptional(readFile(File));
  return Bytes && findWord((*Bytes)->getBuffer(), Word, isInName) != StringRef::npos;
}

/// The sources that can be parsed again, first those that `Suits`.
std::vector<CompileStep> chooseSources(const Project &Steps, size_t Count,
                                       llvm::function_ref<bool(const CompileStep &)> Suits) {
  std::vector<const CompileStep *> Live;
  for (const CompileStep &Step : Steps.Compiles)
    if (isObjC(Step.Lang) && Step.Facts && !Step.Arguments.empty())
      Live.push_back(&Step);
  std::ranges::stable_partition(Live, [&](const CompileStep *Step) { return Suits(*Step); });
  std::vector<CompileStep> Chosen;
  for (const CompileStep *Step : ArrayRef(Live).take_front(Count))
    Chosen.push_back(*Step);
  return Chosen;
}

/// The facts of a category with this method, after each source that accepts it.
std::vector<Implementation> probe(std::vector<CompileStep> Sources, Name Class, StringRef Code,
                                  Options O) {
  TemporaryFolder Folder;
  if (Sources.empty() || !llvm::all_of(Class.str(), isInName) ||
      llvm::errorToBool(Folder.create("catscan-probe")))
    return {};
  Path File = absolutePath("Probe.m", Folder.path());
  if (llvm::errorToBool(
          writeFile(File, text("@implementation {0} (CatscanProbe)\n{1}\n@end\n", Class, Code))))
    return {};
  for (CompileStep &Step : Sources) {
    if (Step.Headers)
      llvm::append_range(Step.Arguments, Step.Headers->searchFlags(Step.Source));
    llvm::append_values(Step.Arguments, "-include", std::exchange(Step.Source, File).string());
  }
  O.CacheDir = {};
  Console Silent(O, llvm::nulls());
  readSources(llvm::to_vector(llvm::make_pointer_range(Sources)), O, Silent);

  std::vector<Implementation> Made;
  for (const CompileStep &Step : Sources)
    if (Step.Facts)
      llvm::copy_if(Step.Facts->Implementations, std::back_inserter(Made),
                    [](const Implementation &I) { return I.Category == "CatscanProbe"; });
  return Made;
}

/// `- save:a0 error:a1 {}`. Empty if it is not a selector.
std::string emptyMethod(Message Sent) {
  std::string Method(1, sign(Sent.Side));
  for (char C : Sent.Selector.str()) {
    if (C != ':' && !isInName(C))
      return "";
    Method += C == ':' ? text(":a{0} ", Method.size()) : std::string{C};
  }
  return Method + " {}";
}

} // namespace

std::set<Name> classesWrittenAs(Name Written, const Project &Steps, const Options &O) {
  llvm::DenseMap<Name, bool> Known;
  auto Mentions = [&](Path File) {
    auto [Entry, New] = Known.try_emplace(File);
    return New ? Entry->second = mentions(File, Written.str()) : Entry->second;
  };
  auto Suits = [&](const CompileStep &Step) {
    return Mentions(Step.Source) || llvm::any_of(Step.Facts->Classes, [&](const ClassInfo &Info) {
             return Mentions(Info.Where.File);
           });
  };
  std::set<Name> Classes;
  for (const Implementation &Made :
       probe(chooseSources(Steps, MaxProbedSources, Suits), Written, "- (void)catscan_probe {}", O))
    Classes.insert(Made.Class);
  return Classes;
}

std::vector<Declaration> declarationsOf(const ClassNode &Class, Message Sent, const Project &Steps,
                                        Name Platform, const Options &O) {
  auto Suits = [&](const CompileStep &Step) {
    return llvm::any_of(Step.Facts->Classes, [&](const ClassInfo &Info) {
      return Info.Class == Class.name() && !Info.Opaque;
    });
  };
  for (const Implementation &Made :
       probe(chooseSources(Steps, 1, Suits), Class.name(), emptyMethod(Sent), O))
    if (!Made.Methods.empty())
      return Made.Methods.front().Declared;

  std::vector<Declaration> Declared;
  llvm::Triple Target("arm64", "apple", Platform.str());
  for (const ClassNode *Each = &Class; Each; Each = Each->Super)
    if (std::optional<SystemClass> Listed = findSystemClass(Each->name().str());
        Listed && Each->Info.System && Listed->existsOn(Target) &&
        Listed->lists(Sent.Side, Sent.Selector.str(), Target) != SystemClass::Listing::No)
      Declared.push_back(
          {.Class = Each->name(), .Kind = DeclarationKind::SystemList, .System = true});
  return Declared;
}

} // namespace catscan
