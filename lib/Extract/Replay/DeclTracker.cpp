#include "Extract/Replay/DeclTracker.h"

#include "Extract/Clang/Scope.h"

#include "clang/AST/DeclContextInternals.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprObjC.h"
#include "clang/Sema/SemaObjC.h"

namespace catscan::replay {
namespace {

using namespace clang;

/// Lists what code needs without naming it.
class ImplicitUseVisitor : public DynamicRecursiveASTVisitor {
public:
  explicit ImplicitUseVisitor(DeclEffects &Effects) : Effects(Effects) {
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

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
  bool VisitObjCSelectorExpr(ObjCSelectorExpr *E) override {
    Effects.NamedSelectors.push_back(E->getSelector());
    return true;
  }
  /// Its type is the common superclass of its arms.
  bool VisitAbstractConditionalOperator(AbstractConditionalOperator *E) override {
    for (const Expr *Arm : {E->getTrueExpr(), E->getFalseExpr()})
      compare(Arm->IgnoreParenImpCasts()->getType());
    return true;
  }
  bool VisitGenericSelectionExpr(GenericSelectionExpr *E) override {
    if (E->isExprPredicate())
      compare(E->getControllingExpr()->getType());
    for (const TypeSourceInfo *Choice : E->getAssocTypeSourceInfos())
      if (Choice)
        compare(Choice->getType());
    return true;
  }
  bool VisitTypeTraitExpr(TypeTraitExpr *E) override {
    for (const TypeSourceInfo *Operand : E->getArgs())
      compare(Operand->getType());
    return true;
  }

private:
  void compare(QualType Type) {
    if (const auto *Pointer = Type->getAs<ObjCObjectPointerType>())
      if (const ObjCInterfaceDecl *Class = Pointer->getInterfaceDecl())
        Effects.ComparedClasses.emplace_back(Class->getFirstDecl(), Class->getDefinition());
  }
  bool need(Decl &Member) {
    Effects.RequiredDecls.push_back(cast<Decl>(Member.getDeclContext()));
    return true;
  }
  bool send(ObjCMethodDecl *Method) {
    return !Method || send(Method->getClassInterface(), Method->getSelector(), /*Instance=*/false);
  }
  bool send(ObjCInterfaceDecl *Class, Selector Selector, bool Instance) {
    Effects.Sends.push_back({Class ? Class->getFirstDecl() : nullptr, Selector, Instance});
    return true;
  }

  DeclEffects &Effects;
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
bool areEquivalent(const ObjCMethodDecl *A, const ObjCMethodDecl *B) {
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

template <typename ContainerEffect> ObjCIvarDecl *lastIvar(ContainerEffect &Owner) {
  ObjCIvarDecl *Last = nullptr;
  for (ObjCIvarDecl *Ivar : Owner.ivars())
    Last = Ivar;
  return Last;
}

void markAccessors(const ObjCContainerDecl &ContainerEffect) {
  for (const ObjCPropertyDecl *Property : ContainerEffect.properties())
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
void undoMutation(ObjCContainerDecl &Mutation) {
  auto *Impl = dyn_cast<ObjCImplementationDecl>(&Mutation);
  ObjCInterfaceDecl &Class =
      *(Impl ? Impl->getClassInterface() : cast<ObjCCategoryDecl>(Mutation).getClassInterface());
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

DeclTracker::DeclTracker(ModuleGate &Clang)
    : Modules(Clang), Sema(Clang.getSema()), Context(Sema.getASTContext()),
      LastAtStart(lastDecl(Context)), SpecialAtStart(SpecialTypes::of(Context)) {}

bool DeclTracker::isNeutral() const {
  return Sema.AlignPackStack.Stack.empty() && !Sema.AlignPackStack.hasValue() &&
         Sema.PragmaAttributeStack.empty() && !Sema.VisContext;
}

bool DeclTracker::isOrdinary() const {
  // A function or variable that a body declared first is matched with later declarations.
  const StoredDeclsMap *Local = Context.getExternCContextDecl()->getLookupPtr();
  return isNeutral() && (!Local || Local->empty());
}

void DeclTracker::begin() {
  Modules.beginSegment();
  LastBefore = lastDecl(Context);
  SpecialBefore = SpecialTypes::of(Context);
  // Clang looks the classes of literals up once. Each segment must be seen to do so.
  SemaObjC &ObjC = Sema.ObjC();
  ObjC.NSNumberDecl = ObjC.NSValueDecl = ObjC.NSStringDecl = nullptr;
  ObjC.NSArrayDecl = ObjC.NSDictionaryDecl = nullptr;
  ObjC.NSNumberPointer = ObjC.NSValuePointer = ObjC.NSStringPointer = ObjC.QIDNSCopying = {};
  ObjC.StringWithUTF8StringMethod = ObjC.ValueWithBytesObjCTypeMethod = nullptr;
  ObjC.ArrayWithObjectsMethod = ObjC.DictionaryWithObjectsMethod = nullptr;
  llvm::fill(ObjC.NSNumberLiteralMethods, nullptr);
  ObjC.CFError = nullptr;
  Context.setBOOLDecl(nullptr);
  forgetStringClass(Context);
}

void DeclTracker::noteCategory(ObjCInterfaceDecl *Class) {
  if (Class && Class->isFromASTFile())
    ExtendedModuleClasses.push_back(Class);
}

void DeclTracker::noteChanges(Decl &D) {
  auto BuildOn = [&](const ObjCInterfaceDecl *Class) {
    if (Class && Class->isFromASTFile())
      Modules.require(Modules.requirementFor(Class->getImportedOwningModule()));
  };
  if (const auto *Container = dyn_cast<ObjCContainerDecl>(&D))
    for (const ObjCMethodDecl *Method : Container->methods())
      if (Method->isDirectMethod())
        DirectSelectors.insert(Method->getSelector());
  if (auto *Impl = dyn_cast<ObjCImplementationDecl>(&D)) {
    ClassMutations.push_back(Impl);
    // After a mere @class, Clang makes that the definition, and replays leave most @class out.
    const ObjCInterfaceDecl *Class = Impl->getClassInterface();
    bool OnlyForward =
        Class && !Class->isImplicitInterfaceDecl() && Class->getAtEndRange().isInvalid();
    if (!Class || Class->isFromASTFile() || OnlyForward)
      Poisoned = true;
  } else if (auto *Impl = dyn_cast<ObjCCategoryImplDecl>(&D)) {
    noteCategory(Impl->getClassInterface());
  } else if (auto *Class = dyn_cast<ObjCInterfaceDecl>(&D)) {
    BuildOn(Class->isThisDeclarationADefinition() ? Class->getSuperClass() : nullptr);
  } else if (auto *Category = dyn_cast<ObjCCategoryDecl>(&D)) {
    BuildOn(Category->getClassInterface());
    noteCategory(Category->getClassInterface());
    for (const ObjCMethodDecl *Method : Category->methods())
      if (Method->hasRelatedResultType() && Method->getMethodFamily() == OMF_None)
        InstancetypeMethods[Method->getSelector()].push_back(Method);
    if (Category->IsClassExtension()) {
      ClassMutations.push_back(Category);
      Poisoned |= Category->getClassInterface()->isFromASTFile();
    }
  } else if (auto *Variable = dyn_cast<VarDecl>(&D)) {
    Poisoned |= Variable->isThisDeclarationADefinition() == VarDecl::TentativeDefinition &&
                Variable->getType()->isIncompleteType();
  }
}

bool DeclTracker::record(Decl &D, DeclEffects &Effects) {
  // Through `typeof` and `sizeof`, any declaration can hold code.
  ImplicitUseVisitor(Effects).TraverseDecl(&D);
  if (auto *Class = dyn_cast<ObjCInterfaceDecl>(&D)) {
    if (!Class->isThisDeclarationADefinition()) {
      if (Class->getTypeParamListAsWritten())
        Effects.Containers.push_back({Class});
      return true;
    }
    Effects.Containers.push_back({Class, Class, lastIvar(*Class)});
    if (const ObjCInterfaceDecl *Super = Class->getSuperClass())
      Effects.RequiredDecls.push_back(Super);
  } else if (auto *Category = dyn_cast<ObjCCategoryDecl>(&D)) {
    Effects.Containers.push_back({Category, Category, lastIvar(*Category)});
    Effects.RequiredDecls.push_back(Category->getClassInterface());
    if (Category->IsClassExtension())
      Effects.Extended.emplace_back(Category->getClassInterface(),
                                    extensionFrom(Category->getNextClassCategoryRaw()));
    return Category->getClassInterface()->isThisDeclarationADefinition();
  } else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(&D)) {
    if (Protocol->isThisDeclarationADefinition())
      Effects.Containers.push_back({Protocol, definitionOf(*Protocol)});
    // A second definition stands apart from the first.
    return !Protocol->isFirstDecl();
  } else if (auto *Import = dyn_cast<ImportDecl>(&D)) {
    Effects.Imports.push_back(Import);
  } else if (auto *Alias = dyn_cast<ObjCCompatibleAliasDecl>(&D)) {
    // The @class that it refers to may not be replayed.
    Alias->setClassInterface(Alias->getClassInterface()->getFirstDecl());
  }
  return !isa<ObjCImplDecl>(D);
}

bool DeclTracker::isTypedByCategory(const ObjCMethodDecl &Method) const {
  auto Found = InstancetypeMethods.find(Method.getSelector());
  return Found != InstancetypeMethods.end() &&
         llvm::any_of(Found->second, [&](const ObjCMethodDecl *Other) {
           return Other->getDeclContext() != Method.getDeclContext() &&
                  Other->getClassInterface()->isSuperClassOf(Method.getClassInterface()) &&
                  isPresent(cast<Decl>(Other->getDeclContext()));
         });
}

DeclEffects::MessageSend DeclTracker::resolve(DeclEffects::MessageSend Message) {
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

bool DeclTracker::end(DeclEffects *Effects) {
  // Nothing tells which segments used the size of a class.
  bool Replayable = Effects && isOrdinary() && !hasClassLayouts(Context);
  llvm::SmallPtrSet<const Decl *, 32> Own;
  for (Decl *D = LastBefore->getNextDeclInContext(); D; D = D->getNextDeclInContext()) {
    noteChanges(*D);
    Replayable = Replayable && Own.insert(D).second && record(*D, *Effects);
  }
  if (!Replayable)
    return false;
  Effects->Modules = Modules.required().vec();
  Effects->First = LastBefore->getNextDeclInContext();
  if (Effects->First)
    Effects->Last = lastDecl(Context);
  if (SpecialTypes After = SpecialTypes::of(Context); After != SpecialBefore)
    Effects->Special.emplace(SpecialBefore, After);

  auto IsOwn = [&](const Decl *D) {
    while (D && !D->getLexicalDeclContext()->isTranslationUnit())
      D = cast<Decl>(D->getLexicalDeclContext());
    return Own.contains(D);
  };
  llvm::erase_if(Effects->RequiredDecls, [&](const Decl *D) {
    return IsOwn(D) || D->isFromASTFile() || (isa<TagDecl>(D) && D->isFirstDecl());
  });
  llvm::erase_if(Effects->Extended,
                 [&](const auto &E) { return IsOwn(E.first) || IsOwn(E.second); });
  for (const DeclEffects::ContainerEffect &Part : Effects->Containers)
    for (const ObjCMethodDecl *Method : Part.Decl->methods())
      if (!isa<ObjCProtocolDecl>(Part.Decl) && Method->getMethodFamily() == OMF_None &&
          Method->getReturnType() == Context.getObjCIdType())
        Effects->IdMethods.emplace_back(Method, isTypedByCategory(*Method));
  // Then a category of its own may be the cause, which `canReplay` cannot see.
  llvm::erase_if(Effects->IdMethods, [&](const auto &Entry) {
    return Entry.second && llvm::any_of(InstancetypeMethods[Entry.first->getSelector()], IsOwn);
  });
  llvm::erase_if(Effects->ComparedClasses, [&](const auto &E) { return IsOwn(E.second); });
  for (DeclEffects::MessageSend &Message : Effects->Sends)
    Message = resolve(Message);
  llvm::erase_if(Effects->Sends, [&](const DeclEffects::MessageSend &Message) {
    return IsOwn(Message.Definition) || IsOwn(Message.Method);
  });
  return true;
}

void DeclTracker::keep(DeclEffects &Effects) {
  Effects.FileNumber = FileNumber;
  Effects.Serial = ++Serial;
  // The collector walks all of a file's declarations, and wants only definitions.
  if (Decl *Kept = Effects.First) {
    for (Decl *D = Kept->getNextDeclInContext(); D;) {
      Decl *Next = D->getNextDeclInContext();
      if (!Next || isDefinition(*D))
        spliceDecls(*std::exchange(Kept, D), D, D);
      D = Next;
    }
  }
  for (const DeclEffects::ContainerEffect &Own : Effects.Containers)
    for (ObjCMethodDecl *Method : Own.Decl->methods()) {
      Pool[Method->getSelector()].Methods.push_back({&Effects, Method, Serial});
      Effects.Selectors.push_back(Method->getSelector());
    }
}

bool DeclTracker::canReplay(const DeclEffects &Effects) {
  auto SameExtensions = [](const auto &Extended) {
    return extensionFrom(Extended.first->getCategoryListRaw()) == Extended.second;
  };
  auto SameMethod = [&](const DeclEffects::MessageSend &Recorded) {
    DeclEffects::MessageSend Now = resolve(Recorded);
    return Now.Definition == Recorded.Definition && areEquivalent(Now.Method, Recorded.Method);
  };
  auto SameType = [&](const auto &Recorded) {
    return isTypedByCategory(*Recorded.first) == Recorded.second;
  };
  auto IsNew = [](const DeclEffects::ContainerEffect &Own) {
    const auto *Class = dyn_cast<ObjCInterfaceDecl>(Own.Decl);
    return !Class || !Own.Definition || !Class->getFirstDecl()->hasDefinition();
  };
  auto SameDefinition = [](const auto &Compared) {
    return Compared.first->getDefinition() == Compared.second;
  };
  auto IsDirect = [&](Selector Each) { return DirectSelectors.contains(Each); };
  return (!Effects.First || Effects.FileNumber != FileNumber) &&
         (DirectSelectors.empty() || (llvm::none_of(Effects.Selectors, IsDirect) &&
                                      llvm::none_of(Effects.NamedSelectors, IsDirect))) &&
         llvm::all_of(Effects.ComparedClasses, SameDefinition) &&
         llvm::all_of(Effects.RequiredDecls, isPresent) &&
         llvm::all_of(Effects.Modules, [&](const Module *M) { return Modules.hasImported(M); }) &&
         llvm::all_of(Effects.Containers, IsNew) &&
         llvm::all_of(Effects.Extended, SameExtensions) &&
         llvm::all_of(Effects.Sends, SameMethod) && llvm::all_of(Effects.IdMethods, SameType);
}

void DeclTracker::replay(DeclEffects &Effects) {
  if (!Effects.First)
    return;
  assert(Effects.FileNumber != FileNumber && "a declaration can be in the file only once");
  Effects.FileNumber = FileNumber;
  Effects.ReplayIndex = ++ReplayIndex;
  Replays.push_back(Effects.Serial);
  spliceDecls(*lastDecl(Context), Effects.First, Effects.Last);
  for (ImportDecl *Import : Effects.Imports) {
    importAgain(*Import);
    Modules.import(*Import->getImportedModule());
  }
  for (const DeclEffects::ContainerEffect &Own : Effects.Containers) {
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
        ClassMutations.push_back(Category);
      }
    } else {
      define(cast<ObjCProtocolDecl>(*Own.Decl), Own.Definition);
    }
  }
  // Clang's search for overridden methods asks only about selectors that its pool lacks.
  if (const auto &Known = Sema.ObjC().MethodPool; !Known.empty())
    for (Selector Added : Effects.Selectors)
      if (Known.contains(Added))
        ReadMethodPool(Added);
  if (Effects.Special) {
    SpecialTypes Now = SpecialTypes::of(Context);
    auto Merge = [](auto &Into, const auto &Before, const auto &After) {
      for (auto [Slot, Old, New] : llvm::zip(Into, Before, After))
        if (Old != New)
          Slot = New;
    };
    Merge(Now.Library, Effects.Special->first.Library, Effects.Special->second.Library);
    Merge(Now.ObjC, Effects.Special->first.ObjC, Effects.Special->second.ObjC);
    Now.setIn(Context);
  }
}

void DeclTracker::ReadMethodPool(Selector Selector) {
  auto Found = Pool.find(Selector);
  if (Found == Pool.end() || Found->second.ReplayIndex == ReplayIndex)
    return;
  uint32_t From = std::max(FirstReplayIndex, Found->second.ReplayIndex + 1);
  Found->second.ReplayIndex = ReplayIndex;
  assert(Replays.size() == ReplayIndex + 1 - FirstReplayIndex && "one serial for each replay");
  llvm::SmallVector<std::pair<uint32_t, ObjCMethodDecl *>> Pending;
  auto Take = [&](const auto &Some) {
    for (const PooledMethod &O : Some)
      if (O.Owner->ReplayIndex >= From)
        Pending.emplace_back(O.Owner->ReplayIndex, O.Method);
  };
  // A selector such as -init is offered by most headers of a project. Walking the shorter list
  // keeps the cost of a file from growing with the project.
  ArrayRef<PooledMethod> All = Found->second.Methods;
  ArrayRef<uint32_t> Recent = ArrayRef(Replays).drop_front(From - FirstReplayIndex);
  if (All.size() <= Recent.size())
    Take(All);
  else
    for (uint32_t Replayed : Recent)
      if (Replayed >= All.front().Serial)
        Take(std::ranges::equal_range(All, Replayed, {}, &PooledMethod::Serial));
  if (Pending.size() > 1)
    llvm::stable_sort(Pending, llvm::less_first());
  SemaObjC &ObjC = Sema.ObjC();
  for (ObjCMethodDecl *Method : llvm::make_second_range(Pending)) {
    auto &[Instance, Factory] = ObjC.MethodPool[Selector];
    Method->setDefined(false);
    ObjC.addMethodToGlobalList(Method->isInstanceMethod() ? &Instance : &Factory, Method);
  }
}

void DeclTracker::reset() {
  assert(!Poisoned && "the file cannot be undone");
  for (ObjCContainerDecl *Mutation : ClassMutations)
    undoMutation(*Mutation);
  ClassMutations.clear();
  for (ObjCInterfaceDecl *Class : ExtendedModuleClasses)
    while (Class->getCategoryListRaw() && !Class->getCategoryListRaw()->isFromASTFile())
      Class->setCategoryListRaw(Class->getCategoryListRaw()->getNextClassCategoryRaw());
  ExtendedModuleClasses.clear();
  ++FileNumber;
  FirstReplayIndex = ReplayIndex + 1;
  Replays.clear();
  spliceDecls(*LastAtStart, nullptr, nullptr);
  SpecialAtStart.setIn(Context);
  forgetImplementations(Context);
  forgetTypeSizes(Context);
  for (const auto &Types = Context.getTypes(); TypesSeen < Types.size(); ++TypesSeen)
    if (const auto *Object = dyn_cast<ObjCObjectType>(Types[TypesSeen]))
      if (const ObjCInterfaceDecl *Class = Object->getInterface();
          Class && (!isa<ObjCInterfaceType>(Object) || Class->getFirstDecl()->isFromASTFile()))
        ClassTypes.push_back(Object);
  for (const ObjCObjectType *Object : ClassTypes)
    forgetSuperclass(*Object);
  if (StoredDeclsMap *Local = Context.getExternCContextDecl()->getLookupPtr())
    Local->clear();
  Sema.ObjC().MethodPool.clear();
  Sema.UndefinedButUsed.clear();
}

} // namespace catscan::replay
