#include "Checks/Evidence.h"
#include "Checks/Registry.h"
#include "Support/Text.h"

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
  const ClassNode Nameless{{.Class = "the superclass", .System = true}};
  if (!From && (Send.Receiver != ReceiverKind::Super || !Sender.Self || !Sender.Self->Info.Opaque))
    return std::nullopt;
  Resolution Found =
      From ? In.Calls.answer(*From, {MethodSide::Class, Send.Operand}) : Resolution();
  // A root class's -load is an ordinary method.
  bool Known = !Found.Ranked.empty() && Found.Ranked.front().Entry->Side == MethodSide::Class;
  const ClassNode *Unseen = From ? firstUnseen(G, From, Found.Class) : &Nameless;
  if (!Known && (!Unseen || !Found.Ranked.empty()))
    return std::nullopt;

  Finding F{.Subject = Caller.spell(),
            .Confidence = Found.Confidence,
            .Where = Caller.placeOf(Send),
            .Participants = {participantOf(Caller)},
            .ConcernsApp =
                Send.Receiver == ReceiverKind::Super && Sender.Self && Sender.Self->Info.System};
  std::vector<std::string> Targets;
  for (const Definition &D : Found.candidates()) {
    Targets.push_back(mention(D));
    F.Participants.push_back(participantOf(D));
    F.Related.push_back({D.Entry->Where, text("the runtime calls {0} by itself", D.spell())});
  }
  std::string Where = text("{0} in {1}", spellSend(Send), F.Subject);
  if (Known) {
    F.Message = text("{0} runs {1} a second time", Where, prose(Targets, "or"));
    if (Unseen)
      F.Confidence.limit(Confidence::assuming(
          text("{0}, whose code cannot be seen, has no +load of its own", Unseen->name())));
  } else {
    F.Message = text("{0} may run a +load of {1}, or of a category on it, a second time", Where,
                     Unseen->name());
    F.Confidence.limit(Confidence::assuming(
        text("{0}, whose code cannot be seen, has or inherits a +load", Unseen->name())));
  }
  if (Send.Receiver == ReceiverKind::Super) {
    F.Related.push_back({F.Where, "remove this call: superclasses are loaded first"});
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
        Findings.back().Related.push_back({F->Where, F->Message});
        llvm::append_range(Findings.back().Fixes, F->Fixes);
      }
    }
  }
  return Findings;
}

} // namespace catscan
