// What each identifier means in the file being parsed: its macro and its file-scope declarations.
#pragma once

#include "Extract/Replay/ModuleGate.h"

#include "clang/AST/DeclObjC.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace catscan::replay {

struct Binding {
  clang::MacroInfo *Macro = nullptr;
  /// For a class, its anchor: a forward declaration that all files share, so that `@class` gives
  /// the same type whichever header says it first.
  clang::NamedDecl *Ordinary = nullptr;
  clang::TagDecl *Tag = nullptr;
  /// The definition, or else the anchor.
  clang::ObjCProtocolDecl *Protocol = nullptr;

  bool operator==(const Binding &) const = default;
};

/// How a segment read or wrote one identifier's binding.
struct BindingAccess {
  enum Flag : uint8_t {
    SetsMacro = 1,
    SetsOrdinary = 2,
    SetsTag = 4,
    SetsProtocol = 8,
    /// It refers to the function, variable or enumerator, and no like one will do.
    NeedsValue = 16,
    NamesTag = 32,
    DeclaresClass = 64,
    DeclaresProtocol = 128
  };

  uint32_t Id = 0;
  uint8_t Flags = 0;
  Binding Value;
};

struct IdentifierEffects {
  /// Identifiers that were unbound, which is most of them.
  std::vector<uint32_t> Unbound;
  /// The others, with what they meant when the segment began.
  std::vector<BindingAccess> Reads;
  std::vector<BindingAccess> Writes;
  /// The functions and variables that it refers to.
  std::vector<clang::Decl *> Referenced;
  /// Structs that were complete, and classes that had type parameters.
  std::vector<clang::NamedDecl *> RequiredComplete;
};

/// Every identifier stays marked as out of date, so Clang calls here before each use of one, as it
/// would for a precompiled header. That call shows what a segment depends on, and is the moment to
/// tell Clang the identifier's binding. A replay therefore only writes to a table.
class BindingTable : clang::IdentifierInfoLookup {
public:
  /// What identifiers mean now is what they mean at the start of each file.
  explicit BindingTable(ModuleGate &Clang);

  /// Between these two, Clang parses a segment. `end` is false if it cannot be replayed, and fills
  /// `Effects` unless that is null.
  void begin(bool Record);
  bool end(IdentifierEffects *Effects);

  /// A `#define`, or with null an `#undef`, has been read.
  void setMacro(const clang::IdentifierInfo &Identifier, clang::MacroInfo *Macro);
  /// The identifier stands after `struct`, after `@class` or `@interface`, or after `@protocol`.
  void namesTag(const clang::IdentifierInfo &Identifier);
  void declaresClass(const clang::IdentifierInfo &Identifier);
  void declaresProtocol(const clang::IdentifierInfo &Identifier);

  /// Whether a segment would be read now as it was then.
  bool canReplay(const IdentifierEffects &Effects) const;
  void replay(const IdentifierEffects &Effects);

  /// Returns to the start of a file.
  void reset();

  /// Something was declared that `reset` cannot undo.
  bool isPoisoned() const { return Poisoned; }

private:
  struct IdentifierState {
    clang::IdentifierInfo *Identifier = nullptr;
    Binding AtStart;
    /// The macro that the preprocessor has for it.
    clang::MacroInfo *Installed = nullptr;
    clang::ObjCInterfaceDecl *ClassAnchor = nullptr;
    clang::ObjCProtocolDecl *ProtocolAnchor = nullptr;
    /// The last segment that used it, and its index in `SegmentUses` there.
    uint32_t SegmentNumber = 0;
    uint32_t UseIndex = 0;
    /// One of Clang's `__builtin_` functions, which are the same for all files.
    bool Builtin = false;
    /// The visible modules that give it a binding, and whether a hidden one does.
    llvm::TinyPtrVector<const clang::Module *> Owners;
    bool Hidden = false;
  };

  struct IdentifierUse : BindingAccess {
    /// False while it has stood only in macro definitions, where its binding does not matter.
    bool Read = false;
    bool ReadsMacro = false;
    /// Clang's mark is taken off during the segment, to see whether it comes back.
    bool WasReferenced = false;
    llvm::SmallVector<ModuleGate::Requirement, 1> Requirements;
  };

  /// Passes on what only the reader of modules can answer.
  struct LookupHook : clang::ExternalPreprocessorSource {
    void updateOutOfDateIdentifier(const clang::IdentifierInfo &Identifier) override {
      Owner.onLookup(Identifier, ForGuard);
    }
    void ReadDefinedMacros() override {}
    clang::IdentifierInfo *GetIdentifier(uint64_t Id) override {
      return Owner.Reader->GetIdentifier(Id);
    }
    clang::Module *getModule(unsigned Id) override { return Owner.Reader->getModule(Id); }

    LookupHook(BindingTable &Owner, bool ForGuard) : Owner(Owner), ForGuard(ForGuard) {}
    BindingTable &Owner;
    /// The test of a header's include guard is no part of any segment.
    bool ForGuard;
  };

  clang::IdentifierInfo *get(StringRef Text) override;
  void onLookup(const clang::IdentifierInfo &Identifier, bool ForGuard);
  void load(const clang::IdentifierInfo &Identifier);
  void findOwners(IdentifierState &E);
  uint32_t idOf(const clang::IdentifierInfo &Identifier);
  IdentifierUse &noteUse(const clang::IdentifierInfo &Identifier);
  void installMacro(uint32_t Id);
  void installDecls(uint32_t Id);
  void addToScope(clang::NamedDecl &D);
  Binding readBinding(const IdentifierState &E);
  void noteRequiredComplete(const Binding &Bound);
  void noteReferences(IdentifierUse &Use, clang::NamedDecl *Latest, IdentifierEffects *Effects);
  void write(const BindingAccess &Change);

  clang::Sema &Sema;
  clang::Preprocessor &PP;
  ModuleGate &Modules;
  clang::ExternalPreprocessorSource *Reader;
  LookupHook ForText{*this, false};
  LookupHook ForGuards{*this, true};
  llvm::DenseMap<const clang::IdentifierInfo *, uint32_t> Ids;
  std::vector<IdentifierState> States;
  std::vector<Binding> Current;
  /// Whether `Current` may hold anything, in a table small enough for the processor's cache.
  std::vector<uint8_t> Occupied;
  std::vector<uint32_t> Written;
  /// Declarations that were added to the redeclarations of an earlier one.
  std::vector<clang::Decl *> Redeclared;
  /// Those of them that define a struct, union or enum.
  std::vector<clang::TagDecl *> LateDefinitions;
  std::vector<clang::Decl *> Referenced;
  /// The further declarations of an identifier that has several, as overloads do.
  llvm::DenseMap<clang::NamedDecl *, llvm::SmallVector<clang::NamedDecl *, 1>> Overloads;

  uint32_t SegmentNumber = 1;
  std::vector<IdentifierUse> SegmentUses;
  /// Places in `SegmentUses` that were first read since the last `#define` or `#undef` began.
  std::vector<uint32_t> ReadSinceDefine;
  std::vector<clang::NamedDecl *> RequiredComplete;
  bool Recording = false;
  /// Calls from Clang that this class itself caused are ignored.
  bool Tracking = false;
  bool Poisoned = false;
};

} // namespace catscan::replay
