#include "Extract/Clang/Scope.h"

#include "Support/Files.h"
#include "System/SystemPaths.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclObjC.h"
#include "clang/Basic/SourceManager.h"

namespace catscan {

bool isDefinition(const clang::Decl &D) {
  const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D);
  const auto *Variable = llvm::dyn_cast<clang::VarDecl>(&D);
  return Function ? Function->doesThisDeclarationHaveABody()
                  : Variable && Variable->isThisDeclarationADefinition();
}

Path Scope::fileOf(clang::FileID File) {
  auto [Entry, New] = Files.try_emplace(File);
  const clang::SourceManager &Sources = Context.getSourceManager();
  if (clang::OptionalFileEntryRef Ref = New ? Sources.getFileEntryRefForID(File) : std::nullopt) {
    llvm::SmallString<256> Full = Ref->getName();
    Sources.getFileManager().makeAbsolutePath(Full);
    Entry->second = absolutePath(Full);
  }
  return Entry->second;
}

Location Scope::locate(clang::SourceLocation Where) {
  if (Where.isInvalid())
    return {};
  const clang::SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
  Location Result{fileOf(File), Sources.getLineNumber(File, Offset),
                  Sources.getColumnNumber(File, Offset)};
  // Clang counts a byte-order mark as three columns.
  if (Result.Line == 1 && Sources.getBufferData(File).starts_with("\xEF\xBB\xBF"))
    Result.Column -= 3;
  return Result;
}

bool Scope::isSystem(clang::SourceLocation Where) {
  if (Where.isInvalid())
    return false;
  const clang::SourceManager &Sources = Context.getSourceManager();
  Where = Sources.getExpansionLoc(Where);
  if (Sources.isInSystemHeader(Where))
    return true;
  auto [Entry, New] = SystemFiles.try_emplace(Sources.getFileID(Where));
  if (New)
    Entry->second = isSystemPath(fileOf(Entry->first).str());
  return Entry->second;
}

Name Scope::noteClass(const clang::ObjCInterfaceDecl &Class) {
  if (auto Known = Classes.find(Class.getCanonicalDecl()); Known != Classes.end())
    return Known->second.Class;
  const clang::ObjCInterfaceDecl *Definition = Class.getDefinition();
  ClassInfo Info{.Class = (Definition ? *Definition : Class).getObjCRuntimeNameAsString(),
                 .Opaque = !Definition || isSynthesized(*Definition)};
  const clang::ObjCInterfaceDecl *Super = Definition ? Definition->getSuperClass() : nullptr;
  Name Superclass = Super ? noteClass(*Super) : Name();
  if (!Info.Opaque) {
    Info.Superclass = Superclass;
    Info.Where = locate(Definition->getLocation());
    Info.System = isSystem(Definition->getLocation());
    const auto *External = Definition->getExternalSourceSymbolAttr();
    Info.Weak = Definition->isWeakImported();
    Info.Swift = External && External->getLanguage() == "Swift";
  }
  return (Classes[Class.getCanonicalDecl()] = Info).Class;
}

std::vector<ClassInfo> Scope::classes() const {
  std::vector<ClassInfo> Result;
  llvm::append_range(Result, llvm::make_second_range(Classes));
  llvm::sort(Result, [](const ClassInfo &A, const ClassInfo &B) {
    return std::tie(A.Class, A.Where) < std::tie(B.Class, B.Where);
  });
  return Result;
}

} // namespace catscan
