#include "Extract/Replay/BindingTable.h"

#include "Extract/Replay/Internals.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Sema/Scope.h"
#include "llvm/Support/SaveAndRestore.h"

namespace catscan::replay {

using namespace clang;
using enum BindingAccess::Flag;

/// Equal for declarations that make the same type name; null for all that make none.
static const void *typeNamed(const NamedDecl *D) {
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(D); Typedef && !Typedef->hasAttrs())
    if (QualType Type = Typedef->getUnderlyingType().getCanonicalType();
        !Type->isObjCObjectOrInterfaceType())
      return Type.getAsOpaquePtr();
  return isa_and_nonnull<ValueDecl>(D) ? nullptr : D;
}

static bool areEquivalent(const MacroInfo *A, const MacroInfo *B, Preprocessor &PP) {
  return A == B || (A && B && !A->isBuiltinMacro() && !B->isBuiltinMacro() &&
                    A->isIdenticalTo(*B, PP, /*Syntactically=*/false));
}

static bool isCompatible(const BindingAccess &Recorded, const Binding &New, Preprocessor &PP) {
  const Binding &Old = Recorded.Value;
  if (!(Recorded.Flags & SetsMacro) && !areEquivalent(Old.Macro, New.Macro, PP))
    return false;
  if (Old.Ordinary != New.Ordinary) {
    if (Recorded.Flags & DeclaresClass) {
      // The replay itself brings the anchor in, if the name is free.
      if (New.Ordinary || !isa<ObjCInterfaceDecl>(Old.Ordinary))
        return false;
    } else if (Recorded.Flags & (SetsOrdinary | NeedsValue) ||
               typeNamed(Old.Ordinary) != typeNamed(New.Ordinary)) {
      return false;
    }
  }
  if (Old.Tag != New.Tag) {
    bool SameType = Old.Tag && New.Tag && Old.Tag->getFirstDecl() == New.Tag->getFirstDecl();
    bool Unused = !Old.Tag && !(Recorded.Flags & NamesTag);
    if (Recorded.Flags & SetsTag || (!SameType && !Unused))
      return false;
  }
  return Old.Protocol == New.Protocol ||
         (Recorded.Flags & DeclaresProtocol && !New.Protocol && Old.Protocol->isFirstDecl());
}

BindingTable::BindingTable(ModuleGate &Clang)
    : Sema(Clang.getSema()), PP(Clang.getPreprocessor()), Modules(Clang),
      Reader(PP.getExternalSource()) {
  for (const auto &Known : PP.getIdentifierTable())
    Known.second->setOutOfDate(true);
  PP.getIdentifierTable().setExternalIdentifierLookup(this);
  PP.setExternalSource(&ForText);
  PP.getHeaderSearchInfo().SetExternalLookup(&ForGuards);
}

IdentifierInfo *BindingTable::get(StringRef Text) {
  IdentifierInfo &Fresh = PP.getIdentifierTable().getOwn(Text);
  Fresh.setOutOfDate(true);
  return &Fresh;
}

void BindingTable::load(const IdentifierInfo &Identifier) {
  // Clang may ask again while the reader is at work.
  if (Reader) {
    auto &Marked = const_cast<IdentifierInfo &>(Identifier);
    Marked.setOutOfDate(false);
    Reader->updateOutOfDateIdentifier(Identifier);
    Marked.setOutOfDate(true);
  }
}

void BindingTable::findOwners(IdentifierState &E) {
  const Binding &Bound = E.AtStart;
  for (NamedDecl *D :
       std::initializer_list<NamedDecl *>{Bound.Ordinary, Bound.Tag, Bound.Protocol}) {
    if (!D || !D->getMostRecentDecl()->isFromASTFile())
      continue;
    const Decl *Deciding = nullptr;
    if (auto *Class = dyn_cast<ObjCInterfaceDecl>(D))
      Deciding = Class->getDefinition();
    else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(D))
      Deciding = Protocol->getDefinition();
    else if (auto *Tag = dyn_cast<TagDecl>(D))
      Deciding = Tag->getDefinition();
    E.Hidden |= Deciding && !Deciding->isUnconditionallyVisible();
    if (!Deciding || !Deciding->isUnconditionallyVisible()) {
      auto Visible =
          llvm::find_if(D->redecls(), [](Decl *R) { return R->isUnconditionallyVisible(); });
      Deciding = Visible == D->redecls_end() ? nullptr : *Visible;
    }
    if (!Deciding)
      E.Hidden = true;
    else if (const Module *Owner = Deciding->getImportedOwningModule())
      E.Owners.push_back(Owner);
  }
  for (const ModuleMacro *Macro : PP.getMacroDefinition(E.Identifier).getModuleMacros())
    E.Owners.push_back(Macro->getOwningModule());
}

