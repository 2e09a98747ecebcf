#include "Extract/Clang/Bodies/Guards.h"

#include "clang/Analysis/Analyses/PostOrderCFGView.h"
#include "clang/Analysis/CFG.h"

namespace catscan {

using namespace clang;
using Kind = ConditionKind;

/// Bounds on the logical operators, and on the nodes, that are read of one test.
constexpr unsigned MaxTestDepth = 10;
constexpr unsigned MaxTestNodes = 200;

/// `!E` gives `E`; anything else, null.
static const Expr *negated(const Expr *E) {
  const auto *Not = dyn_cast<UnaryOperator>(E);
  return Not && Not->getOpcode() == UO_LNot ? Not->getSubExpr() : nullptr;
}

/// Strips negations and comparisons with zero or `YES`, and flips `Outcome` to match.
static const Expr *core(const Spelling &Code, const Expr *Test, bool &Outcome) {
  for (unsigned Depth = 0; Depth < MaxTestDepth; ++Depth) {
    Test = Code.origin(Test);
    if (const Expr *Inner = negated(Test)) {
      Test = Inner;
      Outcome = !Outcome;
      continue;
    }
    const auto *Compare = dyn_cast<BinaryOperator>(Test);
    if (!Compare || !Compare->isEqualityOp())
      break;
    const Expr *Value = Compare->getLHS();
    const Expr *Literal = Compare->getRHS();
    if (literalTruth(Value))
      std::swap(Value, Literal);
    std::optional<bool> Truth = literalTruth(Literal);
    const auto *Number = dyn_cast<IntegerLiteral>(Literal->IgnoreParenCasts());
    if (!Truth || (Number && Number->getValue().ugt(1)))
      break;
    Test = Value;
    Outcome ^= *Truth != (Compare->getOpcode() == BO_EQ);
  }
  return Test;
}

std::optional<Guards::Latch> Guards::classTest(const Expr *A, const Expr *B, bool Equal) const {
  if (Code.namedClass(A))
    std::swap(A, B);
  std::optional<Lexicon::Word> Class = Code.namedClass(B);
  bool OfArgument = isa_and_nonnull<ParmVarDecl>(Spelling::variable(Code.origin(A)));
  if (!Class || Code.inInstanceMethod() || (!OfArgument && !Code.isSelf(A)))
    return std::nullopt;
  return Latch{{.Kind = Kind::IsClass, .Operand = Class->Id, .OfArgument = OfArgument}, Equal};
}

std::optional<Guards::Latch> Guards::latchOf(const Expr *Test) const {
  if (const auto *Compare = dyn_cast<BinaryOperator>(Test); Compare && Compare->isEqualityOp())
    return classTest(Compare->getLHS(), Compare->getRHS(), Compare->getOpcode() == BO_EQ);
  if (const auto *Send = dyn_cast<ObjCMessageExpr>(Test);
      Send && Send->getInstanceReceiver() && Code.names().of(Send->getSelector()) == "isEqual:")
    return classTest(Send->getInstanceReceiver(), Send->getArg(0), true);
  const VarDecl *Variable = Code.sharedVariable(Test);
  if (!Variable)
    return std::nullopt;
  const Expr *Initial = Variable->getAnyInitializer();
  std::optional<bool> StartsSet = Initial ? literalTruth(Initial) : false;
  if (!StartsSet)
    return std::nullopt;
  Lexicon::Word Flag = Code.names().of(*Variable);
  return Latch{{Kind::State, Flag.Id, Flag.Scope}, *StartsSet};
}

Guards::Outcomes Guards::outcomes(const Expr *Test, unsigned Depth) const {
  bool Same = true;
  Test = core(Code, Test, Same);
  Outcomes Result;
  const auto *Operator = dyn_cast<BinaryOperator>(Test);
  if (Operator && Operator->isLogicalOp() && Depth < MaxTestDepth) {
    Outcomes A = outcomes(Operator->getLHS(), Depth + 1);
    Outcomes B = outcomes(Operator->getRHS(), Depth + 1);
    // `a || b` is `!(!a && !b)`.
    if (Operator->getOpcode() == BO_LOr) {
      std::swap(A.True, A.False);
      std::swap(B.True, B.False);
      Same = !Same;
    }
    Result = {A.True && B.True, (A.False && (B.False || !A.True)) || (B.False && !B.True)};
  } else if (std::optional<bool> Truth = literalTruth(Test)) {
    Result = {*Truth, !*Truth};
  } else if (Code.isSelf(Operator && Operator->isAssignmentOp() ? Operator->getLHS() : Test)) {
    Result.True = true;
  } else if (std::optional<Latch> First = latchOf(Test)) {
    bool OnClass = First->Holds.Kind == Kind::IsClass;
    Result = {OnClass || First->Outcome, OnClass || !First->Outcome};
  }
  return Same ? Result : Outcomes{Result.False, Result.True};
}

void Guards::mentions(const Stmt *S, SmallVectorImpl<Condition> &Found, unsigned &Budget) const {
  if (!S || Budget == 0)
    return;
  --Budget;
  if (const auto *E = dyn_cast<Expr>(S))
    S = Code.origin(E);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
    const VarDecl *Variable = Spelling::variable(Reference);
    Sources From = Variable ? Code.sourcesOf(*Variable) : 0;
    if (Variable && Code.isShared(*Variable))
      Found.push_back(
          {Kind::State, Code.names().of(*Variable).Id, Code.names().of(*Variable).Scope});
    else if (From & (FromState | FromAnswer))
      Found.push_back({Kind::Once}); // Too little is known of it to rule a guard out.
    else if (From != 0)
      Found.push_back({.Kind = Kind::AboutSubject, .OfArgument = (From & FromSelf) == 0});
  } else if (isa<RecoveryExpr>(S)) {
    Found.push_back({Kind::Once});
  } else if (const auto *Send = dyn_cast<ObjCMessageExpr>(S)) {
    if (std::optional<Target> To = Code.targetOf(*Send);
        To && !To->System && !Code.namedClass(Send))
      Found.push_back({Kind::Answer, Code.names().of(Send->getSelector())});
  } else if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->getDirectCallee()) {
    if (Lexicon::Word Callee = Code.names().of(*Call->getDirectCallee()); !Callee.System)
      Found.push_back({Kind::Answer, Callee.Id});
  }
  for (const Stmt *Child : S->children())
    mentions(Child, Found, Budget);
}

