#include "Load/MtimeCache.h"

#include "Extract/MachO/Foreign.h"
#include "Inputs/DependencyFile.h"
#include "Support/Files.h"
#include "Support/Folders.h"

#include "llvm/Support/Path.h"

namespace catscan {

static Path dependencyFile(const CompileStep &Step) {
  auto Named = llvm::find(Step.Arguments, "-MF");
  if (Step.Arguments.end() - Named > 1)
    return absolutePath(Named[1], Step.Directory);
  llvm::SmallString<256> Beside(Step.Object.str());
  llvm::sys::path::replace_extension(Beside, "d");
  return Beside.str();
}

MtimeCache::Time MtimeCache::of(Path File) {
  auto [Entry, New] = Times.try_emplace(File);
  if (New)
    Entry->second = modified(File);
  return Entry->second;
}

std::optional<bool> MtimeCache::isCurrent(const CompileStep &Step, std::vector<Path> *Read) {
  if (Step.Object.empty() || !isNoNewer(Step.Source, Step.Object))
    return false;
  if (Step.CompiledBy != Compiler::Clang)
    return true;
  auto Files = llvm::expectedToOptional(readDependencies(dependencyFile(Step), Step.Directory));
  if (!Files)
    return std::nullopt;
  if (Read)
    *Read = *Files;
  llvm::append_range(*Files, flagFiles(parentOf(Step.Object)));
  return llvm::all_of(*Files, [&](Path File) { return isNoNewer(File, Step.Object); });
}

/// Xcode keeps a target's flags beside its objects, and rewrites them only when they change.
ArrayRef<Path> MtimeCache::flagFiles(Path Folder) {
  auto [Entry, New] = FlagFiles.try_emplace(Folder);
  if (New)
    llvm::copy_if(listFolder(Folder), std::back_inserter(Entry->second),
                  [](Path File) { return File.str().ends_with("-common-args.resp"); });
  return Entry->second;
}

// The objects of one build have one format, so one look tells.
bool makesForeignObjects(const BuildPlan &Plan) {
  return !Plan.Compiles.empty() && isForeignBinary(Plan.Compiles.front().Object);
}

} // namespace catscan