uint32_t BindingTable::idOf(const IdentifierInfo &Identifier) {
  auto [Known, New] = Ids.try_emplace(&Identifier, States.size());
  if (!New)
    return Known->second;
  llvm::SaveAndRestore Quiet(Tracking, false);
  IdentifierState E{.Identifier = const_cast<IdentifierInfo *>(&Identifier),
                    .Builtin = Identifier.getBuiltinID() &&
                               Identifier.getName().starts_with("__builtin_")};
  load(Identifier);
  if (Identifier.getFETokenInfo())
    E.AtStart = readBinding(E);
  if (E.AtStart.Protocol)
    E.ProtocolAnchor = E.AtStart.Protocol->getFirstDecl();
  if (Reader)
    findOwners(E);
  E.ClassAnchor = dyn_cast_or_null<ObjCInterfaceDecl>(E.AtStart.Ordinary);
  E.AtStart.Macro = E.Installed = PP.getMacroInfo(&Identifier);
  States.push_back(E);
  Current.push_back(E.AtStart);
  Occupied.push_back(E.AtStart != Binding());
  assert(Known->second == States.size() - 1 && "loading an identifier numbered another");
  return States.size() - 1;
}

void BindingTable::installMacro(uint32_t Id) {
  IdentifierState &E = States[Id];
  MacroInfo *Wanted = Current[Id].Macro;
  MacroInfo *Old = std::exchange(E.Installed, Wanted);
  if (Old == Wanted)
    return;
  if (Wanted)
    PP.appendDefMacroDirective(E.Identifier, Wanted);
  else
    PP.appendMacroDirective(
        E.Identifier, new (PP.getPreprocessorAllocator()) UndefMacroDirective(
                          PP.getSourceManager().getLocForStartOfFile(PP.getPredefinesFileID())));
}

void BindingTable::addToScope(NamedDecl &D) {
  Sema.TUScope->AddDecl(&D);
  Sema.IdResolver.AddDecl(&D);
}

void BindingTable::installDecls(uint32_t Id) {
  const IdentifierState &E = States[Id];
  const Binding &Bound = Current[Id];
  if (E.Builtin ||
      (!E.Identifier->getFETokenInfo() && !Bound.Ordinary && !Bound.Tag && !Bound.Protocol))
    return;
  llvm::SaveAndRestore Quiet(Tracking, false);
  llvm::SmallVector<NamedDecl *, 4> Wanted;
  if (Bound.Ordinary) {
    auto *Class = dyn_cast<ObjCInterfaceDecl>(Bound.Ordinary);
    Wanted.push_back(Class ? Class->getMostRecentDecl() : Bound.Ordinary);
    if (auto Others = Overloads.find(Bound.Ordinary); Others != Overloads.end())
      Wanted.append(Others->second);
  }
  for (NamedDecl *D : std::initializer_list<NamedDecl *>{Bound.Tag, Bound.Protocol})
    if (D)
      Wanted.push_back(D);
  llvm::SmallVector<NamedDecl *, 4> InScope(Sema.IdResolver.decls(E.Identifier));
  if (InScope == Wanted)
    return;
  for (NamedDecl *D : InScope) {
    Sema.TUScope->RemoveDecl(D);
    Sema.IdResolver.RemoveDecl(D);
  }
  for (NamedDecl *D : llvm::reverse(Wanted))
    addToScope(*D);
}

