#include "Extract/Replay/Names.h"

#include "Extract/Replay/Internals.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Sema/Scope.h"
#include "llvm/Support/SaveAndRestore.h"

namespace catscan::replay {

using namespace clang;

/// Equal for declarations that make the same type name; null for all that make none.
static const void *typeNamed(const NamedDecl *D) {
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(D); Typedef && !Typedef->hasAttrs())
    if (QualType Type = Typedef->getUnderlyingType().getCanonicalType();
        !Type->isObjCObjectOrInterfaceType())
      return Type.getAsOpaquePtr();
  return isa_and_nonnull<ValueDecl>(D) ? nullptr : D;
}

static bool alike(const MacroInfo *A, const MacroInfo *B, Preprocessor &PP) {
  return A == B || (A && B && !A->isBuiltinMacro() && !B->isBuiltinMacro() &&
                    A->isIdenticalTo(*B, PP, /*Syntactically=*/false));
}

static bool fits(const Use &Then, const Meaning &Now, Preprocessor &PP) {
  const Meaning &Was = Then.Is;
  if (!(Then.Flags & Use::SetsMacro) && !alike(Was.Macro, Now.Macro, PP))
    return false;
  if (Was.Ordinary != Now.Ordinary) {
    if (Then.Flags & Use::DeclaresClass ? Now.Ordinary || !isa<ObjCInterfaceDecl>(Was.Ordinary)
                                        : Then.Flags & (Use::SetsOrdinary | Use::NeedsValue) ||
                                              typeNamed(Was.Ordinary) != typeNamed(Now.Ordinary))
      return false;
  }
  if (Was.Tag != Now.Tag) {
    if (Then.Flags & Use::SetsTag ||
        (Was.Tag ? !Now.Tag || Was.Tag->getFirstDecl() != Now.Tag->getFirstDecl()
                 : Then.Flags & Use::NamesTag))
      return false;
  }
  return Was.Protocol == Now.Protocol ||
         (Then.Flags & Use::DeclaresProtocol && !Now.Protocol && Was.Protocol->isFirstDecl());
}

Names::Names(ModuleGate &Clang)
    : Sema(Clang.getSema()), PP(Clang.getPreprocessor()), Modules(Clang),
      Reader(PP.getExternalSource()) {
  for (const auto &Known : PP.getIdentifierTable())
    Known.second->setOutOfDate(true);
  PP.getIdentifierTable().setExternalIdentifierLookup(this);
  PP.setExternalSource(&ForText);
  PP.getHeaderSearchInfo().SetExternalLookup(&ForGuards);
}

IdentifierInfo *Names::get(StringRef Text) {
  IdentifierInfo &Fresh = PP.getIdentifierTable().getOwn(Text);
  Fresh.setOutOfDate(true);
  return &Fresh;
}

void Names::load(const IdentifierInfo &Identifier) {
  // Clang may ask again while the reader is at work.
  if (Reader) {
    auto &Marked = const_cast<IdentifierInfo &>(Identifier);
    Marked.setOutOfDate(false);
    Reader->updateOutOfDateIdentifier(Identifier);
    Marked.setOutOfDate(true);
  }
}

void Names::findOwners(Entry &E) {
  const Meaning &M = E.AtStart;
  for (NamedDecl *D : std::initializer_list<NamedDecl *>{M.Ordinary, M.Tag, M.Protocol}) {
    if (!D || !D->getMostRecentDecl()->isFromASTFile())
      continue;
    const Decl *Telling = nullptr;
    if (auto *Class = dyn_cast<ObjCInterfaceDecl>(D))
      Telling = Class->getDefinition();
    else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(D))
      Telling = Protocol->getDefinition();
    else if (auto *Tag = dyn_cast<TagDecl>(D))
      Telling = Tag->getDefinition();
    E.Hidden |= Telling && !Telling->isUnconditionallyVisible();
    if (!Telling || !Telling->isUnconditionallyVisible()) {
      auto Visible =
          llvm::find_if(D->redecls(), [](Decl *R) { return R->isUnconditionallyVisible(); });
      Telling = Visible == D->redecls_end() ? nullptr : *Visible;
    }
    if (!Telling)
      E.Hidden = true;
    else if (const Module *Owner = Telling->getImportedOwningModule())
      E.Owners.push_back(Owner);
  }
  for (const ModuleMacro *Macro : PP.getMacroDefinition(E.Identifier).getModuleMacros())
    E.Owners.push_back(Macro->getOwningModule());
}

