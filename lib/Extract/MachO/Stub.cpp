// Reads text stubs, which stand for dynamic libraries in SDKs. They name classes but no methods.
#include "Extract/MachO/Readers.h"

#include "llvm/TextAPI/InterfaceFile.h"
#include "llvm/TextAPI/TextAPIReader.h"

namespace catscan::macho {
using namespace llvm::MachO;

/// LLVM's parsers recurse without a limit. Real stubs nest seven deep.
static bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  for (char C : Text) {
    Depth = std::max(0, Depth + (C == '[' || C == '{') - (C == ']' || C == '}'));
    if (Depth > 64)
      return true;
  }
  return false;
}

static void addExports(const InterfaceFile &Library, const llvm::Triple &Wanted, Binary &Into) {
  Architecture Arch = mapToArchitecture(Wanted);
  bool Filter = Arch != AK_unknown && Library.getArchitectures().has(Arch);
  Unit &Facts = Into.Units.front();
  for (const llvm::MachO::Symbol *S : Library.symbols()) {
    if (S->isUndefined() || (Filter && !S->hasArchitecture(Arch)))
      continue;
    if (S->getKind() == EncodeKind::GlobalSymbol && !Into.System)
      Facts.Defines.emplace_back(S->getName());
    if (S->getKind() != EncodeKind::ObjectiveCClass)
      continue;
    Facts.Classes.push_back({.Class = S->getName(), .Opaque = true, .System = Into.System});
    Facts.Defines.push_back(classSymbol(S->getName()));
    Facts.Defines.emplace_back((ObjC2MetaClassNamePrefix + S->getName()).str());
  }
}

Expected<Binary> readStub(Path File, llvm::MemoryBufferRef Bytes, const llvm::Triple &Wanted) {
  // A copy, because the parsers want a terminator, and every line to end in LF.
  std::string Text = Bytes.getBuffer().str() + '\n';
  std::erase(Text, '\r');
  if (nestsTooDeeply(Text))
    return llvm::createStringError(Memory::damage("it nests too deeply"));
  auto Parsed = TextAPIReader::get({Text, File.str()});
  if (!Parsed)
    return damaged(Parsed.takeError());
  const InterfaceFile &Library = **Parsed;

  Binary Result{.File = File,
                .Kind = BinaryKind::Dylib,
                .InstallName = Library.getInstallName(),
                .System = isSystemPath(Library.getInstallName())};
  Unit &Facts = Result.Units.emplace_back();
  Facts.File = File;
  Facts.Origin = UnitOrigin::Binary;
  if (PlatformSet Platforms = Library.getPlatforms(); !Platforms.empty())
    Facts.Platform = platformOf(*llvm::min_element(Platforms));
  for (const InterfaceFileRef &Reexported : Library.reexportedLibraries())
    Result.Libraries.push_back({Reexported.getInstallName(), LinkageKind::Reexport});
  addExports(Library, Wanted, Result);
  for (const auto &Inlined : Library.documents())
    addExports(*Inlined, Wanted, Result);
  std::ranges::sort(Facts.Classes, {}, &ClassInfo::Class);
  Facts.Classes.erase(llvm::unique(Facts.Classes), Facts.Classes.end());
  sortSymbols(Facts);
  return Result;
}

} // namespace catscan::macho