Binding BindingTable::readBinding(const IdentifierState &E) {
  Binding Bound;
  llvm::SmallVector<NamedDecl *, 1> Others;
  for (NamedDecl *D : Sema.IdResolver.decls(E.Identifier)) {
    if (E.Builtin)
      Poisoned |= !D->isImplicit() && !D->isFromASTFile();
    else if (auto *Tag = dyn_cast<TagDecl>(D))
      Bound.Tag = Tag;
    else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(D))
      Bound.Protocol =
          Protocol->hasDefinition() ? Protocol->getDefinition() : Protocol->getFirstDecl();
    else if (isa<ObjCImplDecl>(D))
      continue;
    else if (Bound.Ordinary)
      Others.push_back(D);
    else
      Bound.Ordinary = isa<ObjCInterfaceDecl>(D) ? cast<NamedDecl>(D->getCanonicalDecl()) : D;
  }
  if (!Others.empty()) {
    Poisoned |= isa<ObjCInterfaceDecl>(Bound.Ordinary);
    Overloads[Bound.Ordinary] = Others;
  }
  return Bound;
}

BindingTable::IdentifierUse &BindingTable::noteUse(const IdentifierInfo &Identifier) {
  uint32_t Id = idOf(Identifier);
  IdentifierState &E = States[Id];
  if (E.SegmentNumber != SegmentNumber) {
    E.SegmentNumber = SegmentNumber;
    E.UseIndex = SegmentUses.size();
    SegmentUses.push_back({{Id, 0, Current[Id]}});
    installMacro(Id);
    installDecls(Id);
    if (auto *Value = dyn_cast_or_null<ValueDecl>(Current[Id].Ordinary)) {
      SegmentUses.back().WasReferenced = Value->isThisDeclarationReferenced();
      Value->setReferenced(false);
    }
    if (Recording)
      noteRequiredComplete(Current[Id]);
    for (const Module *Owner : E.Owners)
      SegmentUses.back().Requirements.push_back(Modules.requirementFor(Owner));
  }
  return SegmentUses[E.UseIndex];
}

void BindingTable::onLookup(const IdentifierInfo &Identifier, bool ForGuard) {
  if (Modules.isReading() || (!Tracking && !ForGuard && !Ids.contains(&Identifier)))
    return load(Identifier);
  if (ForGuard)
    return installMacro(idOf(Identifier));
  if (!Tracking)
    return;
  IdentifierUse &Use = noteUse(Identifier);
  if (!Use.Read) {
    Use.Read = true;
    Use.ReadsMacro = !(Use.Flags & SetsMacro);
    ReadSinceDefine.push_back(&Use - SegmentUses.data());
  }
  if (Identifier.isStr("define") || Identifier.isStr("undef"))
    ReadSinceDefine.clear();
}

void BindingTable::setMacro(const IdentifierInfo &Identifier, MacroInfo *Macro) {
  for (uint32_t UseIndex : ReadSinceDefine)
    SegmentUses[UseIndex].Read = false;
  ReadSinceDefine.clear();
  IdentifierUse &Use = noteUse(Identifier);
  Use.Flags |= SetsMacro;
  States[Use.Id].Installed = Macro;
  write({Use.Id, SetsMacro, {Macro}});
}

void BindingTable::namesTag(const IdentifierInfo &Identifier) {
  noteUse(Identifier).Flags |= NamesTag;
}

void BindingTable::declaresClass(const IdentifierInfo &Identifier) {
  IdentifierUse &Use = noteUse(Identifier);
  IdentifierState &E = States[Use.Id];
  llvm::SaveAndRestore Quiet(Tracking, false);
  if (!readBinding(E).Ordinary) {
    ASTContext &Context = Sema.getASTContext();
    if (!E.ClassAnchor)
      E.ClassAnchor = ObjCInterfaceDecl::Create(Context, Context.getTranslationUnitDecl(), {},
                                                E.Identifier, nullptr, nullptr);
    Use.Value.Ordinary = E.ClassAnchor;
    addToScope(*E.ClassAnchor);
  }
  if (Use.Value.Ordinary && Use.Value.Ordinary == E.ClassAnchor)
    Use.Flags |= DeclaresClass;
}

void BindingTable::declaresProtocol(const IdentifierInfo &Identifier) {
  IdentifierUse &Use = noteUse(Identifier);
  IdentifierState &E = States[Use.Id];
  llvm::SaveAndRestore Quiet(Tracking, false);
  if (!readBinding(E).Protocol) {
    ASTContext &Context = Sema.getASTContext();
    if (!E.ProtocolAnchor)
      E.ProtocolAnchor = ObjCProtocolDecl::Create(Context, Context.getTranslationUnitDecl(),
                                                  E.Identifier, {}, {}, nullptr);
    Use.Value.Protocol = E.ProtocolAnchor;
    addToScope(*E.ProtocolAnchor);
  }
  if (Use.Value.Protocol)
    Use.Flags |= DeclaresProtocol;
}