uint32_t Names::idOf(const IdentifierInfo &Identifier) {
  auto [Known, New] = Ids.try_emplace(&Identifier, Entries.size());
  if (!New)
    return Known->second;
  llvm::SaveAndRestore Quiet(Listening, false);
  Entry E{.Identifier = const_cast<IdentifierInfo *>(&Identifier),
          .Builtin = Identifier.getBuiltinID() && Identifier.getName().starts_with("__builtin_")};
  load(Identifier);
  if (Identifier.getFETokenInfo())
    E.AtStart = readBack(E);
  if (E.AtStart.Protocol)
    E.ProtocolAnchor = E.AtStart.Protocol->getFirstDecl();
  if (Reader)
    findOwners(E);
  E.ClassAnchor = dyn_cast_or_null<ObjCInterfaceDecl>(E.AtStart.Ordinary);
  E.AtStart.Macro = E.Installed = PP.getMacroInfo(&Identifier);
  Entries.push_back(E);
  Now.push_back(E.AtStart);
  Occupied.push_back(E.AtStart != Meaning());
  return Entries.size() - 1;
}

void Names::installMacro(uint32_t Id) {
  Entry &E = Entries[Id];
  MacroInfo *Wanted = Now[Id].Macro;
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

void Names::show(NamedDecl &D) {
  Sema.TUScope->AddDecl(&D);
  Sema.IdResolver.AddDecl(&D);
}

void Names::installDecls(uint32_t Id) {
  const Entry &E = Entries[Id];
  const Meaning &M = Now[Id];
  if (E.Builtin || (!E.Identifier->getFETokenInfo() && !M.Ordinary && !M.Tag && !M.Protocol))
    return;
  llvm::SaveAndRestore Quiet(Listening, false);
  llvm::SmallVector<NamedDecl *, 4> Wanted;
  if (M.Ordinary) {
    auto *Class = dyn_cast<ObjCInterfaceDecl>(M.Ordinary);
    Wanted.push_back(Class ? Class->getMostRecentDecl() : M.Ordinary);
    if (auto Others = Overloads.find(M.Ordinary); Others != Overloads.end())
      Wanted.append(Others->second);
  }
  for (NamedDecl *D : std::initializer_list<NamedDecl *>{M.Tag, M.Protocol})
    if (D)
      Wanted.push_back(D);
  llvm::SmallVector<NamedDecl *, 4> Shown(Sema.IdResolver.decls(E.Identifier));
  if (Shown == Wanted)
    return;
  for (NamedDecl *D : Shown) {
    Sema.TUScope->RemoveDecl(D);
    Sema.IdResolver.RemoveDecl(D);
  }
  for (NamedDecl *D : llvm::reverse(Wanted))
    show(*D);
}

Meaning Names::readBack(const Entry &E) {
  Meaning M;
  llvm::SmallVector<NamedDecl *, 1> Others;
  for (NamedDecl *D : Sema.IdResolver.decls(E.Identifier)) {
    if (E.Builtin)
      Spoilt |= !D->isImplicit() && !D->isFromASTFile();
    else if (auto *Tag = dyn_cast<TagDecl>(D))
      M.Tag = Tag;
    else if (auto *Protocol = dyn_cast<ObjCProtocolDecl>(D))
      M.Protocol = Protocol->hasDefinition() ? Protocol->getDefinition() : Protocol->getFirstDecl();
    else if (isa<ObjCImplDecl>(D))
      continue;
    else if (M.Ordinary)
      Others.push_back(D);
    else
      M.Ordinary = isa<ObjCInterfaceDecl>(D) ? cast<NamedDecl>(D->getCanonicalDecl()) : D;
  }
  if (!Others.empty()) {
    Spoilt |= isa<ObjCInterfaceDecl>(M.Ordinary);
    Overloads[M.Ordinary] = Others;
  }
  return M;
}

Names::Meeting &Names::meet(const IdentifierInfo &Identifier) {
  uint32_t Id = idOf(Identifier);
  Entry &E = Entries[Id];
  if (E.Passage != Passage) {
    E.Passage = Passage;
    E.Place = Met.size();
    Met.push_back({{Id, 0, Now[Id]}});
    installMacro(Id);
    installDecls(Id);
    if (auto *Value = dyn_cast_or_null<ValueDecl>(Now[Id].Ordinary)) {
      Met.back().WasReferenced = Value->isThisDeclarationReferenced();
      Value->setReferenced(false);
    }
    if (Recording)
      noteCompleted(Now[Id]);
    for (const Module *Owner : E.Owners)
      Met.back().Needs.push_back(Modules.needFor(Owner));
  }
  return Met[E.Place];
}

void Names::asked(const IdentifierInfo &Identifier, bool ForGuard) {
  if (Modules.isReading() || (!Listening && !ForGuard && !Ids.contains(&Identifier)))
    return load(Identifier);
  if (ForGuard)
    return installMacro(idOf(Identifier));
  if (!Listening)
    return;
  Meeting &M = meet(Identifier);
  if (!M.Read) {
    M.Read = true;
    M.ReadsMacro = !(M.Flags & Use::SetsMacro);
    ReadSinceDefine.push_back(&M - Met.data());
  }
  if (Identifier.isStr("define") || Identifier.isStr("undef"))
    ReadSinceDefine.clear();
}

void Names::setMacro(const IdentifierInfo &Identifier, MacroInfo *Macro) {
  for (uint32_t Place : ReadSinceDefine)
    Met[Place].Read = false;
  ReadSinceDefine.clear();
  Meeting &M = meet(Identifier);
  M.Flags |= Use::SetsMacro;
  Entries[M.Id].Installed = Macro;
  write({M.Id, Use::SetsMacro, {Macro}});
}

void Names::namesTag(const IdentifierInfo &Identifier) { meet(Identifier).Flags |= Use::NamesTag; }

void Names::declaresClass(const IdentifierInfo &Identifier) {
  Meeting &M = meet(Identifier);
  Entry &E = Entries[M.Id];
  llvm::SaveAndRestore Quiet(Listening, false);
  if (!readBack(E).Ordinary) {
    ASTContext &Context = Sema.getASTContext();
    if (!E.ClassAnchor)
      E.ClassAnchor = ObjCInterfaceDecl::Create(Context, Context.getTranslationUnitDecl(), {},
                                                E.Identifier, nullptr, nullptr);
    show(*(M.Is.Ordinary = E.ClassAnchor));
  }
  if (M.Is.Ordinary && M.Is.Ordinary == E.ClassAnchor)
    M.Flags |= Use::DeclaresClass;
}

void Names::declaresProtocol(const IdentifierInfo &Identifier) {
  Meeting &M = meet(Identifier);
  Entry &E = Entries[M.Id];
  llvm::SaveAndRestore Quiet(Listening, false);
  if (!readBack(E).Protocol) {
    ASTContext &Context = Sema.getASTContext();
    if (!E.ProtocolAnchor)
      E.ProtocolAnchor = ObjCProtocolDecl::Create(Context, Context.getTranslationUnitDecl(),
                                                  E.Identifier, {}, {}, nullptr);
    show(*(M.Is.Protocol = E.ProtocolAnchor));
  }
  if (M.Is.Protocol)
    M.Flags |= Use::DeclaresProtocol;
}

void Names::begin(bool Record) {
  ++Passage;
  Met.clear();
  ReadSinceDefine.clear();
  Completed.clear();
  Recording = Record;
  Listening = true;
}

void Names::noteCompleted(const Meaning &M) {
  auto NoteTag = [&](TagDecl *Tag) {
    TagDecl *Definition = Tag ? Tag->getDefinition() : nullptr;
    if (Definition && !Definition->isFirstDecl())
      Completed.push_back(Definition);
  };
  NoteTag(M.Tag);
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(M.Ordinary))
    NoteTag(Typedef->getUnderlyingType()->getBaseElementTypeUnsafe()->getAsTagDecl());
  if (auto *Class = dyn_cast_or_null<ObjCInterfaceDecl>(M.Ordinary);
      Class && Class->getTypeParamList())
    Completed.push_back(Class);
}

