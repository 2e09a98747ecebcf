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

} // namespace

void forEachExport(const LinkedImage &Image, llvm::function_ref<void(Name)> Visit) {
  std::optional<SymbolList> Only;
  if (Image.Step && Image.Step->Exported)
    Only.emplace(*Image.Step->Exported);
  SymbolList Except(Image.Step ? ArrayRef(Image.Step->Unexported) : ArrayRef<Name>());
  for (const Member &M : Image.Members)
    for (Name Symbol : M.Facts && !M.Hidden ? ArrayRef(M.Facts->Defines) : ArrayRef<Name>())
      if ((M.EscapesExportLists || ((!Only || Only->has(Symbol)) && !Except.has(Symbol))) &&
          !llvm::binary_search(M.Facts->Hidden, Symbol))
        Visit(Symbol);
}

} // namespace catscan