void BindingTable::begin(bool Record) {
  assert(!Tracking && "segments do not nest");
  ++SegmentNumber;
  SegmentUses.clear();
  ReadSinceDefine.clear();
  RequiredComplete.clear();
  // Clang sets this mark whenever it needs the definition, even if the text does not name it.
  if (Record)
    for (TagDecl *Tag : LateDefinitions)
      Tag->setCompleteDefinitionRequired(false);
  Recording = Record;
  Tracking = true;
}

void BindingTable::noteRequiredComplete(const Binding &Bound) {
  auto NoteTag = [&](TagDecl *Tag) {
    TagDecl *Definition = Tag ? Tag->getDefinition() : nullptr;
    if (Definition && !Definition->isFirstDecl())
      RequiredComplete.push_back(Definition);
  };
  NoteTag(Bound.Tag);
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(Bound.Ordinary))
    NoteTag(Typedef->getUnderlyingType()->getBaseElementTypeUnsafe()->getAsTagDecl());
  if (auto *Class = dyn_cast_or_null<ObjCInterfaceDecl>(Bound.Ordinary);
      Class && Class->getTypeParamList())
    RequiredComplete.push_back(Class);
}

void BindingTable::noteReferences(IdentifierUse &Use, NamedDecl *Latest,
                                  IdentifierEffects *Effects) {
  Decl *Before = Use.Value.Ordinary;
  auto Others = Overloads.find(Latest);
  bool Refers = Before && Before->isThisDeclarationReferenced();
  for (Decl *D = Latest->getMostRecentDecl(); D && D != Before; D = D->getPreviousDecl())
    Refers |= D->isThisDeclarationReferenced();
  if (Before && (Refers || Others != Overloads.end()))
    Use.Flags |= NeedsValue;
  if (Others != Overloads.end())
    llvm::append_range(Referenced, Others->second);
  if (Before)
    Before->setReferenced(Use.WasReferenced);
  if (Refers) {
    Latest->setReferenced();
    Referenced.push_back(Latest);
    if (Effects)
      Effects->Referenced.push_back(Latest);
  }
  // A function body may have declared it again.
  if (!Latest->getMostRecentDecl()->isFromASTFile())
    makeLatest(*Latest);
}

bool BindingTable::end(IdentifierEffects *Effects) {
  assert(Tracking && "no segment has begun");
  assert((Recording || !Effects) && "the segment was not recorded");
  Tracking = false;
  if (Effects)
    llvm::copy_if(LateDefinitions, std::back_inserter(Effects->RequiredComplete),
                  [](const TagDecl *Tag) { return Tag->isCompleteDefinitionRequired(); });
  bool Replayable = true;
  for (IdentifierUse &Use : SegmentUses) {
    const IdentifierState &E = States[Use.Id];
    BindingAccess Change{Use.Id, static_cast<uint8_t>(Use.Flags & SetsMacro)};
    if (E.Identifier->getFETokenInfo())
      Change.Value = readBinding(E);
    Change.Value.Macro = E.Installed;
    if (Change.Value.Ordinary != Use.Value.Ordinary || Use.Flags & DeclaresClass)
      Change.Flags |= SetsOrdinary;
    if (Change.Value.Tag != Use.Value.Tag)
      Change.Flags |= SetsTag;
    if (Change.Value.Protocol != Use.Value.Protocol || Use.Flags & DeclaresProtocol)
      Change.Flags |= SetsProtocol;
    // An @implementation without an @interface makes a class that has no anchor.
    if (isa_and_nonnull<ObjCInterfaceDecl>(Change.Value.Ordinary))
      Replayable &= Change.Value.Ordinary == E.ClassAnchor;
    if (isa_and_nonnull<ValueDecl>(Change.Value.Ordinary))
      noteReferences(Use, Change.Value.Ordinary, Effects);
    Use.Flags |= Change.Flags;
    // Declaring what a hidden module has makes that visible for good.
    if (E.Hidden && (Use.Flags & ~SetsMacro))
      Poisoned = true;
    if (Use.Read && !(Use.Flags & (DeclaresClass | DeclaresProtocol)))
      for (ModuleGate::Requirement Used : Use.Requirements)
        Modules.require(Used);
    if (Change.Flags != 0) {
      write(Change);
      if (Effects)
        Effects->Writes.push_back(Change);
    }
    if (!Effects || !Use.Read)
      continue;
    if (Use.ReadsMacro)
      Use.Flags &= ~SetsMacro;
    if (Use.Flags == 0 && Use.Value == Binding())
      Effects->Unbound.push_back(Use.Id);
    else
      Effects->Reads.push_back(Use);
  }
  if (Effects)
    llvm::copy_if(
        RequiredComplete, std::back_inserter(Effects->RequiredComplete), [&](const NamedDecl *D) {
          const IdentifierState &E = States[idOf(*D->getIdentifier())];
          return E.SegmentNumber != SegmentNumber || !(SegmentUses[E.UseIndex].Flags & SetsTag);
        });
  return Replayable;
}

