#include "Link/Exports.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/GlobPattern.h"

namespace catscan {

namespace {

/// The entries of a linker's list of symbols, which may have wildcards.
class SymbolList {
public:
  explicit SymbolList(ArrayRef<Name> Entries) {
    for (Name Entry : Entries)
      if (Entry.str().find_first_of("*?[") == StringRef::npos)
        Plain.insert(Entry);
      else if (auto Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Entry.str())))
        Globs.push_back(std::move(*Glob));
  }

  bool has(Name Symbol) const {
    return Plain.contains(Symbol) ||
           llvm::any_of(Globs, [&](const llvm::GlobPattern &G) { return G.match(Symbol.str()); });
  }

private:
  llvm::DenseSet<Name> Plain;
  std::vector<llvm::GlobPattern> Globs;
};

/// lld hides such a member's symbols only by letting link-time optimisation make them local, which
/// it cannot do to those that a native object uses.
bool isHiddenBitcode(const Member &M) { return M.Hidden && M.Facts && M.Facts->Bitcode; }

} // namespace

void forEachExport(const LinkedImage &Image, llvm::function_ref<void(Name)> Visit) {
  std::optional<SymbolList> Only;
  if (Image.Step && Image.Step->Exported)
    Only.emplace(*Image.Step->Exported);
  SymbolList Except(Image.Step ? ArrayRef(Image.Step->Unexported) : ArrayRef<Name>());
  llvm::DenseSet<Name> UsedNatively;
  if (llvm::any_of(Image.Members, isHiddenBitcode))
    for (const Member &M : Image.Members)
      if (M.Facts && !M.Facts->Bitcode)
        UsedNatively.insert_range(M.Facts->References);
  for (const Member &M : Image.Members)
    for (Name Symbol : M.Facts ? ArrayRef(M.Facts->Defines) : ArrayRef<Name>())
      if ((!M.Hidden || (isHiddenBitcode(M) && UsedNatively.contains(Symbol))) &&
          (M.EscapesExportLists || ((!Only || Only->has(Symbol)) && !Except.has(Symbol))) &&
          !llvm::binary_search(M.Facts->Hidden, Symbol))
        Visit(Symbol);
}

} // namespace catscan
