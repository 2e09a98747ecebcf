#include "FactsWriter.h"

#include "Store/Encoding.h"
#include "Store/ObjectFacts.h"
#include "Support/Files.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"

namespace catscan {
namespace path = llvm::sys::path;

namespace {

/// Can be recognised, as Clang may build a module with the file manager of the file that imports
/// it. That manager asks for no file twice, so the module needs the lookups made so far.
struct Recorder : llvm::RTTIExtends<Recorder, RecordingFileSystem> {
  using RTTIExtends::RTTIExtends;
  static constexpr char ID = 0;
};

} // namespace

/// When one command compiles and links, the driver passes objects on as `name-1a2b3c.o`.
static bool isDriversTemporary(Path Output) {
  llvm::SmallString<128> Folder;
  path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  StringRef Suffix = path::stem(Output.str()).rsplit('-').second;
  return Suffix.size() == 6 && llvm::all_of(Suffix, llvm::isHexDigit) &&
         path::parent_path(Output.str()) == absolutePath(Folder).str();
}

Path lastingOutput(const clang::CompilerInstance &Clang) {
  using namespace clang::frontend;
  const clang::FrontendOptions &Options = Clang.getFrontendOpts();
  if (!llvm::is_contained({EmitObj, EmitBC, GeneratePCH, GenerateModule}, Options.ProgramAction) ||
      llvm::is_contained({"", "-", "/dev/null"}, Options.OutputFile))
    return {};
  Path Output = absolutePath(Options.OutputFile);
  return isDriversTemporary(Output) ? Path() : Output;
}

FactsWriter::FactsWriter(clang::CompilerInstance &Clang) : Clang(Clang) {
  clang::FileManager &Files = Clang.getFileManager();
  Lookups = llvm::dyn_cast<Recorder>(&Files.getVirtualFileSystem());
  if (!Lookups)
    Files.setVirtualFileSystem(
        Lookups = llvm::makeIntrusiveRefCnt<Recorder>(Files.getVirtualFileSystemPtr()));

  // Clang has already dropped the search folders that do not exist.
  const clang::HeaderSearchOptions &Search = Clang.getHeaderSearchOpts();
  std::vector<std::string> Read = Search.VFSOverlayFiles;
  for (const clang::HeaderSearchOptions::Entry &Entry : Search.UserEntries) {
    bool Rooted = !Entry.IgnoreSysRoot && Search.Sysroot != "/" && Entry.Path.starts_with('/');
    std::string Folder = (Rooted ? Search.Sysroot : "") + Entry.Path;
    if (auto Status = Lookups->status(Folder); Status && Status->isRegularFile())
      Read.push_back(Folder);
  }
  for (const std::string &File : Read)
    Early.push_back(stampFile(absolutePath(File), std::chrono::system_clock::now()));
}

void FactsWriter::write(Path Output, const Unit &Facts) const {
  ObjectFacts Stored{.Extractor = extractorIdentity(),
                     .Directory = absolutePath("."),
                     .Arguments = Clang.getCodeGenOpts().CommandLineArgs,
                     .Facts = Facts};
  bool Sound = llvm::all_of(Early, [](const auto &S) { return S.has_value(); });
  for (const std::optional<Stamp> &S : Early)
    Stored.Stamps.push_back(S.value_or(Stamp()));

  // Hashing Clang's own buffers is quick, and describes exactly what was parsed.
  llvm::DenseSet<Name> Covered;
  const clang::SourceManager &Sources = Clang.getSourceManager();
  for (const auto &[File, Contents] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end())) {
    std::optional<StringRef> Text = Contents->getBufferDataIfLoaded();
    if (!Text || Contents->BufferOverridden)
      continue;
    llvm::SmallString<256> Full = File.getName();
    if (!Full.starts_with("/") || Full.str().contains("/./")) {
      path::make_absolute(Stored.Directory.str(), Full);
      path::remove_dots(Full);
    }
    Stored.Stamps.push_back({Full.str(), hashContents(*Text)});
    Covered.insert(Full.str());
  }

  if (llvm::IntrusiveRefCntPtr<clang::ASTReader> Reader = Clang.getASTReader()) {
    for (const clang::serialization::ModuleFile &Module : Reader->getModuleManager())
      Stored.Imports.push_back(factsFileOf(absolutePath(Module.FileName)));
    auto Flag = llvm::find(Stored.Arguments, "-include-pch");
    if (Stored.Arguments.end() - Flag >= 2) {
      Covered.insert(absolutePath(Flag[1]));
      Flag[0] = "-include";
      Flag[1] = Reader->getOriginalSourceFile();
    }
  }

  StringRef ModuleCache = Clang.getHeaderSearchOpts().ModuleCachePath;
  Reads Looked = Lookups->reads(ModuleCache.empty() ? Path() : absolutePath(ModuleCache));
  for (Path File : Looked.Absent)
    Stored.Stamps.push_back({File});
  llvm::copy_if(Looked.Present, std::back_inserter(Stored.Found),
                [&](Path File) { return !Covered.contains(File); });
  llvm::sort(Stored.Stamps, [](const Stamp &A, const Stamp &B) { return A.File < B.File; });

  // A file that imports precompiled code does not walk it, and would miss what it defines.
  if (Clang.getLangOpts().CompilingPCH || Clang.getLangOpts().isCompilingModule())
    Sound &= Facts.Implementations.empty() && Facts.Defines.empty();
  Path File = factsFileOf(Output);
  if (Sound)
    llvm::consumeError(writeFile(File, encode(ObjectFactsKind, Stored)));
  else
    std::ignore = llvm::sys::fs::remove(File.str());
}

} // namespace catscan