bool BindingTable::canReplay(const IdentifierEffects &Effects) const {
  auto IsComplete = [](NamedDecl *D) {
    const auto *Tag = dyn_cast<TagDecl>(D);
    return Tag ? Tag->getFirstDecl()->getDefinition() == Tag
               : cast<ObjCInterfaceDecl>(D)->getTypeParamList() != nullptr;
  };
  return llvm::all_of(
             Effects.Reads,
             [&](const BindingAccess &Read) { return isCompatible(Read, Current[Read.Id], PP); }) &&
         llvm::all_of(
             Effects.Unbound,
             [&](uint32_t Id) { return !Occupied[Id] || isCompatible({}, Current[Id], PP); }) &&
         llvm::all_of(Effects.RequiredComplete, IsComplete);
}

void BindingTable::write(const BindingAccess &Change) {
  Binding &Bound = Current[Change.Id];
  auto Link = [&](NamedDecl *D) {
    if (D && !D->isFirstDecl() && !D->isFromASTFile()) {
      makeLatest(*D);
      Redeclared.push_back(D);
    }
  };
  if (Change.Flags & SetsMacro)
    Bound.Macro = Change.Value.Macro;
  if (Change.Flags & SetsOrdinary) {
    if (auto Others = Overloads.find(Change.Value.Ordinary); Others != Overloads.end())
      llvm::for_each(Others->second, Link);
    Bound.Ordinary = Change.Value.Ordinary;
    Link(Bound.Ordinary);
  }
  if (Change.Flags & SetsTag) {
    Bound.Tag = Change.Value.Tag;
    Link(Bound.Tag);
    if (Bound.Tag && !Bound.Tag->isFirstDecl() && Bound.Tag->isThisDeclarationADefinition())
      LateDefinitions.push_back(Bound.Tag);
  }
  if (Change.Flags & SetsProtocol)
    Bound.Protocol = Change.Value.Protocol;
  Occupied[Change.Id] = true;
  Written.push_back(Change.Id);
}

void BindingTable::replay(const IdentifierEffects &Effects) {
  for (const BindingAccess &Change : Effects.Writes)
    write(Change);
  for (Decl *D : Effects.Referenced)
    Referenced.emplace_back(D)->setReferenced();
}

void BindingTable::reset() {
  assert(!Tracking && !Poisoned && "the file cannot be undone");
  for (Decl *D : Referenced)
    D->setReferenced(false);
  Referenced.clear();
  for (Decl *D : Redeclared)
    dropRedeclarations(*D);
  Redeclared.clear();
  LateDefinitions.clear();
  for (uint32_t Id : Written) {
    const IdentifierState &E = States[Id];
    if (E.ClassAnchor)
      undefine(*E.ClassAnchor);
    if (E.ProtocolAnchor && E.ProtocolAnchor->hasDefinition() &&
        !E.ProtocolAnchor->getDefinition()->isFromASTFile())
      define(*E.ProtocolAnchor, nullptr);
    Current[Id] = E.AtStart;
    Occupied[Id] = E.AtStart != Binding();
  }
  Written.clear();
}

} // namespace catscan::replay