void Names::noteReferences(Meeting &M, NamedDecl *Latest, NameUses *Uses) {
  Decl *Before = M.Is.Ordinary;
  auto Others = Overloads.find(Latest);
  bool Refers = Before && Before->isThisDeclarationReferenced();
  for (Decl *D = Latest->getMostRecentDecl(); D && D != Before; D = D->getPreviousDecl())
    Refers |= D->isThisDeclarationReferenced();
  if (Before && (Refers || Others != Overloads.end()))
    M.Flags |= Use::NeedsValue;
  if (Others != Overloads.end())
    llvm::append_range(Referenced, Others->second);
  if (Before)
    Before->setReferenced(M.WasReferenced);
  if (Refers) {
    Latest->setReferenced();
    Referenced.push_back(Latest);
    if (Uses)
      Uses->Referenced.push_back(Latest);
  }
  // A function body may have declared it again.
  if (!Latest->getMostRecentDecl()->isFromASTFile())
    makeLatest(*Latest);
}

bool Names::end(NameUses *Uses) {
  Listening = false;
  bool Replayable = true;
  for (Meeting &M : Met) {
    const Entry &E = Entries[M.Id];
    Use Change{M.Id, static_cast<uint8_t>(M.Flags & Use::SetsMacro)};
    if (E.Identifier->getFETokenInfo())
      Change.Is = readBack(E);
    Change.Is.Macro = E.Installed;
    if (Change.Is.Ordinary != M.Is.Ordinary || M.Flags & Use::DeclaresClass)
      Change.Flags |= Use::SetsOrdinary;
    if (Change.Is.Tag != M.Is.Tag)
      Change.Flags |= Use::SetsTag;
    if (Change.Is.Protocol != M.Is.Protocol || M.Flags & Use::DeclaresProtocol)
      Change.Flags |= Use::SetsProtocol;
    // An @implementation without an @interface makes a class that has no anchor.
    if (isa_and_nonnull<ObjCInterfaceDecl>(Change.Is.Ordinary))
      Replayable &= Change.Is.Ordinary == E.ClassAnchor;
    if (isa_and_nonnull<ValueDecl>(Change.Is.Ordinary))
      noteReferences(M, Change.Is.Ordinary, Uses);
    M.Flags |= Change.Flags;
    // Declaring what a hidden module has makes that visible for good.
    Spoilt |= E.Hidden && M.Flags & ~Use::SetsMacro;
    if (M.Read && !(M.Flags & (Use::DeclaresClass | Use::DeclaresProtocol)))
      for (ModuleGate::Need Used : M.Needs)
        Modules.require(Used);
    if (Change.Flags != 0) {
      write(Change);
      if (Uses)
        Uses->Writes.push_back(Change);
    }
    if (!Uses || !M.Read)
      continue;
    if (M.ReadsMacro)
      M.Flags &= ~Use::SetsMacro;
    if (M.Flags == 0 && M.Is == Meaning())
      Uses->Blank.push_back(M.Id);
    else
      Uses->Reads.push_back(M);
  }
  if (Uses)
    llvm::copy_if(Completed, std::back_inserter(Uses->Completed), [&](const NamedDecl *D) {
      const Entry &E = Entries[idOf(*D->getIdentifier())];
      return E.Passage != Passage || !(Met[E.Place].Flags & Use::SetsTag);
    });
  return Replayable;
}

