#include "Inputs/Commands.h"

#include "Inputs/LinkLine.h"
#include "Inputs/PrefixHeaders.h"
#include "Inputs/Tools.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;

/// How many further names an output may have. It bounds copies of a folder into itself.
constexpr size_t MaxAliases = 32;

void addCommand(PlannedBuild &Into, Words Argv, Path Directory, Name Target) {
  StepBuilder(Into, {}).add({std::move(Argv), Directory, Target});
}

/// The words after the tool's name that are neither options nor values of the options listed.
static std::vector<StringRef> operands(const Command &Given, ArrayRef<StringRef> WithValue = {}) {
  std::vector<StringRef> Result;
  for (size_t I = 1; I < Given.Argv.size(); ++I) {
    if (llvm::is_contained(WithValue, Given.Argv[I]))
      ++I;
    else if (!Given.Argv[I].starts_with("-"))
      Result.emplace_back(Given.Argv[I]);
  }
  return Result;
}

/// The file that a command is known by in a message.
static Path subjectOf(const Command &Given) {
  if (!Given.Source.empty())
    return Given.Source;
  auto Output = llvm::find(Given.Argv, "-o");
  return Given.Argv.end() - Output > 1 ? absolutePath(Output[1], Given.Directory) : Given.Directory;
}

void StepBuilder::add(Command Given) {
  Tool Run = identifyTool(Given.Argv);
  if (Given.Argv.empty())
    return;
  if (!Given.Source.empty() && Run != Tool::SwiftCompiler)
    Run = Tool::Compiler;
  CommandCount += makesSteps(Run);

  auto Read = [&]() -> Error {
    if (makesSteps(Run))
      if (Error Failed = Lists.expand(Given.Argv, Given.Directory))
        return Failed;
    if (Given.Argv.empty())
      return Error::success();
    switch (Run) {
    case Tool::Compiler:
      return addCompiler(Given);
    case Tool::SwiftCompiler:
      return addSwift(Given);
    case Tool::Linker:
      return addLink(Given, {Given.Argv.begin() + 1, Given.Argv.end()},
                     {.LinkedBy = linkerNamed(Given.Argv[0])});
    case Tool::Libtool:
      return addLibtool(Given);
    case Tool::Ar:
      addAr(Given);
      break;
    case Tool::Lipo:
      addLipo(Given);
      break;
    case Tool::Copy:
    case Tool::SymbolicLink:
      addCopy(Given, Run == Tool::SymbolicLink);
      break;
    case Tool::LibraryLinks:
      for (StringRef Link : operands(Given))
        Copies.emplace(absolutePath(Given.Argv[1], Given.Directory),
                       absolutePath(Link, Given.Directory));
      break;
    case Tool::Remove:
      for (StringRef File : operands(Given))
        OpenArchives.erase(absolutePath(File, Given.Directory));
      break;
    case Tool::Other:
      break;
    }
    return Error::success();
  };
  if (Error Failed = Read())
    Into.Log.fail(subjectOf(Given),
                  makeError("the command for {0} is unusable: {1}", displayPath(subjectOf(Given)),
                            llvm::toString(std::move(Failed))));
}

Path StepBuilder::temporaryObject(Path Source, Path Output) {
  return text("{0}.{1}.tmp/{2}.o", Output, Into.Plan.Compiles.size(), path::stem(Source.str()));
}

void StepBuilder::addStep(CompileStep Step) {
  if (!Step.Object.empty()) {
    auto [Entry, New] = Objects.try_emplace(Step.Object, Into.Plan.Compiles.size());
    if (!New) {
      CompileStep &Earlier = Into.Plan.Compiles[Entry->second];
      if (Earlier.Source == Step.Source) {
        Earlier = std::move(Step);
        return;
      }
      // The name is reused. Links so far took the earlier object.
      Earlier.Object = temporaryObject(Earlier.Source, Step.Object);
      for (LinkStep &Link : Into.Plan.Links)
        for (LinkInput &Input : Link.Inputs)
          if (Input.File == Step.Object)
            Input.File = Earlier.Object;
      Entry->second = Into.Plan.Compiles.size();
    }
  }
  Into.Plan.Compiles.push_back(std::move(Step));
}

