#include "Extract/Replay/Entities.h"

#include "Extract/Clang/Scope.h"

#include "clang/AST/DeclContextInternals.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprObjC.h"
#include "clang/Sema/SemaObjC.h"

namespace catscan::replay {
namespace {

using namespace clang;

/// Lists what code needs without naming it.
class CodeReader : public DynamicRecursiveASTVisitor {
public:
  explicit CodeReader(EntityUses &Uses) : Uses(Uses) { ShouldVisitImplicitCode = true; }

  bool VisitMemberExpr(MemberExpr *E) override { return need(*E->getMemberDecl()); }
  bool VisitObjCIvarRefExpr(ObjCIvarRefExpr *E) override { return need(*E->getDecl()); }
  bool VisitObjCBoxedExpr(ObjCBoxedExpr *E) override { return send(E->getBoxingMethod()); }
  bool VisitObjCArrayLiteral(ObjCArrayLiteral *E) override {
    return send(E->getArrayWithObjectsMethod());
  }
  bool VisitObjCDictionaryLiteral(ObjCDictionaryLiteral *E) override {
    return send(E->getDictWithObjectsMethod());
  }
  bool VisitObjCMessageExpr(ObjCMessageExpr *E) override {
    return send(E->getReceiverInterface(), E->getSelector(), E->isInstanceMessage());
  }

private:
  bool need(Decl &Member) {
    Uses.Needed.push_back(cast<Decl>(Member.getDeclContext()));
    return true;
  }
  bool send(ObjCMethodDecl *Method) {
    return !Method || send(Method->getClassInterface(), Method->getSelector(), /*Instance=*/false);
  }
  bool send(ObjCInterfaceDecl *Class, Selector Selector, bool Instance) {
    Uses.Sends.push_back({Class ? Class->getFirstDecl() : nullptr, Selector, Instance});
    return true;
  }