bool Names::allow(const NameUses &Uses) const {
  auto IsComplete = [](NamedDecl *D) {
    const auto *Tag = dyn_cast<TagDecl>(D);
    return Tag ? Tag->getFirstDecl()->getDefinition() == Tag
               : cast<ObjCInterfaceDecl>(D)->getTypeParamList() != nullptr;
  };
  return llvm::all_of(Uses.Reads, [&](const Use &Read) { return fits(Read, Now[Read.Id], PP); }) &&
         llvm::all_of(Uses.Blank,
                      [&](uint32_t Id) { return !Occupied[Id] || fits({}, Now[Id], PP); }) &&
         llvm::all_of(Uses.Completed, IsComplete);
}

void Names::write(const Use &Change) {
  Meaning &M = Now[Change.Id];
  auto Link = [&](NamedDecl *D) {
    if (D && !D->isFirstDecl() && !D->isFromASTFile()) {
      makeLatest(*D);
      Redeclared.push_back(D);
    }
  };
  if (Change.Flags & Use::SetsMacro)
    M.Macro = Change.Is.Macro;
  if (Change.Flags & Use::SetsOrdinary) {
    if (auto Others = Overloads.find(Change.Is.Ordinary); Others != Overloads.end())
      llvm::for_each(Others->second, Link);
    Link(M.Ordinary = Change.Is.Ordinary);
  }
  if (Change.Flags & Use::SetsTag)
    Link(M.Tag = Change.Is.Tag);
  if (Change.Flags & Use::SetsProtocol)
    M.Protocol = Change.Is.Protocol;
  Occupied[Change.Id] = true;
  Written.push_back(Change.Id);
}

void Names::replay(const NameUses &Uses) {
  for (const Use &Change : Uses.Writes)
    write(Change);
  for (Decl *D : Uses.Referenced)
    Referenced.emplace_back(D)->setReferenced();
}

void Names::reset() {
  for (Decl *D : Referenced)
    D->setReferenced(false);
  Referenced.clear();
  for (Decl *D : Redeclared)
    dropRedeclarations(*D);
  Redeclared.clear();
  for (uint32_t Id : Written) {
    const Entry &E = Entries[Id];
    if (E.ClassAnchor)
      undefine(*E.ClassAnchor);
    if (E.ProtocolAnchor && E.ProtocolAnchor->hasDefinition() &&
        !E.ProtocolAnchor->getDefinition()->isFromASTFile())
      define(*E.ProtocolAnchor, nullptr);
    Now[Id] = E.AtStart;
    Occupied[Id] = E.AtStart != Meaning();
  }
  Written.clear();
}

} // namespace catscan::replay
