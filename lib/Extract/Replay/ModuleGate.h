// Clang cannot hide a module again. So a session imports a fixed set of modules at its start, and
// serves only the files that import the same set before anything in them could tell the difference.
#pragma once

#include "Extract/Clang/RecordingFileSystem.h"

#include "clang/Frontend/CompilerInstance.h"

namespace catscan::replay {

/// A Clang that can be kept from loading further modules.
class ModuleGate : public clang::CompilerInstance {
public:
  ModuleGate(const clang::CompilerInvocation &Invocation, ObservedFileSystem &Disk);

  /// Call before there is a `Sema`, if modules are on.
  void createReader();
  /// The modules imported so far are the session's.
  void seal();

  /// Null if modules are off.
  clang::ASTReader *reader() const { return Reader; }
  /// Whether Clang is in the midst of reading from a module.
  bool isReading() const;

  void startFile();
  void beginSegment();
  /// Notes an import by the file.
  void import(clang::Module &Imported);

  /// What the text at this point relies on, if it uses something that `Owner` declares.
  struct Requirement {
    const clang::Module *Owner = nullptr;
    bool Satisfied = true;
  };
  Requirement requirementFor(const clang::Module *Owner) const;
  void require(Requirement Used);
  /// The text at this point could use any category or method.
  void requireAll();
  /// The modules that the segment required and did not itself import.
  ArrayRef<const clang::Module *> required() const { return Required.getArrayRef(); }
  bool hasImported(const clang::Module *Owner) const { return InFile.isVisible(Owner); }
  bool isInSession(const clang::Module *Owner) const;

  /// Whether including a header leads Clang to its module's map, without help from earlier files.
  bool findsMapOf(const clang::Module &Owner, clang::FileEntryRef Header, StringRef SearchPath,
                  bool InFrameworkFolder);

  /// Set when the file is found to need another session: the modules that it has imported so far.
  std::optional<std::vector<Name>> Wanted;
  /// With `Wanted`: it may well import more.
  bool WantsMore = false;
  /// Called when an import is refused.
  std::function<void()> OnRefusal;

private:
  clang::ModuleLoadResult loadModule(clang::SourceLocation Where, clang::ModuleIdPath Parts,
                                     clang::Module::NameVisibilityKind Visibility,
                                     bool IsInclusion) override;
  void requestOtherSession(Name Further);

  clang::ASTReader *Reader = nullptr;
  bool Sealed = false;
  /// Modules whose maps the command line names.
  llvm::DenseSet<const clang::Module *> Explicit;
  std::vector<const clang::Module *> Roots;
  std::vector<Name> FileRoots;
  clang::VisibleModuleSet InFile;
  clang::VisibleModuleSet InSegment;
  llvm::SetVector<const clang::Module *> Required;
  bool RequiredAll = false;
};

} // namespace catscan::replay
