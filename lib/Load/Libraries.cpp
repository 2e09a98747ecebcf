#include "Load/Libraries.h"

#include "Extract/MachO/Binaries.h"
#include "Extract/MachO/Foreign.h"
#include "Model/Catalog.h"
#include "Model/Units.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "System/SystemList.h"

#include "llvm/ADT/SetVector.h"

namespace catscan {
namespace {

/// A binary has no headers to say which classes and methods are the system's, so the built-in list
/// does.
void markSystemClasses(Unit &Facts) {
  llvm::Triple Target("arm64", "apple", Facts.Platform.str());
  llvm::DenseMap<Name, SystemClass> Imported;
  for (ClassInfo &Info : Facts.Classes)
    if (std::optional<SystemClass> Known = findSystemClass(Info.Class.str());
        Info.Opaque && Known && Known->existsOn(Target)) {
      Info.System = true;
      Imported[Info.Class] = *Known;
    }
  for (Implementation &Impl : Facts.Implementations)
    if (auto Known = Imported.find(Impl.Class); Known != Imported.end())
      for (Method &M : Impl.Methods)
        if (Known->second.lists(M.Side, M.Selector.str(), Target) == SystemClass::Listing::Yes)
          M.Declared.push_back(
              {.Class = Impl.Class, .Kind = DeclarationKind::SystemList, .System = true});
}

void read(Path File, const llvm::Triple &Wanted, Project &Steps, Console &Log) {
  Log.route(File, "read as a binary");
  Expected<Binary> Read = readBinary(File, Wanted);
  if (!Read)
    return Steps.fail(File, Read.takeError());
  if (!Read->System)
    llvm::for_each(Read->Units, markSystemClasses);
  Steps.Binaries.push_back(std::move(*Read));
}

/// A link input may be an xcframework. Its library is then known by the folder's name.
void readLinked(Path Input, const llvm::Triple &Wanted, Project &Steps, Console &Log) {
  Expected<std::vector<Path>> Files = findBinaries(Input, Wanted);
  if (!Files)
    return Steps.fail(Input, Files.takeError());
  size_t Before = Steps.Binaries.size();
  if (!Files->empty())
    read(Files->front(), Wanted, Steps, Log);
  if (Steps.Binaries.size() > Before)
    Steps.Binaries.back().File = Input;
}

/// The first Apple target that a link or compile command names.
StringRef targetOf(const Project &Steps) {
  for (const LinkStep &Step : Steps.Links)
    if (!Step.Triple.empty())
      return Step.Triple.str();
  for (const CompileStep &Step : Steps.Compiles) {
    StringRef Previous;
    for (StringRef Word : Step.Arguments) {
      bool IsTarget = std::exchange(Previous, Word) == "-target" || Word.consume_front("--target=");
      if (IsTarget && Word.contains("-apple-"))
        return Word;
    }
  }
  return "unknown-apple-unknown";
}

/// The slice that suits the rest of the program, unless the user chose another.
llvm::Triple sliceFor(const Project &Steps, const Variant &Wanted) {
  llvm::Triple Slice(targetOf(Steps));
  if (!Wanted.Arch.empty())
    Slice.setArchName(Wanted.Arch);
  if (!Wanted.Platform.empty())
    Slice.setOSAndEnvironmentName(Wanted.Platform);
  return Slice;
}

/// Whether a link input holds nothing that catscan would report on.
bool belongsToSystem(Path File, const LinkStep &Step) {
  return (!Step.SysRoot.empty() && Step.SysRoot != "/" &&
          isUnder(File.str(), Step.SysRoot.str())) ||
         llvm::any_of(ArrayRef<StringRef>{"/usr/lib", "/lib", "/System"},
                      [&](StringRef Root) { return isUnder(File.str(), Root); }) ||
         File.str().contains(".xctoolchain/") || File.str().contains(".platform/Developer/");
}

/// Links for the GNU runtime take ELF files, which catscan does not read.
bool linksMachO(const LinkStep &Step, Path File) {
  if (!Step.Triple.empty())
    return llvm::Triple(Step.Triple.str()).isOSBinFormatMachO();
  // A `.so` file may be a script for the linker.
  return !File.str().ends_with(".so") && !isForeignBinary(File);
}

/// Where a library that `Loader` loads may lie: beside it, or where the link looks for libraries.
std::vector<Path> placesOf(const LibraryUse &Use, Path Loader, const LinkStep &Step) {
  // The file's name, from the framework's folder on if it is in one.
  auto Split = [](StringRef File) {
    size_t Start = File.take_front(File.rfind(".framework/")).rfind('/') + 1;
    return std::pair(File.take_front(Start), File.drop_front(Start));
  };
  StringRef Library = Split(Use.InstallName.str()).second;
  std::vector<Path> Places = {absolutePath(Split(Loader.str()).first + Library)};
  for (Path Folder : Library.contains('/') ? Step.FrameworkPaths : Step.LibraryPaths)
    Places.push_back(absolutePath(Library, Folder));
  return Places;
}

} // namespace

void readNamedBinaries(Project &Steps, const Variant &Wanted, Console &Log) {
  llvm::Triple Slice = sliceFor(Steps, Wanted);
  llvm::DenseSet<Name> Known;
  for (const Binary &File : Steps.Binaries)
    Known.insert(File.File);
  for (Path Named : std::exchange(Steps.NamedBinaries, {})) {
    Expected<std::vector<Path>> Files =
        Known.contains(Named) ? std::vector{Named} : findBinaries(Named, Slice);
    if (!Files) {
      Steps.fail(Named, Files.takeError());
      continue;
    }
    for (Path File : *Files) {
      Steps.NamedBinaries.push_back(File);
      if (Known.insert(File).second)
        read(File, Slice, Steps, Log);
    }
  }
}

void readLinkedBinaries(Project &Steps, Console &Log) {
  llvm::SetVector<Name> AutoLinks;
  for (const Unit *Facts : unitsOf(Steps))
    AutoLinks.insert_range(Facts->AutoLinks);

  Project Found;
  Catalog Files(Steps);
  llvm::DenseSet<Name> Tried;
  // The targets of a project search the same folders.
  llvm::DenseSet<Name> Absent;
  for (const Failure &F : Steps.Failures)
    Tried.insert(F.File);
  auto Use = [&](const LinkInput &Input, const LinkStep &Step) {
    for (Path File : candidates(Input, Step)) {
      if (Files.find(File) || Tried.contains(File))
        return;
      bool Exists = !Absent.contains(File) && llvm::sys::fs::exists(File.str());
      if (!Exists && Input.Kind != LinkInputKind::File) {
        Absent.insert(File);
        continue;
      }
      Tried.insert(File);
      if (belongsToSystem(File, Step) || !linksMachO(Step, File))
        return;
      if (!Exists)
        return Found.fail(File,
                          makeError("{0} links {1}, which does not exist and which no command "
                                    "makes; build it first",
                                    displayPath(Step.Output), displayPath(File)));
      return readLinked(File, llvm::Triple(Step.Triple.str()), Found, Log);
    }
  };
  for (const LinkStep &Step : Steps.Links) {
    size_t Next = Found.Binaries.size();
    if (!Step.Host.empty() && llvm::sys::fs::exists(Step.Host.str()))
      Use({.File = Step.Host}, Step);
    for (const LinkInput &Input : Step.Inputs)
      Use(Input, Step);
    if (Step.Kind != BinaryKind::Archive)
      for (Name Option : AutoLinks)
        Use(autoLinkInput(Option), Step);
    // A library's own libraries share the process, though no link line names them.
    for (; Next < Found.Binaries.size(); ++Next)
      for (const LibraryUse &Needed : std::vector(Found.Binaries[Next].Libraries)) {
        if (Files.findLibrary(Needed.InstallName) || !Needed.InstallName.str().starts_with("@"))
          continue;
        std::vector<Path> Places = placesOf(Needed, Found.Binaries[Next].File, Step);
        auto File = llvm::find_if(Places, [](Path P) { return llvm::sys::fs::exists(P.str()); });
        if (File != Places.end() && llvm::none_of(Found.Binaries, [&](const Binary &Read) {
              return Read.InstallName == Needed.InstallName;
            }))
          Use({.File = *File}, Step);
      }
  }
  llvm::move(Found.Binaries, std::back_inserter(Steps.Binaries));
  llvm::append_range(Steps.Failures, Found.Failures);
}

} // namespace catscan
