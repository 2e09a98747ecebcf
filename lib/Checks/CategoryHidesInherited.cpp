#include "Checks/Evidence.h"
#include "Checks/Registry.h"
#include "Model/Package.h"
#include "Support/Text.h"

namespace catscan {
namespace {

/// The method that a class would have from its superclass.
struct Inherited {
  Participant Method;
  std::string Mention;
  Signature Types;
  /// It is a default, which its author or ours means subclasses to replace.
  bool IsDefault = false;
  bool IsSystem = false;
  catscan::Confidence Confidence;
};

bool isDefault(const Graph &G, const Definition &Base, const Definition &Ours) {
  if (!Base.inCategory() || Base.isSystem())
    return false;
  const Implementation &Theirs = *Base.Owner->Impl;
  Name Home = packageByLayout(Theirs.Where.File).Title;
  return !G.classOf(*Base.Owner).Super || Theirs.Category == Ours.Owner->Impl->Category ||
         Base.Owner->From == Ours.Owner->From ||
         (Home == packageByLayout(Ours.Entry->Where.File).Title &&
          (!Home.empty() || llvm::any_of(Ours.Entry->Declared, [&](const Declaration &D) {
            return D.Class == Theirs.Class && D.Container == Theirs.Category;
          })));
}

std::optional<Inherited> findInherited(const Context &In, const Definition &Ours) {
  const Graph &G = In.Classes;
  const Method &M = *Ours.Entry;
  std::vector<Declaration> Declared = G.declarations(Ours);
  for (const ClassNode *Class = G.classOf(*Ours.Owner).Super; Class; Class = Class->Super) {
    Resolution Found = resolve(G, *Class, {M.Side, M.Selector});
    const Definition *Base = Found.Ranked.empty() ? nullptr : &Found.Ranked.front();
    if (Base && !Base->isSystem())
      return Inherited{participantOf(*Base),      mention(*Base), Base->Entry->Types,
                       isDefault(G, *Base, Ours), false,          Found.Confidence};
    for (const Declaration &D : Declared)
      if (D.Class == Class->name() && promisesUnseenMethod(G, D))
        return Inherited{{spell(M.Side, D.Class, M.Selector), D.Where},
                         spell(M.Side, D.Class, M.Selector),
                         D.Types,
                         false,
                         D.System,
                         Confidence::assuming(D.Kind == DeclarationKind::SystemList
                                                  ? "catscan's list of system methods is right"
                                                  : "")};
    if (Base)
      return Inherited{participantOf(*Base), Base->spell(), Base->Entry->Types, false, true};
  }
  return std::nullopt;
}

/// Another method of the category may make the call for it, and an initialiser may reach the
/// superclass through any other.
bool callsSuper(const LinkedImpl &Category, const Method &M) {
  bool IsInit = M.Side == MethodSide::Instance && M.Selector.str().starts_with("init");
  return llvm::any_of(Category.Impl->Methods, [&](const Method &From) {
    return llvm::any_of(From.Code.Actions, [&](const Action &A) {
      return A.Kind == ActionKind::Send && A.Side == M.Side &&
             ((A.Receiver == ReceiverKind::Super && A.Operand == M.Selector) ||
              (IsInit && &From == &M && A.Class.empty() && A.Operand.str().starts_with("init")));
    });
  });
}

} // namespace

std::vector<Finding> checkCategoryHidesInherited(const Context &In) {
  const Graph &G = In.Classes;
  std::vector<Finding> Findings;
  for (const LinkedImpl *P : ownCategories(G)) {
    const ClassNode &Class = G.classOf(*P);
    if (!G.isForeign(*P))
      continue;
    for (const Method &M : P->Impl->Methods) {
      Definition Ours{P, &M};
      if (M.Deliberate || isCalledByRuntime(M) || G.isCopy(Ours) ||
          In.contestFor(Class, {M.Side, M.Selector}))
        continue;
      std::optional<Inherited> Base = findInherited(In, Ours);
      if (!Base)
        continue;
      bool Retypes = encodingsDiffer(M.Types, Base->Types);
      if (!Retypes && (Base->IsDefault || !M.Code.Complete || callsSuper(*P, M)))
        continue;
      Findings.push_back(
          {.Subject = spell(M.Side, Class.name(), M.Selector),
           .Confidence = Base->Confidence,
           .Message = text("{0} hides {1} from every {2}, and {3}", mention(Ours), Base->Mention,
                           Class.name(), Retypes ? "has other types" : "does not call super"),
           .Where = M.Where,
           .Participants = {participantOf(Ours), Base->Method},
           .Related = {{Base->Method.Where, text("{0} inherits this", Class.name())}},
           .ConcernsApp = Class.Info.System && Base->IsSystem});
    }
  }
  return Findings;
}

} // namespace catscan