  EntityUses &Uses;
};

bool isPresent(const Decl *D) {
  if (const auto *Tag = dyn_cast<TagDecl>(D))
    return Tag->getFirstDecl()->getDefinition() == Tag;
  if (const auto *Class = dyn_cast<ObjCInterfaceDecl>(D))
    return Class->getFirstDecl()->getDefinition() == Class;
  const auto *Category = dyn_cast<ObjCCategoryDecl>(D);
  return Category &&
         llvm::is_contained(Category->getClassInterface()->getFirstDecl()->known_categories(),
                            Category);
}

/// Whether code that calls one means the same if it calls the other.
bool alike(const ObjCMethodDecl *A, const ObjCMethodDecl *B) {
  auto Traits = [](const ObjCMethodDecl *M) {
    return std::tuple(M->getReturnType().getCanonicalType(), M->hasRelatedResultType(),
                      M->isUnavailable(), M->isDirectMethod() ? M : nullptr);
  };
  return A == B || (A && B && Traits(A) == Traits(B));
}

const ObjCCategoryDecl *extensionFrom(const ObjCCategoryDecl *Category) {
  while (Category && !Category->IsClassExtension())
    Category = Category->getNextClassCategoryRaw();
  return Category;
}

template <typename Container> ObjCIvarDecl *lastIvar(Container &Owner) {
  ObjCIvarDecl *Last = nullptr;
  for (ObjCIvarDecl *Ivar : Owner.ivars())
    Last = Ivar;
  return Last;
}

void markAccessors(const ObjCContainerDecl &Container) {
  for (const ObjCPropertyDecl *Property : Container.properties())
    for (ObjCMethodDecl *Method :
         {Property->getGetterMethodDecl(), Property->getSetterMethodDecl()})
      if (Method)
        Method->setPropertyAccessor(true);
}

void extend(ObjCCategoryDecl &Extension) {
  Extension.getClassInterface()->mergeClassExtensionProtocolList(
      Extension.protocol_begin(), Extension.protocol_size(), Extension.getASTContext());
  markAccessors(Extension);
}

/// Undoes what an implementation or an extension did to its class's declarations.
void evict(ObjCContainerDecl &Intruder) {
  auto *Impl = dyn_cast<ObjCImplementationDecl>(&Intruder);
  ObjCInterfaceDecl &Class =
      *(Impl ? Impl->getClassInterface() : cast<ObjCCategoryDecl>(Intruder).getClassInterface());
  if (Impl) {
    if (StoredDeclsMap *Members = Class.getLookupPtr())
      for (ObjCIvarDecl *Ivar : Impl->ivars())
        if (auto Named = Members->find(Ivar->getDeclName());
            Named != Members->end() && !Named->second.isNull())
          Named->second.remove(Ivar);
    for (ObjCPropertyImplDecl *Directive : Impl->property_impls())
      Directive->getPropertyDecl()->setPropertyIvarDecl(nullptr);
  }
  llvm::SmallVector<ObjCContainerDecl *> Parts(Class.known_extensions());
  Parts.push_back(&Class);
  for (const ObjCContainerDecl *Part : Parts)
    for (ObjCMethodDecl *Method : Part->methods())
      Method->setPropertyAccessor(false);
  markAccessors(Class);
}

} // namespace

Entities::Entities(ModuleGate &Clang)
    : Modules(Clang), Sema(Clang.getSema()), Context(Sema.getASTContext()),
      LastAtStart(lastDecl(Context)), SpecialAtStart(SpecialTypes::of(Context)) {}

bool Entities::isNeutral() const {
  return Sema.AlignPackStack.Stack.empty() && !Sema.AlignPackStack.hasValue() &&
         Sema.PragmaAttributeStack.empty() && !Sema.VisContext;
}

bool Entities::isOrdinary() const {
  // A function or variable that a body declared first is matched with later declarations.
  const StoredDeclsMap *Local = Context.getExternCContextDecl()->getLookupPtr();
  return isNeutral() && (!Local || Local->empty());
}

void Entities::begin() {
  Modules.beginPassage();
  LastBefore = lastDecl(Context);
  SpecialBefore = SpecialTypes::of(Context);
  // Clang looks the classes of literals up once. Each passage must be seen to do so.
  SemaObjC &ObjC = Sema.ObjC();
  ObjC.NSNumberDecl = ObjC.NSValueDecl = ObjC.NSStringDecl = nullptr;
  ObjC.NSArrayDecl = ObjC.NSDictionaryDecl = nullptr;
  ObjC.NSNumberPointer = ObjC.NSValuePointer = ObjC.NSStringPointer = ObjC.QIDNSCopying = {};
  ObjC.StringWithUTF8StringMethod = ObjC.ValueWithBytesObjCTypeMethod = nullptr;
  ObjC.ArrayWithObjectsMethod = ObjC.DictionaryWithObjectsMethod = nullptr;
  llvm::fill(ObjC.NSNumberLiteralMethods, nullptr);
  ObjC.CFError = nullptr;
  forgetStringClass(Context);
}

void Entities::noteCategory(ObjCInterfaceDecl *Class) {
  if (Class && Class->isFromASTFile())
    Hosts.push_back(Class);
}

void Entities::noteChanges(Decl &D) {
  auto BuildOn = [&](const ObjCInterfaceDecl *Class) {
    if (Class && Class->isFromASTFile())
      Modules.require(Modules.needFor(Class->getImportedOwningModule()));
  };
  if (auto *Impl = dyn_cast<ObjCImplementationDecl>(&D)) {
    Intruders.push_back(Impl);
    // After a mere @class, Clang makes that the definition, and replays leave most @class out.
    const ObjCInterfaceDecl *Class = Impl->getClassInterface();
    Spoilt |= !Class || Class->isFromASTFile() ||
              (!Class->isImplicitInterfaceDecl() && Class->getAtEndRange().isInvalid());
  } else if (auto *Impl = dyn_cast<ObjCCategoryImplDecl>(&D)) {
    noteCategory(Impl->getClassInterface());
  } else if (auto *Class = dyn_cast<ObjCInterfaceDecl>(&D)) {
    BuildOn(Class->isThisDeclarationADefinition() ? Class->getSuperClass() : nullptr);
  } else if (auto *Category = dyn_cast<ObjCCategoryDecl>(&D)) {
    BuildOn(Category->getClassInterface());
    noteCategory(Category->getClassInterface());
    for (const ObjCMethodDecl *Method : Category->methods())
      if (Method->hasRelatedResultType() && Method->getMethodFamily() == OMF_None)
        Typed[Method->getSelector()].push_back(Method);
    if (Category->IsClassExtension()) {
      Intruders.push_back(Category);
      Spoilt |= Category->getClassInterface()->isFromASTFile();
    }
  } else if (auto *Variable = dyn_cast<VarDecl>(&D)) {
    Spoilt |= Variable->isThisDeclarationADefinition() == VarDecl::TentativeDefinition &&
              Variable->getType()->isIncompleteType();
  }
}

bool Entities::record(Decl &D, EntityUses &Uses) {
  if (auto *Class = dyn_cast<ObjCInterfaceDecl>(&D)) {
    if (!Class->isThisDeclarationADefinition()) {
      if (Class->getTypeParamListAsWritten())
        Uses.Containers.push_back({Class});
      return true;
    }
    Uses.Containers.push_back({Class, Class, lastIvar(*Class)});
    if (const ObjCInterfaceDecl *Super = Class->getSuperClass())
      Uses.Needed.push_back(Super);
  } else if (auto *Category = dyn_cast<ObjCCategoryDecl>(&D)) {
    Uses.Containers.push_back({Category, Category, lastIvar(*Category)});
    Uses.Needed.push_back(Category->getClassInterface());
    if (Category->IsClassExtension())
      Uses.Extended.emplace_back(Category->getClassInterface(),
                                 extensionFrom(Category->getNextClassCategoryRaw()));
    return Category->getClassInterface()->isThisDeclarationADefinition();
  } else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(&D)) {
    if (Protocol->isThisDeclarationADefinition())
      Uses.Containers.push_back({Protocol, definitionOf(*Protocol)});
    // A second definition stands apart from the first.
    return !Protocol->isFirstDecl();
  } else if (auto *Import = dyn_cast<ImportDecl>(&D)) {
    Uses.Imports.push_back(Import);
  } else if (auto *Alias = dyn_cast<ObjCCompatibleAliasDecl>(&D)) {
    // The @class that it refers to may not be replayed.
    Alias->setClassInterface(Alias->getClassInterface()->getFirstDecl());
  } else if (auto *Variable = dyn_cast<VarDecl>(&D)) {
    CodeReader(Uses).TraverseStmt(Variable->getInit());
  } else if (auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (Function->doesThisDeclarationHaveABody())
      CodeReader(Uses).TraverseStmt(Function->getBody());
  }
  return !isa<ObjCImplDecl>(D);
}

