#include "Extract/Clang/Implementations.h"

#include "Extract/Clang/Declarations.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

namespace catscan {
namespace {

bool implements(const Implementation &Impl, MethodSide On, Name Selector) {
  return llvm::any_of(Impl.Methods,
                      [&](const Method &M) { return M.Side == On && M.Selector == Selector; });
}

Property readProperty(const clang::ObjCPropertyDecl &Decl, const clang::ObjCImplDecl &Impl,
                      const Implementation &Owner, Scope &File) {
  const clang::ObjCPropertyImplDecl *Directive =
      Impl.FindPropertyImplDecl(Decl.getIdentifier(), Decl.getQueryKind());
  Property Result{.Side = Decl.isClassProperty() ? MethodSide::Class : MethodSide::Instance,
                  .Identifier = Decl.getName(),
                  .Getter = Decl.getGetterName().getAsString(),
                  .Setter = Decl.isReadOnly() ? "" : Decl.getSetterName().getAsString(),
                  .Where = File.locate(Decl.getLocation()),
                  .Dynamic = Decl.isDirectProperty() ||
                             (Directive && Directive->getPropertyImplementation() ==
                                               clang::ObjCPropertyImplDecl::Dynamic)};
  if (const auto *Category = llvm::dyn_cast<clang::ObjCCategoryImplDecl>(&Impl)) {
    if (!implements(Owner, Result.Side, Result.Getter))
      Result.GetterDeclared = declarationsMet(*Category, Result.Side, Decl.getGetterName(), File);
    if (!Result.Setter.empty() && !implements(Owner, Result.Side, Result.Setter))
      Result.SetterDeclared = declarationsMet(*Category, Result.Side, Decl.getSetterName(), File);
  }
  return Result;
}

/// A property that is there already, perhaps as writable, stays.
void addProperty(Implementation &Impl, Property Read) {
  if (llvm::none_of(Impl.Properties, [&](const Property &P) {
        return P.Side == Read.Side && P.Identifier == Read.Identifier;
      }))
    Impl.Properties.push_back(std::move(Read));
}

/// Adds the protocols and properties of an interface.
template <typename Interface>
void readInterface(const Interface &Decl, const clang::ObjCImplDecl &Impl, Implementation &Result,
                   Scope &File) {
  for (const clang::ObjCProtocolDecl *Protocol : Decl.protocols())
    if (Name Id = Protocol->getName(); !llvm::is_contained(Result.Protocols, Id))
      Result.Protocols.push_back(Id);
  for (const clang::ObjCPropertyDecl *Declared : Decl.properties())
    addProperty(Result, readProperty(*Declared, Impl, Result, File));
}

/// Whether the class itself or a superclass adopts a protocol, and so answers for it.
bool adoptsAlready(const clang::ObjCInterfaceDecl &Class, clang::ObjCProtocolDecl *Protocol) {
  clang::ObjCInterfaceDecl *Super = Class.getSuperClass();
  return (Super && Super->ClassImplementsProtocol(Protocol, /*lookupCategory=*/false)) ||
         llvm::any_of(Class.protocols(), [&](clang::ObjCProtocolDecl *Own) {
           return Class.getASTContext().ProtocolCompatibleWithProtocol(Protocol, Own);
         });
}

/// Adds the required properties of a category's protocols, each in the place of its adoption.
void readPromises(const clang::ObjCCategoryImplDecl &Impl, Implementation &Result, Scope &File) {
  const clang::ObjCCategoryDecl &Category = *Impl.getCategoryDecl();
  for (auto [Adopted, Where] : llvm::zip(Category.protocols(), Category.protocol_locs())) {
    llvm::SmallSetVector<clang::ObjCProtocolDecl *, 4> Protocols;
    Protocols.insert(Adopted);
    for (size_t I = 0; I < Protocols.size(); ++I) {
      clang::ObjCProtocolDecl *Protocol = Protocols[I]->getDefinition();
      // Every class has what the protocol NSObject asks for.
      if (!Protocol || Protocol->getName() == "NSObject" ||
          adoptsAlready(*Impl.getClassInterface(), Protocol))
        continue;
      Protocols.insert_range(Protocol->protocols());
      for (const clang::ObjCPropertyDecl *Declared : Protocol->properties()) {
        if (Declared->isOptional() || Declared->isUnavailable())
          continue;
        Property Read = readProperty(*Declared, Impl, Result, File);
        Read.Where = File.locate(Where);
        addProperty(Result, std::move(Read));
      }
    }
  }
}

/// Where a synthesised accessor comes from: its @synthesize, or else its property.
clang::SourceLocation accessorOrigin(const clang::ObjCMethodDecl &Accessor,
                                     const clang::ObjCImplDecl &Impl) {
  for (const clang::ObjCPropertyImplDecl *Directive : Impl.property_impls())
    if (Directive->getGetterMethodDecl() == &Accessor ||
        Directive->getSetterMethodDecl() == &Accessor)
      return Directive->getLocation().isValid() ? Directive->getLocation()
                                                : Directive->getPropertyDecl()->getLocation();
  return Impl.getLocation();
}

} // namespace

std::optional<Implementation> readImplementation(const clang::ObjCImplDecl &Impl, Scope &File,
                                                 BodyReader &Bodies, const Silences &Pragmas) {
  const clang::ObjCInterfaceDecl *Class = Impl.getClassInterface();
  if (!Class)
    return std::nullopt;
  const auto *Category = llvm::dyn_cast<clang::ObjCCategoryImplDecl>(&Impl);
  Implementation Result{.Class = File.noteClass(*Class),
                        .IsCategory = Category != nullptr,
                        .Category = Category ? Category->getName() : "",
                        .Where = File.locate(Impl.getLocation()),
                        .OnSwiftStub = Category && Class->hasAttr<clang::ObjCClassStubAttr>()};

  Bodies.noteVariants(Impl, Pragmas.macros());
  for (const clang::ObjCMethodDecl *Decl : Impl.methods()) {
    std::string Selector = Decl->getSelector().getAsString();
    // Code generation adds .cxx_construct and .cxx_destruct, which no category can name.
    if (Decl->isDirectMethod() || Selector.starts_with("."))
      continue;
    bool Synthesised = Decl->isSynthesizedAccessorStub();
    Method Read{.Side = Decl->isClassMethod() ? MethodSide::Class : MethodSide::Instance,
                .Selector = Selector,
                .Types = signatureOf(*Decl, /*Spell=*/Category != nullptr),
                .Where = File.locate(Synthesised ? accessorOrigin(*Decl, Impl)
                                                 : Decl->getSelectorStartLoc()),
                .Synthesised = Synthesised,
                .Code = Bodies.read(*Decl, Pragmas.macros())};
    if (Category) {
      Read.Deliberate = Pragmas.allowsOverride(Decl->getLocation());
      Read.Declared = declarationsMet(*Category, Read.Side, Decl->getSelector(), File);
    }
    Result.Methods.push_back(std::move(Read));
  }

  if (!Category && Class->hasDefinition()) {
    for (const clang::ObjCCategoryDecl *Extension : Class->visible_extensions())
      readInterface(*Extension, Impl, Result, File);
    readInterface(*Class->getDefinition(), Impl, Result, File);
  } else if (Category && Category->getCategoryDecl()) {
    readInterface(*Category->getCategoryDecl(), Impl, Result, File);
    readPromises(*Category, Result, File);
  }
  if (Category && Result.Methods.empty() && Result.Protocols.empty() && Result.Properties.empty())
    return std::nullopt;

  Result.LoadRank = implements(Result, MethodSide::Class, "load") ||
                    Impl.hasAttr<clang::ObjCNonLazyClassAttr>() ||
                    Class->hasAttr<clang::ObjCNonLazyClassAttr>();
  return Result;
}

} // namespace catscan
