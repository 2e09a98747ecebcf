// What a segment adds to Clang's syntax tree apart from names: the list of file-scope declarations,
// definitions of classes and protocols, categories, and the pool of all methods.
#pragma once

#include "Extract/Replay/Internals.h"
#include "Extract/Replay/ModuleGate.h"

#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Sema.h"

namespace catscan::replay {

struct DeclEffects {
  /// A message that the segment's code sends.
  struct MessageSend {
    /// The first declaration of the receiver's class. Null for `id`.
    clang::ObjCInterfaceDecl *Class = nullptr;
    clang::Selector Selector;
    bool Instance = false;
    const clang::ObjCInterfaceDecl *Definition = nullptr;
    const clang::ObjCMethodDecl *Method = nullptr;
  };

  /// An `@interface`, a protocol's definition, or an `@class` with type parameters.
  struct ContainerEffect {
    clang::ObjCContainerDecl *Decl = nullptr;
    /// Null for an `@class`.
    void *Definition = nullptr;
    clang::ObjCIvarDecl *LastIvar = nullptr;
  };

  /// The structs, classes and categories from other segments that it builds on.
  std::vector<const clang::Decl *> RequiredDecls;
  std::vector<MessageSend> Sends;
  /// Each `@selector`.
  std::vector<clang::Selector> NamedSelectors;
  /// The first declaration of each class whose ancestors decide a type, and its definition, if any.
  std::vector<std::pair<const clang::ObjCInterfaceDecl *, const clang::ObjCInterfaceDecl *>>
      ComparedClasses;
  /// Each class that it extends, with the last extension that the class had before.
  std::vector<std::pair<clang::ObjCInterfaceDecl *, const clang::ObjCCategoryDecl *>> Extended;
  std::vector<const clang::Module *> Modules;
  /// Its methods that return `id`, each with whether a category elsewhere made it `instancetype`.
  std::vector<std::pair<const clang::ObjCMethodDecl *, bool>> IdMethods;

  std::vector<clang::ImportDecl *> Imports;
  clang::Decl *First = nullptr;
  clang::Decl *Last = nullptr;
  std::vector<ContainerEffect> Containers;
  std::vector<clang::Selector> Selectors;
  /// Before and after, if it changes them.
  std::optional<std::pair<SpecialTypes, SpecialTypes>> Special;

  /// The last file that held it, and its place among that file's replays; 0 if it was parsed.
  uint32_t FileNumber = 0;
  uint32_t ReplayIndex = 0;
  /// Its place among all the segments that were kept.
  uint32_t Serial = 0;
};

class DeclTracker : public clang::ExternalSemaSource {
public:
  explicit DeclTracker(ModuleGate &Clang);

  /// Whether no pragma is in force.
  bool isNeutral() const;
  /// Whether segments can be recorded and replayed at this point of the file.
  bool isOrdinary() const;

  /// Between these two, Clang parses a segment. `end` is false if it cannot be replayed, and fills
  /// `Effects` unless that is null.
  void begin();
  bool end(DeclEffects *Effects);
  /// Offers the methods of a segment that has just ended to later files. `Effects` must stay in
  /// place.
  void keep(DeclEffects &Effects);

  bool canReplay(const DeclEffects &Effects);
  void replay(DeclEffects &Effects);

  /// Returns to the start of a file.
  void reset();

  /// Something was declared that `reset` cannot undo, or that only the end of a file can judge.
  bool isPoisoned() const { return Poisoned; }

private:
  struct PooledMethod {
    const DeclEffects *Owner = nullptr;
    clang::ObjCMethodDecl *Method = nullptr;
    uint32_t Serial = 0;
  };
  struct PooledMethods {
    /// Sorted by serial.
    std::vector<PooledMethod> Methods;
    /// Those of this replay and earlier ones are in Clang's pool.
    uint32_t ReplayIndex = 0;
  };

  void ReadMethodPool(clang::Selector Selector) override;
  void noteChanges(clang::Decl &D);
  void noteCategory(clang::ObjCInterfaceDecl *Class);
  bool record(clang::Decl &D, DeclEffects &Effects);
  bool isTypedByCategory(const clang::ObjCMethodDecl &Method) const;
  DeclEffects::MessageSend resolve(DeclEffects::MessageSend Message);

  ModuleGate &Modules;
  clang::Sema &Sema;
  clang::ASTContext &Context;
  clang::Decl *const LastAtStart;
  const SpecialTypes SpecialAtStart;
  llvm::DenseMap<clang::Selector, PooledMethods> Pool;
  /// The methods of categories that have ever returned `instancetype`. Overriding ones inherit
  /// that.
  llvm::DenseMap<clang::Selector, std::vector<const clang::ObjCMethodDecl *>> InstancetypeMethods;
  /// The selectors of the direct methods that were ever declared. Clang checks each method of such
  /// a selector against the others, so no segment that has one is replayed.
  llvm::DenseSet<clang::Selector> DirectSelectors;
  /// Implementations and extensions, which change their class's own declarations.
  std::vector<clang::ObjCContainerDecl *> ClassMutations;
  /// Classes from modules that have been given categories.
  std::vector<clang::ObjCInterfaceDecl *> ExtendedModuleClasses;
  /// The types that cache a superclass, except those that `undefine` sees to.
  std::vector<const clang::ObjCObjectType *> ClassTypes;
  size_t TypesSeen = 0;
  uint32_t FileNumber = 1;
  uint32_t ReplayIndex = 0;
  uint32_t FirstReplayIndex = 1;
  uint32_t Serial = 0;
  /// The serials of this file's replays, from `FirstReplayIndex` on.
  std::vector<uint32_t> Replays;

  clang::Decl *LastBefore = nullptr;
  SpecialTypes SpecialBefore;
  bool Poisoned = false;
};

} // namespace catscan::replay