void StepBuilder::addStep(LinkStep Step) {
  if (Step.Kind == BinaryKind::Archive) {
    llvm::DenseSet<Name> &Members = OpenArchives[Step.Output] = {};
    for (const LinkInput &Input : Step.Inputs)
      Members.insert(fileName(Input.File));
  }
  auto [Entry, New] = Outputs.try_emplace(Step.Output, Into.Plan.Links.size());
  if (New)
    Into.Plan.Links.push_back(std::move(Step));
  else
    Into.Plan.Links[Entry->second] = std::move(Step);
}

Error StepBuilder::addLink(const Command &Given, Words Arguments, LinkStep Step) {
  Step.Target = Given.Target;
  if (Error Failed = readLinkLine(std::move(Arguments), Given.Directory, Lists, Step))
    return Failed;
  // `cc --version` and `ld -v` link nothing.
  if (!Step.Inputs.empty() || llvm::is_contained(Given.Argv, "-o"))
    addStep(std::move(Step));
  return Error::success();
}

Error StepBuilder::addLibtool(const Command &Given) {
  // GNU's libtool is another program: a script round the compiler.
  if (llvm::any_of(Given.Argv, [](StringRef Word) { return Word.starts_with("--mode"); }))
    return Error::success();
  bool Dynamic = llvm::is_contained(Given.Argv, "-dynamic");
  return addLink(Given, {Given.Argv.begin() + 1, Given.Argv.end()},
                 {.Kind = Dynamic ? BinaryKind::Dylib : BinaryKind::Archive,
                  .AllLoad = Dynamic,
                  .SortedSymbols = !Dynamic && !path::filename(Given.Argv[0]).contains("llvm")});
}

void StepBuilder::addAr(const Command &Given) {
  // The keys may be one word or several, and the first needs no dash.
  std::string Keys;
  std::vector<StringRef> Files;
  for (size_t I = 1; I < Given.Argv.size(); ++I) {
    StringRef Word = Given.Argv[I];
    if (Word.starts_with("--"))
      I += Word == "--plugin" || Word == "--format" || Word == "--target";
    else if (Word.starts_with("-") || Keys.empty())
      Keys += Word;
    else
      Files.push_back(Word);
  }
  auto Has = [&](StringRef Any) { return Keys.find_first_of(Any) != std::string::npos; };
  ArrayRef<StringRef> Rest = Files;
  StringRef Anchor = Has("abi") && !Rest.empty() ? Rest.consume_front() : "";
  if (!Has("rqd") || Rest.empty())
    return;

  Path Archive = absolutePath(Rest.consume_front(), Given.Directory);
  if (!OpenArchives.contains(Archive))
    addStep(LinkStep{.Output = Archive, .Kind = BinaryKind::Archive, .Target = Given.Target});
  std::vector<LinkInput> &Members = Into.Plan.Links[Outputs[Archive]].Inputs;

  // Members are known by their file names. One run never replaces what it added itself. A makefile
  // may add thousands in a run each, so the members are looked through only if that can matter.
  bool Revisits = !Anchor.empty();
  for (StringRef File : Rest)
    Revisits |= !OpenArchives[Archive].insert(path::filename(File)).second;
  llvm::StringMap<size_t> Existing;
  for (size_t I = 0; Revisits && I < Members.size(); ++I)
    Existing.try_emplace(path::filename(Members[I].File.str()), I);
  size_t Place = Members.size();
  if (auto Found = Existing.find(path::filename(Anchor)); Found != Existing.end())
    Place = Found->second + Has("a");
  std::vector<LinkInput> Added;
  for (StringRef File : Rest) {
    Path Member = Has("d") ? Path() : absolutePath(File, Given.Directory);
    if (auto Found = Existing.find(path::filename(File)); Found != Existing.end() && !Has("q")) {
      Members[Found->second].File = Member;
      Existing.erase(Found);
    } else if (!Has("d")) {
      Added.push_back({.File = Member});
    }
  }
  Members.insert(Members.begin() + Place, Added.begin(), Added.end());
  if (Has("d"))
    llvm::erase_if(Members, [](const LinkInput &Member) { return Member.File.empty(); });
}