ConditionSet Guards::bit(const Condition &Holds, const Expr *Test, bool Outcome) {
  Entry Wanted{Holds, Test, Outcome};
  size_t Index = llvm::find(Entries, Wanted) - Entries.begin();
  if (Index == std::numeric_limits<ConditionSet>::digits)
    return Once;
  if (Index == Entries.size())
    Entries.push_back(Wanted);
  if (!Test)
    Latches |= ConditionSet{1} << Index;
  return ConditionSet{1} << Index;
}

ConditionSet Guards::either(ConditionSet A, ConditionSet B) const {
  // Two ways in that share no latch, as after `!a || !b`, are still closed if each has its own.
  bool EachHasOwn = (A & B & Latches) == 0 && (A & Latches) != 0 && (B & Latches) != 0;
  return (A & B) | (EachHasOwn ? (A | B) & Latches : 0);
}

ConditionSet Guards::implied(const Expr *Test, bool Outcome, unsigned Depth) {
  Test = core(Code, Test, Outcome);
  if (const auto *Logic = dyn_cast<BinaryOperator>(Test);
      Logic && Logic->isLogicalOp() && Depth < MaxTestDepth) {
    ConditionSet A = implied(Logic->getLHS(), Outcome, Depth + 1);
    ConditionSet B = implied(Logic->getRHS(), Outcome, Depth + 1);
    return Outcome == (Logic->getOpcode() == BO_LAnd) ? A | B : either(A, B);
  }
  if (std::optional<Latch> First = latchOf(Test)) {
    if (First->Outcome == Outcome)
      return bit(First->Holds, nullptr, true);
    if (First->Holds.Kind != Kind::IsClass)
      return 0;
    First->Holds.Kind = Kind::IsNotClass;
    return bit(First->Holds, Test, Outcome);
  }
  // Code that finds a method missing goes on to add it, and a method can be added only once.
  Purpose Asks = Code.purposeOf(Test);
  if (asksForMethod(Asks))
    return Outcome == (Asks == Purpose::AddMethod) ? bit({Kind::Once}, Test, Outcome) : 0;
  // `self == [self class]` is a common slip: it holds for every subclass too.
  if (const auto *Compare = dyn_cast<BinaryOperator>(Test);
      Compare && Compare->getOpcode() == (Outcome ? BO_EQ : BO_NE) &&
      Code.isSelf(Compare->getLHS()) && Code.isSelf(Compare->getRHS()))
    return 0;
  const auto *Send = dyn_cast<ObjCMessageExpr>(Test);
  bool IsNullTest =
      isa_and_nonnull<ParmVarDecl>(Spelling::variable(Test)) && !Test->getType()->isIntegerType();
  if (IsNullTest || Code.isSelf(Test) ||
      (Asks == Purpose::Inherited && Outcome && Send && Send->getInstanceReceiver() &&
       Code.isSelf(Send->getInstanceReceiver())))
    return 0;

  SmallVector<Condition> Found;
  unsigned Budget = MaxTestNodes;
  mentions(Test, Found, Budget);
  ConditionSet Set = 0;
  for (const Condition &Holds : Found)
    Set |= bit(Holds, Test, Outcome);
  return Set;
}

std::optional<Guards::Placement> Guards::place(const Decl &Owner) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&Owner, Owner.getBody(), &Owner.getASTContext(), Options);
  if (!Graph)
    return std::nullopt;

  // In this order, only a loop's way back comes late, and that adds nothing to what held on entry.
  Placement Result;
  std::vector<std::optional<ConditionSet>> Holding(Graph->getNumBlockIDs());
  for (const CFGBlock *Block : PostOrderCFGView(Graph.get())) {
    ConditionSet Here = Holding[Block->getBlockID()].value_or(0);
    for (const CFGElement &Element : *Block)
      if (std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>())
        Result.try_emplace(Statement->getStmt(), Here);
    const Expr *Test = Block->getLastCondition();
    bool IsSwitch = isa_and_nonnull<SwitchStmt>(Block->getTerminatorStmt());
    for (auto [Index, Next] : llvm::enumerate(Block->succs())) {
      if (!Next.isReachable())
        continue;
      // A switch is read as a test for zero: its cases are one outcome, and its default the other.
      bool Outcome = IsSwitch ? Index + 1 == Block->succ_size() : Index == 0;
      ConditionSet There = Here | (Test ? implied(Test, Outcome, 0) : 0);
      std::optional<ConditionSet> &Known = Holding[Next->getBlockID()];
      Known = Known ? either(*Known, There) : There;
    }
  }
  return Result;
}

std::vector<Condition> Guards::list(ConditionSet Set) const {
  std::vector<Condition> Result;
  for (auto [Index, Known] : llvm::enumerate(Entries))
    if ((Set >> Index & 1) != 0 && !llvm::is_contained(Result, Known.Holds))
      Result.push_back(Known.Holds);
  return Result;
}

} // namespace catscan
