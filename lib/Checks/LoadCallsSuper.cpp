#include "Checks/Evidence.h"
#include "Checks/Registry.h"

namespace catscan {

/// The nearest class, up to `Last`, whose code is not in view. If no +load is known, there must be
/// one that stays out of view however much of the program is read.
static const ClassNode *firstUnseen(const Graph &G, const ClassNode *Class, const ClassNode *Last) {
  const ClassNode *Nearest = nullptr;
  for (; Class && Class != Last; Class = Class->Super) {
    if (!Nearest && (Class->Bodies.empty() || Class->Info.System))
      Nearest = Class;
    if (Class->Info.System || G.isUnseen(*Class))
      return Nearest;
  }
  return Last ? Nearest : nullptr;
}

static std::optional<Finding> judge(const Context &In, const Routine &Caller, const Action &Send) {
  const Graph &G = In.Classes;
  Frame Sender = In.Calls.enter(Caller);
  const ClassNode *From = In.Calls.searchedClass(Sender, Send);
  // Without an SDK, even the name of a superclass may be unknown.
  bool Nameless =
      !From && Send.Receiver == ReceiverKind::Super && Sender.Self && Sender.Self->Info.Opaque;
  if (!From && !Nameless)
    return std::nullopt;
  Resolution Found =
      From ? In.Calls.answer(*From, {MethodSide::Class, Send.Operand}) : Resolution();
  // A root class's -load is an ordinary method.
  bool Known = !Found.Ranked.empty() && Found.Ranked.front().Entry->Side == MethodSide::Class;
  std::optional<ClauseArgument> Unseen;
  if (Nameless)
    Unseen = diag::TheSuperclass;
  else if (const ClassNode *Class = firstUnseen(G, From, Found.Class))
    Unseen = Class->name();
  if (!Known && (!Unseen || !Found.Ranked.empty()))
    return std::nullopt;

  std::vector<Participant> Targets;
  for (const Definition &D : Found.candidates())
    Targets.push_back(D.participant());
  Finding F{.Subject = Caller.code(),
            .Confidence = Found.Confidence,
            .Defect =
                Known ? Clause(diag::RunsLoadAgain, describeSend(Send), Caller.code(), Targets)
                      : Clause(diag::MayRunLoadAgain, describeSend(Send), Caller.code(), *Unseen),
            .Where = Caller.placeOf(Send),
            .Participants = {Caller.participant()},
            .ConcernsApp =
                Send.Receiver == ReceiverKind::Super && Sender.Self && Sender.Self->Info.System};
  for (const Participant &Target : Targets) {
    F.Participants.push_back(Target);
    F.Related.push_back({Target.Where, {diag::RuntimeCallsIt, Target.Code}});
  }
  if (Unseen)
    F.Confidence.assume({Known ? diag::UnseenLacksLoad : diag::UnseenHasLoad, *Unseen});
  if (Send.Receiver == ReceiverKind::Super) {
    F.Related.push_back({F.Where, diag::RemoveSuperLoad});
    F.Fixes = fixesFor(Caller, F.Where);
  }
  return F;
}

std::vector<Finding> checkLoadCallsSuper(const Context &In) {
  static const Name Load = "load";
  std::vector<Finding> Findings;
  for (const Routine &Caller : In.Calls.routines()) {
    size_t Before = Findings.size();
    for (const Action &A : Caller.Code->Actions) {
      if (A.Operand != Load || A.Kind != ActionKind::Send || A.Side != MethodSide::Class)
        continue;
      std::optional<Finding> F = judge(In, Caller, A);
      if (F && Findings.size() == Before) {
        Findings.push_back(std::move(*F));
      } else if (F) {
        Findings.back().Related.push_back({F->Where, F->Defect});
        llvm::append_range(Findings.back().Fixes, F->Fixes);
      }
    }
  }
  return Findings;
}

} // namespace catscan
