// What each identifier means in the file being parsed: its macro and its file-scope declarations.
#pragma once

#include "Extract/Replay/Modules.h"

#include "clang/AST/DeclObjC.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace catscan::replay {

struct Meaning {
  clang::MacroInfo *Macro = nullptr;
  /// For a class, its anchor: a forward declaration that all files share, so that `@class` gives
  /// the same type whichever header says it first.
  clang::NamedDecl *Ordinary = nullptr;
  clang::TagDecl *Tag = nullptr;
  /// The definition, or else the anchor.
  clang::ObjCProtocolDecl *Protocol = nullptr;

  bool operator==(const Meaning &) const = default;
};

/// A passage's dealings with one identifier.
struct Use {
  enum : uint8_t {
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
  Meaning Is;
};

struct NameUses {
  /// Identifiers that meant nothing, which is most of them.
  std::vector<uint32_t> Blank;
  /// The others, with what they meant when the passage began.
  std::vector<Use> Reads;
  std::vector<Use> Writes;
  /// The functions and variables that it refers to.
  std::vector<clang::Decl *> Referenced;
  /// Structs that were complete, and classes that had type parameters.
  std::vector<clang::NamedDecl *> Completed;
};

/// Every identifier stays marked as out of date, so Clang calls here before each use of one, as it
/// would for a precompiled header. That call shows what a passage depends on, and is the moment to
/// tell Clang the identifier's meaning. A replay therefore only writes to a table.
class Names : clang::IdentifierInfoLookup {
public:
  /// What identifiers mean now is what they mean at the start of each file.
  explicit Names(ModuleGate &Clang);

  /// Between these two, Clang parses a passage. `end` is false if it cannot be replayed, and fills
  /// `Uses` unless that is null.
  void begin(bool Record);
  bool end(NameUses *Uses);

  /// A `#define`, or with null an `#undef`, has been read.
  void setMacro(const clang::IdentifierInfo &Identifier, clang::MacroInfo *Macro);
  /// The identifier stands after `struct`, after `@class` or `@interface`, or after `@protocol`.
  void namesTag(const clang::IdentifierInfo &Identifier);
  void declaresClass(const clang::IdentifierInfo &Identifier);
  void declaresProtocol(const clang::IdentifierInfo &Identifier);

  /// Whether a passage would be read now as it was then.
  bool allow(const NameUses &Uses) const;
  void replay(const NameUses &Uses);

  /// Returns to the start of a file.
  void reset();

  /// Something was declared that `reset` cannot undo.
  bool isSpoilt() const { return Spoilt; }

private:
  struct Entry {
    clang::IdentifierInfo *Identifier = nullptr;
    Meaning AtStart;
    /// The macro that the preprocessor has for it.
    clang::MacroInfo *Installed = nullptr;
    clang::ObjCInterfaceDecl *ClassAnchor = nullptr;
    clang::ObjCProtocolDecl *ProtocolAnchor = nullptr;
    /// The last passage that met it, and its place in `Met` there.
    uint32_t Passage = 0;
    uint32_t Place = 0;
    /// One of Clang's `__builtin_` functions, which are the same for all files.
    bool Builtin = false;
    /// The visible modules that give it a meaning, and whether a hidden one does.
    llvm::TinyPtrVector<const clang::Module *> Owners;
    bool Hidden = false;
  };

  struct Meeting : Use {
    /// False while it has stood only in macro definitions, where its meaning does not matter.
    bool Read = false;
    bool ReadsMacro = false;
    /// Clang's mark is taken off during the passage, to see whether it comes back.
    bool WasReferenced = false;
    llvm::SmallVector<ModuleGate::Need, 1> Needs;
  };

  /// Passes on what only the reader of modules can answer.
  struct Source : clang::ExternalPreprocessorSource {
    void updateOutOfDateIdentifier(const clang::IdentifierInfo &Identifier) override {
      Owner.asked(Identifier, ForGuard);
    }
    void ReadDefinedMacros() override {}
    clang::IdentifierInfo *GetIdentifier(uint64_t Id) override {
      return Owner.Reader->GetIdentifier(Id);
    }
    clang::Module *getModule(unsigned Id) override { return Owner.Reader->getModule(Id); }

    Source(Names &Owner, bool ForGuard) : Owner(Owner), ForGuard(ForGuard) {}
    Names &Owner;
    /// The test of a header's include guard is no part of any passage.
    bool ForGuard;
  };

  clang::IdentifierInfo *get(StringRef Text) override;
  void asked(const clang::IdentifierInfo &Identifier, bool ForGuard);
  void load(const clang::IdentifierInfo &Identifier);
  void findOwners(Entry &E);
  uint32_t idOf(const clang::IdentifierInfo &Identifier);
  Meeting &meet(const clang::IdentifierInfo &Identifier);
  void installMacro(uint32_t Id);
  void installDecls(uint32_t Id);
  void show(clang::NamedDecl &D);
  Meaning readBack(const Entry &E);
  void noteCompleted(const Meaning &M);
  void noteReferences(Meeting &M, clang::NamedDecl *Latest, NameUses *Uses);
  void write(const Use &Change);

  clang::Sema &Sema;
  clang::Preprocessor &PP;
  ModuleGate &Modules;
  clang::ExternalPreprocessorSource *Reader;
  Source ForText{*this, false};
  Source ForGuards{*this, true};
  llvm::DenseMap<const clang::IdentifierInfo *, uint32_t> Ids;
  std::vector<Entry> Entries;
  std::vector<Meaning> Now;
  /// Whether `Now` may hold anything, in a table small enough for the processor's cache.
  std::vector<uint8_t> Occupied;
  std::vector<uint32_t> Written;
  /// Declarations that were added to the redeclarations of an earlier one.
  std::vector<clang::Decl *> Redeclared;
  std::vector<clang::Decl *> Referenced;
  /// The further declarations of an identifier that has several, as overloads do.
  llvm::DenseMap<clang::NamedDecl *, llvm::SmallVector<clang::NamedDecl *, 1>> Overloads;

  uint32_t Passage = 1;
  std::vector<Meeting> Met;
  /// Places in `Met` that were first read since the last `#define` or `#undef` began.
  std::vector<uint32_t> ReadSinceDefine;
  std::vector<clang::NamedDecl *> Completed;
  bool Recording = false;
  /// Calls from Clang that this class itself caused are ignored.
  bool Listening = false;
  bool Spoilt = false;
};

} // namespace catscan::replay
