#include "Driver/Libraries.h"

#include "Build/Foreign.h"
#include "Link/Catalog.h"
#include "MachO/Binaries.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/SetVector.h"

namespace catscan {
namespace {

void read(Path File, const llvm::Triple &Wanted, Project &Steps, Console &Log) {
  Log.route(File, "read as a binary");
  if (Expected<Binary> Read = readBinary(File, Wanted))
    Steps.Binaries.push_back(std::move(*Read));
  else
    Steps.fail(File, Read.takeError());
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

/// The slice that suits the rest of the program, unless the user chose another.
llvm::Triple sliceFor(const Project &Steps, const Variant &Wanted) {
  auto Named = llvm::find_if(Steps.Links, [](const LinkStep &S) { return !S.Triple.empty(); });
  llvm::Triple Slice(Named == Steps.Links.end() ? "unknown-apple-unknown" : Named->Triple.str());
  if (!Wanted.Arch.empty())
    Slice.setArchName(Wanted.Arch);
  if (!Wanted.Platform.empty())
    Slice.setOSAndEnvironmentName(Wanted.Platform == "visionos" ? "xros" : Wanted.Platform);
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
  for (const CompileStep &Step : Steps.Compiles)
    if (Step.Facts)
      AutoLinks.insert_range(Step.Facts->AutoLinks);
  for (const Binary &File : Steps.Binaries)
    for (const Unit &U : File.Units)
      AutoLinks.insert_range(U.AutoLinks);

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
      if (!Exists && Input.By != LinkInput::Form::File) {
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
    for (const LinkInput &Input : Step.Inputs)
      Use(Input, Step);
    if (Step.Kind != BinaryKind::Archive)
      for (Name Option : AutoLinks)
        Use(autoLinkInput(Option), Step);
  }
  llvm::move(Found.Binaries, std::back_inserter(Steps.Binaries));
  llvm::append_range(Steps.Failures, Found.Failures);
}

} // namespace catscan
