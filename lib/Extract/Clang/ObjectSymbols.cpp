#include "Extract/Clang/ObjectSymbols.h"

#include "Model/CodeRef.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprObjC.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/Module.h"
#include "clang/Basic/TargetInfo.h"

namespace catscan {
namespace {

using namespace clang;

/// Walks the code that the compiler emits: external definitions, and whatever those use.
class SymbolReader : public ConstDynamicRecursiveASTVisitor {
public:
  explicit SymbolReader(Scope &File) : File(File), Context(File.context()) {
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  void read(ArrayRef<const Decl *> Decls) {
    for (const Decl *D : Decls)
      define(*D);
    while (!Pending.empty())
      walk(*Pending.pop_back_val());
  }

  bool TraverseTypeLoc(TypeLoc /*Type*/, bool /*Qualifier*/) override { return true; }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override { return use(E->getDecl()); }
  bool VisitMemberExpr(const MemberExpr *E) override { return use(E->getMemberDecl()); }
  bool VisitCXXNewExpr(const CXXNewExpr *E) override { return use(E->getOperatorNew()); }

  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    // The object's destructor and virtual table are needed without being named.
    for (const CXXMethodDecl *Method : E->getConstructor()->getParent()->methods())
      if (Method->isVirtual() || isa<CXXDestructorDecl>(Method))
        use(Method);
    return use(E->getConstructor());
  }

  bool VisitCXXDeleteExpr(const CXXDeleteExpr *E) override {
    QualType Type = E->getDestroyedType();
    const CXXRecordDecl *Record = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
    return use(Record && Record->hasDefinition() ? Record->getDestructor() : nullptr);
  }

  bool VisitObjCMessageExpr(const ObjCMessageExpr *E) override {
    if (E->getReceiverKind() == ObjCMessageExpr::Class)
      useClass(E->getReceiverInterface());
    if (const ObjCMethodDecl *Method = E->getMethodDecl(); Method && Method->isDirectMethod())
      References.insert(directSymbol(*Method));
    return true;
  }

  bool VisitObjCIvarRefExpr(const ObjCIvarRefExpr *E) override {
    useClass(E->getDecl()->getContainingInterface());
    return true;
  }

  llvm::DenseSet<Name> Defines;
  llvm::DenseSet<Name> References;
  llvm::DenseSet<Name> Hidden;

private:
  void define(Name Symbol, Visibility Seen) {
    Defines.insert(Symbol);
    if (Seen == HiddenVisibility)
      Hidden.insert(Symbol);
  }

  void define(const Decl &D) {
    if (const auto *Impl = dyn_cast<ObjCImplDecl>(&D))
      return defineImplementation(*Impl);
    if (D.isTemplated() || D.isInvalidDecl())
      return;
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    bool External =
        (Function ? Context.GetGVALinkageForFunction(Function)
                  : Context.GetGVALinkageForVariable(cast<VarDecl>(&D))) == GVA_StrongExternal;
    if (External)
      define(symbol(cast<NamedDecl>(D)), cast<NamedDecl>(D).getVisibility());
    if (External || Context.DeclMustBeEmitted(&D))
      enqueue(D);
  }

  void defineImplementation(const ObjCImplDecl &Impl) {
    const ObjCInterfaceDecl *Class = Impl.getClassInterface();
    if (!Class)
      return;
    if (isa<ObjCImplementationDecl>(Impl)) {
      define(classSymbol(File.noteClass(*Class)), Class->getVisibility());
      useClass(Class->getSuperClass());
    } else if (!Impl.decls_empty()) {
      useClass(Class);
    }
    for (const ObjCMethodDecl *Method : Impl.methods()) {
      if (Method->isDirectMethod())
        define(directSymbol(*Method), HiddenVisibility);
      enqueue(*Method);
    }
  }

  void enqueue(const Decl &D) {
    if (Queued.insert(&D).second)
      Pending.push_back(&D);
  }

