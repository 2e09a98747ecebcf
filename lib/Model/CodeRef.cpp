#include "Model/CodeRef.h"

namespace catscan {

CodeRef CodeRef::of(const Implementation &Impl) {
  return {.Class = Impl.Class,
          .Category = Impl.IsCategory ? std::optional(Impl.Category) : std::nullopt};
}

CodeRef CodeRef::of(const Implementation &Impl, const Method &M) {
  return {CodeKind::Method, Impl.Class, M.MergedFrom.empty() ? of(Impl).Category : M.MergedFrom,
          M.Side, M.Selector};
}

CodeRef CodeRef::of(const Function &F) {
  return F.Direct ? ofMethod(F.Direct->Side, F.Direct->Class, F.Direct->Selector)
                  : CodeRef{.Kind = CodeKind::Function, .Identifier = F.Identifier};
}

std::string spell(const CodeRef &Code) {
  switch (Code.Kind) {
  case CodeKind::Container:
    return Code.Category ? (Code.Class.str() + "(" + Code.Category->str() + ")").str()
                         : Code.Class.string();
  case CodeKind::Method:
    return (llvm::Twine(sign(Code.Side)) + "[" + spell(Code.owner()) + " " + Code.Identifier.str() +
            "]")
        .str();
  default:
    return Code.Identifier.string() + (Code.Kind == CodeKind::Function ? "()" : "");
  }
}

} // namespace catscan
