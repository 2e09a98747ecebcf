#include "Runtime/Initialize.h"

#include "llvm/Support/SaveAndRestore.h"

namespace catscan {

/// Calls are not followed deeper than this, nor after this many +initialize calls.
constexpr unsigned MaxDepth = 400;
constexpr size_t MaxTurns = 200000;

Message initializeMessage() {
  static const Name Selector = "initialize";
  return {MethodSide::Class, Selector};
}

std::vector<InitializeCall> Initializer::message(const ClassNode &Class) {
  std::vector<InitializeCall> Out;
  wake(Class, {}, Out);
  return Out;
}

std::vector<InitializeCall> Initializer::load(const Definition &Load) {
  // The runtime calls +load directly, which initialises nothing (objc4, call_class_loads).
  std::vector<InitializeCall> Out;
  Entered Seen;
  play(Calls.enter(Load), Seen, Out);
  return Out;
}

void Initializer::wake(const ClassNode &Class, InitializeCall Call,
                       std::vector<InitializeCall> &Out) {
  // objc4, initializeNonMetaClass: superclasses first, each by an ordinary message. A class counts
  // from when its turn starts, so a superclass that messages a subclass runs the subclass's at
  // once.
  llvm::SmallVector<const ClassNode *> Chain;
  for (const ClassNode *Next = &Class; Next && !Started.contains(Next); Next = Next->Super)
    Chain.push_back(Next);
  Call.Messaged = &Class;
  for (const ClassNode *Next : llvm::reverse(Chain))
    if (Started.insert(Next).second) {
      Call.Receiver = Next;
      send(*Next, Call, Out);
    }
}

void Initializer::send(const ClassNode &From, InitializeCall Call,
                       std::vector<InitializeCall> &Out) {
  const Resolution &Runs = Calls.answer(From, initializeMessage());
  if (Runs.Ranked.empty() || Runs.Ranked.front().isSystem())
    return;
  Conf.limit(Runs.Confidence);
  Call.Runs = &Runs;
  Call.Turn = ++Turns;
  if (Runs.winner() && Running.insert({&Runs, Call.Receiver}).second) {
    Entered Seen;
    play({.Runs = *Runs.winner(), .Self = Call.Receiver}, Seen, Call.During);
    Running.erase({&Runs, Call.Receiver});
  }
  Out.push_back(std::move(Call));
}

bool Initializer::passesLatches(const Frame &In, const Action &A, size_t Run) {
  // A flag is set on the way in, so it is closed even to a run that starts inside this one.
  return llvm::all_of(In.Runs.Code->guardOf(A), [&](const Condition &C) {
    const void *Scope =
        C.Kind == ConditionKind::Once ? static_cast<const void *>(&A) : In.Runs.Code;
    return !C.isLatch() || Latches.try_emplace({Scope, C.Operand}, Run).first->second == Run;
  });
}

void Initializer::play(const Frame &In, Entered &Seen, std::vector<InitializeCall> &Out) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth || Turns > MaxTurns) {
    Conf.limit(Confidence::unknown(diag::TooManyCalls));
    return;
  }
  if (!Seen.insert({In.Runs.Code, In.Self}).second)
    return;
  size_t Run = ++Plays;
  for (const Action &A : In.Runs.Code->Actions) {
    if (!A.isCall() || !In.expects(A) || !passesLatches(In, A, Run))
      continue;
    InitializeCall Call{.From = In.Runs.placeOf(A), .Conditional = In.Conditional || In.maySkip(A)};
    const ClassNode *Messaged = Calls.messagedClass(In, A);
    if (Messaged)
      wake(*Messaged, Call, Out);
    if (Messaged && A.Operand == initializeMessage().Selector) {
      Call.Receiver = Call.Messaged = Messaged;
      Call.Why = A.Receiver == ReceiverKind::Super ? InitializeCall::Cause::Super
                                                   : InitializeCall::Cause::Explicit;
      if (const ClassNode *From = Calls.searchedClass(In, A))
        send(*From, Call, Out);
    } else if (std::optional<Frame> Next = Calls.follow(In, A)) {
      play(*Next, Seen, Out);
    }
  }
}

} // namespace catscan
