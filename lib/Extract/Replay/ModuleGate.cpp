#include "Extract/Replay/ModuleGate.h"

#include "Extract/Clang/Confinement.h"
#include "Extract/Replay/Internals.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Sema/MultiplexExternalSemaSource.h"
#include "clang/Serialization/ASTReader.h"

namespace catscan::replay {
namespace {

using namespace clang;

/// Clang's reader marks a name as up to date when it completes its redeclarations, and
/// `BindingTable` needs every name to stay out of date.
class OutOfDateKeeper : public MultiplexExternalSemaSource {
public:
  explicit OutOfDateKeeper(llvm::IntrusiveRefCntPtr<ExternalSemaSource> Reader)
      : MultiplexExternalSemaSource(std::move(Reader),
                                    llvm::makeIntrusiveRefCnt<ExternalSemaSource>()) {}

  // A reader behind another source is a generation behind it, and skips modules of generation 0.
  using MultiplexExternalSemaSource::incrementGeneration;

  void CompleteRedeclChain(const Decl *D) override {
    MultiplexExternalSemaSource::CompleteRedeclChain(D);
    if (const auto *Named = dyn_cast<NamedDecl>(D); Named && Named->getIdentifier())
      Named->getIdentifier()->setOutOfDate(true);
  }
};

} // namespace

ModuleGate::ModuleGate(const CompilerInvocation &Invocation, ObservedFileSystem &Disk)
    : CompilerInstance(std::make_shared<CompilerInvocation>(Invocation),
                       std::make_shared<PCHContainerOperations>(),
                       createModuleCache(Invocation.getHeaderSearchOpts().ModuleCachePath, Disk)) {}

void ModuleGate::createReader() {
  for (const auto &Known : getPreprocessor().getHeaderSearchInfo().getModuleMap().modules())
    Explicit.insert(Known.second);
  createASTReader();
  Reader = getASTReader().get();
  getPreprocessor().setExternalSource(Reader);
  auto Front = llvm::makeIntrusiveRefCnt<OutOfDateKeeper>(getASTReader());
  getASTContext().setExternalSource(Front);
  Front->incrementGeneration(getASTContext());
}

void ModuleGate::seal() {
  Sealed = true;
  for (const ImportDecl *Import : getASTContext().local_imports())
    Roots.push_back(Import->getImportedModule());
}

bool ModuleGate::isReading() const { return Reader && isDeserialising(*Reader); }

bool ModuleGate::isInSession(const Module *Owner) const { return getSema().isModuleVisible(Owner); }

bool ModuleGate::findsMapOf(const Module &Owner, FileEntryRef Header, StringRef SearchPath,
                            bool InFrameworkFolder) {
  const Module *Top = Owner.getTopLevelModule();
  if ((Top->IsFramework && InFrameworkFolder) || Explicit.contains(Top))
    return true;
  // Clang looks beside the header, and then upwards as far as the search folder.
  StringRef Folder = Header.getNameAsRequested();
  do {
    Folder = llvm::sys::path::parent_path(Folder);
    if (auto Entry = getFileManager().getOptionalDirectoryRef(Folder);
        Entry && Top->Directory && &Entry->getDirEntry() == &Top->Directory->getDirEntry())
      return true;
  } while (Folder.size() > SearchPath.size() && Folder.starts_with(SearchPath));
  return false;
}

void ModuleGate::startFile() {
  Wanted.reset();
  FileRoots.clear();
  InFile = VisibleModuleSet();
  forgetImports(getASTContext());
  if (Reader)
    forgetSelectors(*Reader);
}

void ModuleGate::beginSegment() {
  InSegment = VisibleModuleSet();
  Required.clear();
  RequiredAll = false;
}

void ModuleGate::import(Module &Imported) {
  if (!InFile.isVisible(&Imported))
    FileRoots.emplace_back(Imported.getFullModuleName(/*AllowStringLiterals=*/true));
  InFile.setVisible(&Imported,
                    getSourceManager().getLocForStartOfFile(getSourceManager().getMainFileID()));
}

void ModuleGate::requestOtherSession(Name Further) {
  if (Wanted)
    return;
  Wanted = FileRoots;
  WantsMore = !Further.empty();
  if (WantsMore)
    Wanted->push_back(Further);
  llvm::sort(*Wanted);
}

ModuleGate::Requirement ModuleGate::requirementFor(const Module *Owner) const {
  if (!Owner || InSegment.isVisible(Owner))
    return {};
  return {Owner, InFile.isVisible(Owner)};
}

void ModuleGate::require(Requirement Used) {
  if (Used.Owner)
    Required.insert(Used.Owner);
  if (!Used.Satisfied)
    requestOtherSession({});
}

void ModuleGate::requireAll() {
  if (!std::exchange(RequiredAll, true))
    for (const Module *Root : Roots)
      require(requirementFor(Root));
}

ModuleLoadResult ModuleGate::loadModule(SourceLocation Where, ModuleIdPath Parts,
                                        Module::NameVisibilityKind Visibility, bool IsInclusion) {
  if (!Sealed)
    return CompilerInstance::loadModule(Where, Parts, Visibility, IsInclusion);
  Module *Asked = nullptr;
  std::string FullName;
  for (const IdentifierLoc &Part : Parts) {
    StringRef Word = Part.getIdentifierInfo()->getName();
    if (FullName.empty())
      Asked = getPreprocessor().getHeaderSearchInfo().getModuleMap().findModule(Word);
    else if (Asked)
      Asked = Asked->findSubmodule(Word);
    FullName += (FullName.empty() ? "" : ".") +
                (isValidAsciiIdentifier(Word) ? Word.str() : '"' + Word.str() + '"');
  }
  if (Asked && isInSession(Asked)) {
    import(*Asked);
    InSegment.setVisible(Asked, Where);
    return Asked;
  }
  requestOtherSession(FullName);
  OnRefusal();
  return {};
}

} // namespace catscan::replay