bool Entities::isTypedByCategory(const ObjCMethodDecl &Method) const {
  auto Found = Typed.find(Method.getSelector());
  return Found != Typed.end() && llvm::any_of(Found->second, [&](const ObjCMethodDecl *Other) {
           return Other->getDeclContext() != Method.getDeclContext() &&
                  Other->getClassInterface()->isSuperClassOf(Method.getClassInterface()) &&
                  isPresent(cast<Decl>(Other->getDeclContext()));
         });
}

EntityUses::Send Entities::resolve(EntityUses::Send Message) {
  Message.Definition = Message.Class ? Message.Class->getDefinition() : nullptr;
  Message.Method = Message.Definition
                       ? Message.Definition->lookupMethod(Message.Selector, Message.Instance)
                       : nullptr;
  if (!Message.Method) {
    Sema.ObjC().ReadMethodPool(Message.Selector);
    auto [Instance, Factory] = Sema.ObjC().MethodPool.lookup(Message.Selector);
    Message.Method = (Message.Instance ? Instance : Factory).getMethod();
  }
  return Message;
}

bool Entities::end(EntityUses *Uses) {
  bool Replayable = Uses && isOrdinary();
  llvm::SmallPtrSet<const Decl *, 32> Own;
  for (Decl *D = LastBefore->getNextDeclInContext(); D; D = D->getNextDeclInContext()) {
    noteChanges(*D);
    Replayable = Replayable && Own.insert(D).second && record(*D, *Uses);
  }
  if (!Replayable)
    return false;
  Uses->Modules = Modules.required().vec();
  Uses->First = LastBefore->getNextDeclInContext();
  if (Uses->First)
    Uses->Last = lastDecl(Context);
  if (SpecialTypes After = SpecialTypes::of(Context); After != SpecialBefore)
    Uses->Special.emplace(SpecialBefore, After);

  auto IsOwn = [&](const Decl *D) {
    while (D && !D->getLexicalDeclContext()->isTranslationUnit())
      D = cast<Decl>(D->getLexicalDeclContext());
    return Own.contains(D);
  };
  llvm::erase_if(Uses->Needed, [&](const Decl *D) {
    return IsOwn(D) || D->isFromASTFile() || (isa<TagDecl>(D) && D->isFirstDecl());
  });
  llvm::erase_if(Uses->Extended, [&](const auto &E) { return IsOwn(E.first) || IsOwn(E.second); });
  for (const EntityUses::Container &Part : Uses->Containers)
    for (const ObjCMethodDecl *Method : Part.Decl->methods())
      if (!isa<ObjCProtocolDecl>(Part.Decl) && Method->getMethodFamily() == OMF_None &&
          Method->getReturnType() == Context.getObjCIdType())
        Uses->Untyped.emplace_back(Method, isTypedByCategory(*Method));
  // Then a category of its own may be the cause, which `allow` cannot see.
  llvm::erase_if(Uses->Untyped, [&](const auto &Entry) {
    return Entry.second && llvm::any_of(Typed[Entry.first->getSelector()], IsOwn);
  });
  for (EntityUses::Send &Message : Uses->Sends)
    Message = resolve(Message);
  llvm::erase_if(Uses->Sends, [&](const EntityUses::Send &Message) {
    return IsOwn(Message.Definition) || IsOwn(Message.Method);
  });
  return true;
}