  void walk(const Decl &D) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        TraverseStmt(Initializer->getInit());
    const auto *Variable = dyn_cast<VarDecl>(&D);
    TraverseStmt(Variable ? Variable->getInit() : D.getBody());
  }

  bool use(const ValueDecl *D) {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    const auto *Variable = dyn_cast_or_null<VarDecl>(D);
    bool IsGlobal = Function || (Variable && Variable->hasGlobalStorage());
    if (!IsGlobal || !Used.insert(D->getCanonicalDecl()).second || D->isTemplated() ||
        D->isInvalidDecl() || File.isSystem(D->getCanonicalDecl()->getLocation()))
      return true;
    const Decl *Definition =
        Function ? static_cast<const Decl *>(Function->getDefinition()) : Variable->getDefinition();
    if (Definition)
      enqueue(*Definition);
    else if (D->isExternallyVisible() && !(Function && Function->getBuiltinID()))
      References.insert(symbol(*D));
    return true;
  }

  void useClass(const ObjCInterfaceDecl *Class) {
    if (Class && Used.insert(Class->getCanonicalDecl()).second)
      References.insert(classSymbol(File.noteClass(*Class)));
  }

  Name directSymbol(const ObjCMethodDecl &Method) {
    const ObjCInterfaceDecl *Class = Method.getClassInterface();
    return spell(Method.isClassMethod() ? MethodSide::Class : MethodSide::Instance,
                 Class ? Class->getName() : "", Method.getSelector().getAsString());
  }

  Name symbol(const NamedDecl &D) {
    if (!Context.getLangOpts().CPlusPlus && !D.hasAttrs())
      return ("_" + D.getName()).str();
    if (!Mangler)
      Mangler.emplace(Context);
    // Other object formats put no underscore first.
    return (Context.getTargetInfo().getTriple().isOSBinFormatMachO() ? "" : "_") +
           Mangler->getName(&D);
  }

  Scope &File;
  ASTContext &Context;
  std::optional<ASTNameGenerator> Mangler;
  llvm::DenseSet<const Decl *> Used;
  llvm::DenseSet<const Decl *> Queued;
  llvm::SmallVector<const Decl *> Pending;
};

/// Importing a module asks the linker for its libraries, and for those of the modules it imports.
std::vector<AutoLink> autoLinks(const ASTContext &Context) {
  llvm::SetVector<const Module *> Modules;
  for (const ImportDecl *Import : Context.local_imports())
    Modules.insert(Import->getImportedModule());
  std::vector<AutoLink> Libraries;
  for (size_t I = 0; I < Modules.size(); ++I) {
    const Module *M = Modules[I];
    if (M->getTopLevelModuleName() == Context.getLangOpts().CurrentModule)
      continue;
    for (const Module::LinkLibrary &Library : M->LinkLibraries)
      if (AutoLink Asked{Library.Library, Library.IsFramework};
          !llvm::is_contained(Libraries, Asked))
        Libraries.push_back(Asked);
    if (M->Parent)
      Modules.insert(M->Parent);
    for (const Module *Part : M->submodules())
      if (!Part->IsExplicit)
        Modules.insert(Part);
    Modules.insert_range(M->Imports);
  }
  return Libraries;
}

} // namespace

void readSymbols(ArrayRef<const clang::Decl *> Decls, Scope &File, Unit &Facts) {
  SymbolReader Reader(File);
  Reader.read(Decls);
  llvm::append_range(Facts.Defines, Reader.Defines);
  llvm::copy_if(Reader.References, std::back_inserter(Facts.References),
                [&](Name Symbol) { return !Reader.Defines.contains(Symbol); });
  llvm::append_range(Facts.Hidden, Reader.Hidden);
  llvm::sort(Facts.Hidden);
  llvm::sort(Facts.Defines);
  llvm::sort(Facts.References);
  Facts.AutoLinkedLibraries = autoLinks(File.context());
}

} // namespace catscan
