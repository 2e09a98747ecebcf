// Follows calls through the summaries of bodies, across files.
#pragma once

#include "Runtime/Lookup.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {

/// A function's or a variable's name, and the unit if it is local to one.
using ScopedName = std::pair<Name, const Unit *>;

/// A method or a function.
struct Routine {
  const Body *Code = nullptr;
  const Member *From = nullptr;
  /// One of these two is set. A direct method is a function.
  Definition Method;
  const Function *Plain = nullptr;

  Routine(const Definition &D) : Code(&D.Entry->Code), From(D.Owner->From), Method(D) {}
  Routine(const Function &F, const Member &In) : Code(&F.Code), From(&In), Plain(&F) {}

  const Location &where() const { return Plain ? Plain->Where : Method.Entry->Where; }
  Location placeOf(const Action &A) const { return {where().File, A.Line, A.Column}; }
  /// What one of its actions or conditions names.
  ScopedName symbolOf(const auto &Use) const {
    return {Use.Operand, Use.Scope != NameScope::Program ? From->Facts : nullptr};
  }
  CodeRef code() const { return Plain ? CodeRef::of(*Plain) : Method.code(); }
  Participant participant() const { return From->participant(code(), where()); }
  bool isInstanceMethod() const;
};

/// One run of a routine, on the way from a `+load` or a `+initialize`.
struct Frame {
  Routine Runs;
  /// The class that `self` is, or is an instance of. Null in a function.
  const ClassNode *Self = nullptr;
  const Frame *Caller = nullptr;
  /// The caller's action that leads here.
  const Action *Via = nullptr;
  /// `self` or the arguments depend on the first frame's `self`, or are new each time.
  bool SelfVaries = true;
  bool ArgumentsVary = false;
  /// The calls since the last of the first frame's own helpers, which are the class methods and
  /// functions of its unit.
  unsigned Distance = 0;
  /// One of those calls, after the first, is under a condition.
  bool Unlikely = false;
  /// A call on the way here is under a condition.
  bool Conditional = false;
  /// How sure it is that these are the methods that answer.
  catscan::Confidence Confidence;

  bool isNear() const { return Distance == 0; }
  bool varies(const Action &A) const {
    return (A.UsesSelf && SelfVaries) || (A.UsesArguments && ArgumentsVary);
  }
  /// Whether an action is in reach of the tests of `self`'s class.
  bool admits(const Action &A) const;
  /// Whether it happens before this frame returns, on a first run. Conditions that cannot be
  /// decided are given the benefit of the doubt only while near: further off, they are mostly
  /// error paths.
  bool expects(const Action &A) const;
  /// Whether it depends on a condition that cannot be decided.
  bool maySkip(const Action &A) const;
};

class CallGraph {
public:
  explicit CallGraph(const Graph &G) : G(G) {}

  const Graph &classes() const { return G; }

  /// As `lookUp`, remembered.
  const Resolution &answer(const ClassNode &Receiver, Message M) const;

  /// The first frame of the method that answers a class message, if it is known which one does.
  std::optional<Frame> start(const ClassNode &Receiver, Name Selector) const;

  /// A first frame for a routine, in which `self` is the class that has it.
  Frame enter(const Routine &R) const {
    return {.Runs = R, .Self = R.Plain ? nullptr : &G.classOf(*R.Method.Owner)};
  }

  /// A stand-in for a subclass that is made at run time, and has no methods of its own.
  const ClassNode &runtimeSubclassOf(const ClassNode &Class) const;

  /// The class at which a message's lookup starts; null if it is not known.
  const ClassNode *searchedClass(const Frame &In, const Action &Send) const;

  /// The class that an action sends a class message to, and so initialises; or null.
  const ClassNode *messagedClass(const Frame &In, const Action &A) const;

  /// The frame that a call opens. Nothing if the callee is not known, or is the system's.
  std::optional<Frame> follow(const Frame &In, const Action &Call) const;

  /// Visits the actions of `First`, and of the calls for which `Visit` returns true, nearest first.
  /// A routine is entered once for each kind of frame. The frames live in the result.
  using Visitor = llvm::function_ref<bool(const Frame &, const Action &)>;
  std::deque<Frame> explore(const Frame &First, Visitor Visit) const;

  /// The methods and functions of the program's own code.
  ArrayRef<Routine> routines() const;

  struct Use {
    const Routine *User = nullptr;
    const Action *Access = nullptr;
  };
  /// Every action on the variable, or every call of the function or selector, that `A` names.
  std::vector<Use> usesOf(const Routine &In, const Action &A) const;

private:
  std::optional<Routine> findFunction(Name Identifier, NameScope Scope, const Member &From) const;

  const Graph &G;
  mutable std::deque<Resolution> Resolutions;
  mutable llvm::DenseMap<std::tuple<const ClassNode *, Name, unsigned>, const Resolution *> Answers;
  mutable std::deque<ClassNode> RuntimeClasses;
  mutable std::optional<std::vector<Routine>> Routines;
  mutable llvm::DenseMap<ScopedName, llvm::SmallVector<Routine, 1>> Functions;
  mutable bool FunctionsListed = false;
  mutable llvm::DenseMap<ScopedName, std::vector<Use>> Uses;
};

} // namespace catscan
