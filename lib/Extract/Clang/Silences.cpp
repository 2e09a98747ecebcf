#include "Extract/Clang/Silences.h"

#include "clang/AST/DeclObjC.h"
#include "clang/Lex/Preprocessor.h"

namespace catscan {

class Silences::Watcher : public clang::PPCallbacks {
public:
  Watcher(const clang::Preprocessor &PP, std::shared_ptr<std::vector<Change>> Changes)
      : PP(PP), Changes(std::move(Changes)) {}

  void PragmaDiagnosticPush(clang::SourceLocation /*Where*/, StringRef /*Namespace*/) override {
    Saved.push_back(ignoring());
  }

  /// A push that was not seen may lie in a precompiled header, before any pragma that counts.
  void PragmaDiagnosticPop(clang::SourceLocation Where, StringRef /*Namespace*/) override {
    set(Where, Saved.empty() ? Files() : Saved.pop_back_val());
  }

  void PragmaDiagnostic(clang::SourceLocation Where, StringRef /*Namespace*/,
                        clang::diag::Severity Severity, StringRef Flag) override {
    if (Flag != "-Wobjc-protocol-method-implementation")
      return;
    if (Severity != clang::diag::Severity::Ignored)
      return set(Where, {});
    Files Now = ignoring();
    clang::FileID Here = PP.getSourceManager().getDecomposedExpansionLoc(Where).first;
    if (!llvm::is_contained(Now, Here))
      Now.push_back(Here);
    set(Where, Now);
  }

private:
  Files ignoring() const { return Changes->empty() ? Files() : Changes->back().Ignoring; }

  void set(clang::SourceLocation Where, const Files &Ignoring) {
    if (Ignoring != ignoring())
      Changes->push_back({Where, Ignoring});
  }

  const clang::Preprocessor &PP;
  std::shared_ptr<std::vector<Change>> Changes;
  llvm::SmallVector<Files> Saved;
};

Silences::Silences(clang::Preprocessor &PP)
    : Sources(PP.getSourceManager()), Macros(watchMacros(PP)) {
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Changes));
}

bool Silences::allowsOverride(clang::SourceLocation Where) const {
  auto After = llvm::partition_point(
      *Changes, [&](const Change &C) { return Sources.isBeforeInTranslationUnit(C.Where, Where); });
  return After != Changes->begin() &&
         llvm::is_contained(std::prev(After)->Ignoring,
                            Sources.getDecomposedExpansionLoc(Where).first);
}

namespace {

class CommentReader {
public:
  explicit CommentReader(Scope &File) : File(File), Sources(File.context().getSourceManager()) {}

  /// Keeps the comments of the file that a declaration is in, and those of the macros that wrote
  /// it.
  void read(clang::SourceLocation Where) {
    if (Where.isInvalid())
      return;
    Location Place = File.locate(Where);
    if (Kept.insert(Place.File).second)
      llvm::append_range(Found, commentsAround(Sources.getExpansionLoc(Where)));
    for (; Where.isMacroID(); Where = Sources.getImmediateExpansionRange(Where).getBegin()) {
      clang::SourceLocation Spelt = Sources.getSpellingLoc(Where);
      for (const Suppression &Comment : commentsAround(Spelt))
        if (Comment.covers(File.locate(Spelt)))
          Found.push_back({Comment.Where, Place, Place, Comment.Checks});
    }
  }

  void read(Path Header) {
    if (Header.empty() || !Kept.insert(Header).second)
      return;
    if (clang::OptionalFileEntryRef Ref = Sources.getFileManager().getOptionalFileRef(Header.str()))
      if (std::optional<llvm::MemoryBufferRef> Text = Sources.getMemoryBufferForFileOrNone(*Ref))
        llvm::append_range(Found, findSuppressions(Header, Text->getBuffer()));
  }

  std::vector<Suppression> finish() {
    llvm::sort(Found);
    Found.erase(llvm::unique(Found), Found.end());
    return std::move(Found);
  }

private:
  ArrayRef<Suppression> commentsAround(clang::SourceLocation Spelt) {
    Path Holder = File.locate(Spelt).File;
    auto [Entry, New] = ByFile.try_emplace(Holder);
    if (New && !Holder.empty())
      Entry->second = findSuppressions(Holder, Sources.getBufferData(Sources.getFileID(Spelt)));
    return Entry->second;
  }

  Scope &File;
  clang::SourceManager &Sources;
  llvm::DenseMap<Name, std::vector<Suppression>> ByFile;
  llvm::DenseSet<Name> Kept;
  std::vector<Suppression> Found;
};

} // namespace

std::vector<Suppression> readSuppressions(const Unit &Facts, ArrayRef<const clang::Decl *> Decls,
                                          Scope &File) {
  const clang::SourceManager &Sources = File.context().getSourceManager();
  CommentReader Comments(File);
  Comments.read(Sources.getLocForStartOfFile(Sources.getMainFileID()));
  for (const clang::Decl *D : Decls)
    if (const auto *Impl = llvm::dyn_cast<clang::ObjCImplDecl>(D)) {
      Comments.read(Impl->getLocation());
      for (const clang::ObjCMethodDecl *Decl : Impl->methods())
        if (!Decl->isSynthesizedAccessorStub())
          Comments.read(Decl->getSelectorStartLoc());
    }
  for (const Implementation &Impl : Facts.Implementations) {
    for (const Property &P : Impl.Properties)
      Comments.read(P.Where.File);
    for (const Method &M : Impl.Methods)
      for (const Declaration &D : M.Declared)
        if (!D.System)
          Comments.read(D.Where.File);
  }
  return Comments.finish();
}

} // namespace catscan
