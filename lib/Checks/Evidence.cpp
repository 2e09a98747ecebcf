#include "Checks/Evidence.h"

#include "Model/Package.h"
#include "Support/Text.h"

namespace catscan {

std::vector<Note> callsLeadingTo(const Frame &Last) {
  std::vector<Note> Notes;
  for (const Frame *F = &Last; F->Caller; F = F->Caller)
    Notes.push_back({F->Caller->Runs.placeOf(*F->Via),
                     text("{0} calls {1}", F->Caller->Runs.spell(), F->Runs.spell())});
  std::ranges::reverse(Notes);
  constexpr size_t MaxAtEachEnd = 16;
  if (Notes.size() > (2 * MaxAtEachEnd) + 1) {
    Notes[MaxAtEachEnd].Message = text("{0} more calls follow", Notes.size() - (2 * MaxAtEachEnd));
    Notes.erase(Notes.begin() + MaxAtEachEnd + 1, Notes.end() - MaxAtEachEnd);
  }
  return Notes;
}

Location startOf(const Frame &Last, const Action &A) {
  const Frame *F = &Last;
  const Action *Start = &A;
  for (; F->Caller; F = F->Caller)
    Start = F->Via;
  return F->Runs.placeOf(*Start);
}

std::string spellSend(const Action &Send) {
  StringRef Self = Send.Receiver == ReceiverKind::Super ? "super" : "self";
  return text("[{0} {1}]", Send.Class.empty() ? Self : Send.Class.str(), Send.Operand);
}

std::string spellVariable(const Action &Access) {
  StringRef Variable = Access.Operand.str();
  return text("'{0}'", Access.Scope == NameScope::Function ? Variable.rsplit(':').first : Variable);
}

std::vector<Fix> fixesFor(const Routine &In, const Location &Where) {
  std::vector<Fix> Fixes;
  if (In.Code->Complete && !packageByLayout(Where.File).IsDependency)
    for (const Edit &E : In.From->Facts->Code.Edits)
      if (E.For == Where)
        Fixes.push_back({Where.File, E.Offset, E.Length, E.Text.string(), E.FileHash});
  return Fixes;
}

bool isCalledByRuntime(const Method &M) {
  StringRef Selector = M.Selector.str();
  return Selector.starts_with(".") ||
         (M.Side == MethodSide::Class && (Selector == "load" || Selector == "initialize"));
}

std::vector<const LinkedImpl *> ownCategories(const Graph &G) {
  std::vector<const LinkedImpl *> Impls;
  for (const ClassNode *Class : G.classes())
    llvm::copy_if(Class->Categories, std::back_inserter(Impls),
                  [&](const LinkedImpl *P) { return !P->Image->System && &G.original(*P) == P; });
  return Impls;
}

} // namespace catscan