void StepBuilder::addLipo(const Command &Given) {
  auto Output = llvm::find_if(Given.Argv, [](StringRef W) { return W == "-output" || W == "-o"; });
  if (Given.Argv.end() - Output < 2)
    return;
  for (StringRef Slice :
       operands(Given, {"-output", "-o", "-arch", "-thin", "-extract", "-remove"}))
    Copies.emplace(absolutePath(Slice, Given.Directory), absolutePath(Output[1], Given.Directory));
}

void StepBuilder::addCopy(const Command &Given, bool Symbolic) {
  std::vector<StringRef> Files = operands(Given, {"-exclude", "-strip-tool", "-bitcode-strip",
                                                  "-bitcode-strip-tool", "-strip_subpath"});
  if (Files.size() < 2)
    return;
  StringRef Last = Files.back();
  Files.pop_back();
  Path Destination = absolutePath(Last, Given.Directory);
  for (StringRef File : Files) {
    // The commands need not have run, so a folder is also told by its name.
    StringRef Leaf = path::filename(File.rtrim('/'));
    bool IntoFolder =
        Files.size() > 1 || Last.ends_with("/") ||
        (path::filename(Last) != Leaf &&
         (isFolder(Destination) || (path::has_extension(Leaf) && !path::has_extension(Last))));
    Path Copy = IntoFolder ? absolutePath(Leaf, Destination) : Destination;
    Path Base = Symbolic ? Path(path::parent_path(Copy.str())) : Given.Directory;
    Copies.emplace(absolutePath(File, Base), Copy);
  }
}

void StepBuilder::nameCopies() {
  if (Copies.empty())
    return;
  auto NamesOf = [&](Path File, std::vector<Path> Names) {
    Names.insert(Names.begin(), File);
    for (size_t I = 0; I < Names.size(); ++I) {
      StringRef Known = Names[I].str();
      for (StringRef Part = Known; Part.size() > 1; Part = path::parent_path(Part)) {
        for (const auto &[From, To] : llvm::make_range(Copies.equal_range(Part))) {
          if (Names.size() > MaxAliases)
            break;
          Path Copy = (To.str() + Known.substr(Part.size())).str();
          if (!llvm::is_contained(Names, Copy) && !Outputs.contains(Copy) &&
              !Objects.contains(Copy))
            Names.push_back(Copy);
        }
      }
    }
    Names.erase(Names.begin());
    return Names;
  };
  // An object has one name, so links that use a copy of it are pointed at the original.
  llvm::DenseMap<Name, Path> Originals;
  for (const CompileStep &Step : Into.Plan.Compiles)
    for (Path Copy : NamesOf(Step.Object, {}))
      Originals.try_emplace(Copy, Step.Object);
  for (LinkStep &Step : Into.Plan.Links) {
    Step.Aliases = NamesOf(Step.Output, Step.Aliases);
    for (LinkInput &Input : Step.Inputs)
      Input.File = Originals.lookup_or(Input.File, Input.File);
  }
}

/// `-l:libkit.a` (ELF) and `-lstart.o` (ld64) name a file exactly, so no rule of search applies.
void StepBuilder::findExactLibraries() {
  for (LinkStep &Step : Into.Plan.Links) {
    for (LinkInput &Input : Step.Inputs) {
      StringRef File = Input.Library.str();
      if (Input.Kind != LinkInputKind::Library ||
          !(File.consume_front(":") || File.ends_with(".o")))
        continue;
      for (Path Folder : Step.LibraryPaths) {
        Path Found = absolutePath(File, Folder);
        if (Outputs.contains(Found) || Objects.contains(Found) ||
            llvm::sys::fs::exists(Found.str())) {
          Input = {.File = Found, .ForceLoad = Input.ForceLoad};
          break;
        }
      }
    }
  }
}

void StepBuilder::finish() {
  findExactLibraries();
  nameCopies();
  restorePrefixHeaders(Into.Plan.Compiles, Precompiled);
}

} // namespace catscan
