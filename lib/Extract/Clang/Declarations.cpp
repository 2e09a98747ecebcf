#include "Extract/Clang/Declarations.h"

#include "clang/AST/Attr.h"

namespace catscan {
namespace {

using Place = DeclarationKind;

Name spellType(clang::QualType Type, const clang::ASTContext &Context) {
  if (const auto *Object = Type->getAs<clang::ObjCObjectPointerType>()) {
    if (const clang::ObjCInterfaceDecl *Class = Object->getInterfaceDecl())
      return (Class->getName() + " *").str();
    return Object->isObjCClassType() || Object->isObjCQualifiedClassType() ? "Class" : "id";
  }
  if (Type->isBlockPointerType())
    return "block";
  clang::AttributedType::stripOuterNullability(Type);
  // The context's own policy follows the macro `bool`, as it stood at the last diagnostic.
  clang::PrintingPolicy Policy(Context.getLangOpts());
  Policy.Bool = true;
  return Type.getUnqualifiedType().getAsString(Policy);
}

/// Whether a declaration promises an entry in the class's method list.
bool isPromise(const clang::ObjCMethodDecl *Method) {
  return Method && !isSynthesized(*Method) && !Method->isDirectMethod() &&
         !Method->isUnavailable() && !Method->isOptional();
}

class DeclarationFinder {
public:
  DeclarationFinder(const clang::ObjCCategoryImplDecl &Category, MethodSide On,
                    clang::Selector Selector, Scope &File)
      : Own(Category.getCategoryDecl()), Instance(On == MethodSide::Instance), Selector(Selector),
        File(File) {}

  void inClass(const clang::ObjCInterfaceDecl &Class) {
    size_t Before = Found.size();
    in(Class, Class, Place::Interface);
    for (const clang::ObjCCategoryDecl *Category : Class.visible_categories())
      if (Category != Own || File.isSystem(Own->getLocation()))
        in(Class, *Category, Category->IsClassExtension() ? Place::Extension : Place::Category);
    // The order in which categories are listed depends on how their headers were loaded.
    llvm::stable_sort(llvm::drop_begin(Found, Before),
                      [](const Declaration &A, const Declaration &B) {
                        return std::tie(A.Kind, A.Where) < std::tie(B.Kind, B.Where);
                      });
    // A class may meet a protocol's demand with a method that it inherits.
    const clang::ObjCInterfaceDecl *Super = Class.getSuperClass();
    if (Found.size() > Before || (Super && Super->lookupMethod(Selector, Instance)))
      return;
    for (const clang::ObjCProtocolDecl *Protocol : Class.protocols())
      if (const auto *Method = Protocol->lookupMethod(Selector, Instance); isPromise(Method))
        return add(Class, *Method, Place::Protocol);
  }

  std::vector<Declaration> Found;

private:
  void in(const clang::ObjCInterfaceDecl &Class, const clang::ObjCContainerDecl &Container,
          Place In) {
    if (const auto *Method = Container.getMethod(Selector, Instance); isPromise(Method))
      add(Class, *Method, In);
  }

  void add(const clang::ObjCInterfaceDecl &Class, const clang::ObjCMethodDecl &Method, Place In) {
    StringRef Container = llvm::cast<clang::ObjCContainerDecl>(Method.getDeclContext())->getName();
    clang::SourceLocation Where = Method.getSelectorStartLoc();
    Found.push_back({File.noteClass(Class), In, In == Place::Interface ? "" : Container,
                     signatureOf(Method, /*Spell=*/true), File.locate(Where),
                     File.isSystem(Where)});
  }

  const clang::ObjCCategoryDecl *Own;
  bool Instance;
  clang::Selector Selector;
  Scope &File;
};

} // namespace

Signature signatureOf(const clang::ObjCMethodDecl &Method, bool Spell) {
  if (Method.isInvalidDecl())
    return {};
  const clang::ASTContext &Context = Method.getASTContext();
  llvm::SmallVector<clang::QualType> Types = {Method.getReturnType()};
  for (const clang::ParmVarDecl *Parameter : Method.parameters()) {
    if (Parameter->isInvalidDecl())
      return {};
    Types.push_back(Parameter->getType());
  }
  Signature Result{withoutOffsets(Context.getObjCEncodingForMethodDecl(&Method))};
  if (Spell)
    for (clang::QualType Type : Types)
      Result.Spelled.push_back(spellType(Type, Context));
  return Result;
}

std::vector<Declaration> declarationsMet(const clang::ObjCCategoryImplDecl &Category, MethodSide On,
                                         clang::Selector Selector, Scope &File) {
  DeclarationFinder Look(Category, On, Selector, File);
  for (const clang::ObjCInterfaceDecl *Class = Category.getClassInterface();
       Class && Class->hasDefinition(); Class = Class->getSuperClass())
    Look.inClass(*Class->getDefinition());
  return std::move(Look.Found);
}

} // namespace catscan
