#include "Inputs/PrefixHeaders.h"

#include "Inputs/DependencyFile.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;

/// The header that `Included` stands for, or nothing if it stands for itself.
static Path realHeader(Path Included, Path Directory,
                       const llvm::DenseMap<Name, Path> &Precompiled) {
  for (const char *Suffix : {"", ".gch", ".pch"})
    if (Path Header = Precompiled.lookup(Included.string() + Suffix); !Header.empty())
      return Header;
  // Xcode includes `X.pch` and writes only `X.pch.gch`, with the files that it read in `X.pch.d`.
  StringRef Stem = Included.str();
  Stem.consume_back(".gch");
  if (llvm::sys::fs::exists(Stem))
    return Stem == Included.str() ? Path() : Path(Stem);
  auto Read = llvm::expectedToOptional(readDependencies((Stem + ".d").str(), Directory));
  for (Path File : Read.value_or(std::vector<Path>()))
    if (fileName(File) == path::filename(Stem))
      return File;
  return {};
}

void restorePrefixHeaders(std::vector<CompileStep> &Steps,
                          const llvm::DenseMap<Name, Path> &Precompiled) {
  llvm::DenseMap<Name, Path> Known;
  for (CompileStep &Step : Steps) {
    std::vector<std::string> &Argv = Step.Arguments;
    for (size_t I = 1; I + 1 < Argv.size(); ++I) {
      if ((Argv[I] != "-include" && Argv[I] != "-include-pch") || Argv[I - 1] == "-Xclang")
        continue;
      Path Included = absolutePath(Argv[I + 1], Step.Directory);
      auto [Entry, New] = Known.try_emplace(Included);
      if (New)
        Entry->second = realHeader(Included, Step.Directory, Precompiled);
      if (Entry->second.empty())
        continue;
      Argv[I] = "-include";
      Argv[I + 1] = Entry->second.string();
    }
  }
}

} // namespace catscan