void Entities::keep(EntityUses &Uses) {
  Uses.File = File;
  Uses.Serial = ++Serial;
  // The collector walks all of a file's declarations, and wants only definitions.
  if (Decl *Kept = Uses.First) {
    for (Decl *D = Kept->getNextDeclInContext(); D;) {
      Decl *Next = D->getNextDeclInContext();
      if (!Next || isDefinition(*D))
        spliceDecls(*std::exchange(Kept, D), D, D);
      D = Next;
    }
  }
  for (const EntityUses::Container &Own : Uses.Containers)
    for (ObjCMethodDecl *Method : Own.Decl->methods()) {
      Pool[Method->getSelector()].Methods.push_back({&Uses, Method, Serial});
      Uses.Selectors.push_back(Method->getSelector());
    }
}

bool Entities::allow(const EntityUses &Uses) {
  auto SameExtensions = [](const auto &Extended) {
    return extensionFrom(Extended.first->getCategoryListRaw()) == Extended.second;
  };
  auto SameMethod = [&](const EntityUses::Send &Then) {
    EntityUses::Send Now = resolve(Then);
    return Now.Definition == Then.Definition && alike(Now.Method, Then.Method);
  };
  auto SameType = [&](const auto &Then) { return isTypedByCategory(*Then.first) == Then.second; };
  auto IsNew = [](const EntityUses::Container &Own) {
    const auto *Class = dyn_cast<ObjCInterfaceDecl>(Own.Decl);
    return !Class || !Own.Definition || !Class->getFirstDecl()->hasDefinition();
  };
  return (!Uses.First || Uses.File != File) && llvm::all_of(Uses.Needed, isPresent) &&
         llvm::all_of(Uses.Modules, [&](const Module *M) { return Modules.hasImported(M); }) &&
         llvm::all_of(Uses.Containers, IsNew) && llvm::all_of(Uses.Extended, SameExtensions) &&
         llvm::all_of(Uses.Sends, SameMethod) && llvm::all_of(Uses.Untyped, SameType);
}

