#include "Checks/Evidence.h"

#include "Model/Package.h"

namespace catscan {

std::vector<Note> callsLeadingTo(const Frame &Last) {
  std::vector<Note> Notes;
  for (const Frame *F = &Last; F->Caller; F = F->Caller)
    Notes.push_back(
        {F->Caller->Runs.placeOf(*F->Via), {diag::Calls, F->Caller->Runs.code(), F->Runs.code()}});
  std::ranges::reverse(Notes);
  constexpr size_t MaxAtEachEnd = 16;
  if (Notes.size() > (2 * MaxAtEachEnd) + 1) {
    Notes[MaxAtEachEnd].Says = {diag::MoreCalls, Notes.size() - (2 * MaxAtEachEnd)};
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

Clause describeSend(const Action &Send) {
  if (!Send.Class.empty())
    return {diag::Send, Send.Class, Send.Operand};
  return {Send.Receiver == ReceiverKind::Super ? diag::SendToSuper : diag::SendToSelf,
          Send.Operand};
}

Clause describeVariable(const Action &Access) {
  StringRef Variable = Access.Operand.str();
  return {diag::Variable,
          Name(Access.Scope == NameScope::Function ? Variable.rsplit(':').first : Variable)};
}

std::vector<Edit> fixesFor(const Routine &In, const Location &Where) {
  std::vector<Edit> Fixes;
  if (In.Code->Complete && !In.Code->Configurable && !In.From->packageOf(Where.File).IsDependency)
    for (const Edit &E : In.From->Facts->Code.Edits)
      if (E.For == Where)
        Fixes.push_back(E);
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
