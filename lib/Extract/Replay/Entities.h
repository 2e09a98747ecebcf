// What a passage adds to Clang's syntax tree apart from names: the list of file-scope declarations,
// definitions of classes and protocols, categories, and the pool of all methods.
#pragma once

#include "Extract/Replay/Internals.h"
#include "Extract/Replay/Modules.h"

#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Sema.h"

namespace catscan::replay {

struct EntityUses {
  /// A message that the passage's code sends.
  struct Send {
    /// The first declaration of the receiver's class. Null for `id`.
    clang::ObjCInterfaceDecl *Class = nullptr;
    clang::Selector Selector;
    bool Instance = false;
    const clang::ObjCInterfaceDecl *Definition = nullptr;
    const clang::ObjCMethodDecl *Method = nullptr;
  };

  /// An `@interface`, a protocol's definition, or an `@class` with type parameters.
  struct Container {
    clang::ObjCContainerDecl *Decl = nullptr;
    /// Null for an `@class`.
    void *Definition = nullptr;
    clang::ObjCIvarDecl *LastIvar = nullptr;
  };

  /// The structs, classes and categories from other passages that it builds on.
  std::vector<const clang::Decl *> Needed;
  std::vector<Send> Sends;
  /// Each class that it extends, with the last extension that the class had before.
  std::vector<std::pair<clang::ObjCInterfaceDecl *, const clang::ObjCCategoryDecl *>> Extended;
  std::vector<const clang::Module *> Modules;
  /// Its methods that return `id`, each with whether a category elsewhere made it `instancetype`.
  std::vector<std::pair<const clang::ObjCMethodDecl *, bool>> Untyped;

  std::vector<clang::ImportDecl *> Imports;
  clang::Decl *First = nullptr;
  clang::Decl *Last = nullptr;
  std::vector<Container> Containers;
  std::vector<clang::Selector> Selectors;
  /// Before and after, if it changes them.
  std::optional<std::pair<SpecialTypes, SpecialTypes>> Special;

  /// The last file that held it, and its place among that file's replays; 0 if it was parsed.
  uint32_t File = 0;
  uint32_t Turn = 0;
  /// Its place among all the passages that were kept.
  uint32_t Serial = 0;
};

class Entities : public clang::ExternalSemaSource {
public:
  explicit Entities(ModuleGate &Clang);

  /// Whether no pragma is in force.
  bool isNeutral() const;
  /// Whether passages can be recorded and replayed at this point of the file.
  bool isOrdinary() const;

  /// Between these two, Clang parses a passage. `end` is false if it cannot be replayed, and fills
  /// `Uses` unless that is null.
  void begin();
  bool end(EntityUses *Uses);
  /// Offers the methods of a passage that has just ended to later files. `Uses` must stay in place.
  void keep(EntityUses &Uses);

  bool allow(const EntityUses &Uses);
  void replay(EntityUses &Uses);

  /// Returns to the start of a file.
  void reset();

  /// Something was declared that `reset` cannot undo, or that only the end of a file can judge.
  bool isSpoilt() const { return Spoilt; }

private:
  struct Offer {
    const EntityUses *Owner = nullptr;
    clang::ObjCMethodDecl *Method = nullptr;
    uint32_t Serial = 0;
  };
  struct Offers {
    /// Sorted by serial.
    std::vector<Offer> Methods;
    /// Those of this turn and earlier are in Clang's pool.
    uint32_t Turn = 0;
  };

  void ReadMethodPool(clang::Selector Selector) override;
  void noteChanges(clang::Decl &D);
  void noteCategory(clang::ObjCInterfaceDecl *Class);
  bool record(clang::Decl &D, EntityUses &Uses);
  bool isTypedByCategory(const clang::ObjCMethodDecl &Method) const;
  EntityUses::Send resolve(EntityUses::Send Message);

  ModuleGate &Modules;
  clang::Sema &Sema;
  clang::ASTContext &Context;
  clang::Decl *const LastAtStart;
  const SpecialTypes SpecialAtStart;
  llvm::DenseMap<clang::Selector, Offers> Pool;
  /// The methods of categories that have ever returned `instancetype`. Overriding ones inherit
  /// that.
  llvm::DenseMap<clang::Selector, std::vector<const clang::ObjCMethodDecl *>> Typed;
  /// Implementations and extensions, which change their class's own declarations.
  std::vector<clang::ObjCContainerDecl *> Intruders;
  /// Classes from modules that have been given categories.
  std::vector<clang::ObjCInterfaceDecl *> Hosts;
  uint32_t File = 1;
  uint32_t Turn = 0;
  uint32_t FirstTurn = 1;
  uint32_t Serial = 0;
  /// The serials of this file's replays, from `FirstTurn` on.
  std::vector<uint32_t> Replays;

  clang::Decl *LastBefore = nullptr;
  SpecialTypes SpecialBefore;
  bool Spoilt = false;
};

} // namespace catscan::replay