void Entities::replay(EntityUses &Uses) {
  if (!Uses.First)
    return;
  Uses.File = File;
  Uses.Turn = ++Turn;
  Replays.push_back(Uses.Serial);
  spliceDecls(*lastDecl(Context), Uses.First, Uses.Last);
  for (ImportDecl *Import : Uses.Imports) {
    importAgain(*Import);
    Modules.import(*Import->getImportedModule());
  }
  for (const EntityUses::Container &Own : Uses.Containers) {
    if (Own.LastIvar)
      Own.LastIvar->setNextIvar(nullptr);
    if (auto *Class = dyn_cast<ObjCInterfaceDecl>(Own.Decl)) {
      redeclare(*Class, Own.Definition != nullptr);
    } else if (auto *Category = dyn_cast<ObjCCategoryDecl>(Own.Decl)) {
      attach(*Category);
      noteCategory(Category->getClassInterface());
      if (Category->IsClassExtension()) {
        extend(*Category);
        Category->getClassInterface()->setIvarList(nullptr);
        Intruders.push_back(Category);
      }
    } else {
      define(cast<ObjCProtocolDecl>(*Own.Decl), Own.Definition);
    }
  }
  // Clang's search for overridden methods asks only about selectors that its pool lacks.
  if (const auto &Known = Sema.ObjC().MethodPool; !Known.empty())
    for (Selector Added : Uses.Selectors)
      if (Known.contains(Added))
        ReadMethodPool(Added);
  if (Uses.Special) {
    SpecialTypes Now = SpecialTypes::of(Context);
    auto Merge = [](auto &Into, const auto &Before, const auto &After) {
      for (auto [Slot, Old, New] : llvm::zip(Into, Before, After))
        if (Old != New)
          Slot = New;
    };
    Merge(Now.Library, Uses.Special->first.Library, Uses.Special->second.Library);
    Merge(Now.ObjC, Uses.Special->first.ObjC, Uses.Special->second.ObjC);
    Now.setIn(Context);
  }
}

void Entities::ReadMethodPool(Selector Selector) {
  auto Found = Pool.find(Selector);
  if (Found == Pool.end() || Found->second.Turn == Turn)
    return;
  uint32_t From = std::max(FirstTurn, std::exchange(Found->second.Turn, Turn) + 1);
  llvm::SmallVector<std::pair<uint32_t, ObjCMethodDecl *>> Due;
  auto Take = [&](const auto &Some) {
    for (const Offer &O : Some)
      if (O.Owner->Turn >= From)
        Due.emplace_back(O.Owner->Turn, O.Method);
  };
  // A selector such as -init is offered by most headers of a project. Walking the shorter list
  // keeps the cost of a file from growing with the project.
  ArrayRef<Offer> All = Found->second.Methods;
  ArrayRef<uint32_t> Recent = ArrayRef(Replays).drop_front(From - FirstTurn);
  if (All.size() <= Recent.size())
    Take(All);
  else
    for (uint32_t Replayed : Recent)
      if (Replayed >= All.front().Serial)
        Take(std::ranges::equal_range(All, Replayed, {}, &Offer::Serial));
  if (Due.size() > 1)
    llvm::stable_sort(Due, llvm::less_first());
  SemaObjC &ObjC = Sema.ObjC();
  for (ObjCMethodDecl *Method : llvm::make_second_range(Due)) {
    auto &[Instance, Factory] = ObjC.MethodPool[Selector];
    Method->setDefined(false);
    ObjC.addMethodToGlobalList(Method->isInstanceMethod() ? &Instance : &Factory, Method);
  }
}

void Entities::reset() {
  for (ObjCContainerDecl *Intruder : Intruders)
    evict(*Intruder);
  Intruders.clear();
  for (ObjCInterfaceDecl *Class : Hosts)
    while (Class->getCategoryListRaw() && !Class->getCategoryListRaw()->isFromASTFile())
      Class->setCategoryListRaw(Class->getCategoryListRaw()->getNextClassCategoryRaw());
  Hosts.clear();
  ++File;
  FirstTurn = Turn + 1;
  Replays.clear();
  spliceDecls(*LastAtStart, nullptr, nullptr);
  SpecialAtStart.setIn(Context);
  forgetImplementations(Context);
  if (StoredDeclsMap *Local = Context.getExternCContextDecl()->getLookupPtr())
    Local->clear();
  Sema.ObjC().MethodPool.clear();
  Sema.UndefinedButUsed.clear();
}

} // namespace catscan::replay
