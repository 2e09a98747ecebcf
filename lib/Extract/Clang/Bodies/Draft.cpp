#include "Extract/Clang/Bodies/Draft.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace catscan {

/// Each `[super load]` or `[super initialize]` runs a method once more, so none is a mere repeat.
static bool countsEachTime(const Action &A) {
  return A.Kind == ActionKind::Send &&
         (A.Operand.str() == "load" || A.Operand.str() == "initialize");
}

/// All of an action but its names and its place.
static uint64_t traits(const Action &A) {
  uint64_t Bits = A.Guard;
  auto Append = [&](auto... Field) { ((Bits = Bits << 4 | static_cast<uint64_t>(Field)), ...); };
  Append(A.Kind, A.Receiver, A.Side, A.Timing, A.StoredValue, A.UsesSelf, A.UsesArguments, A.Scope);
  return Bits;
}

Body Draft::finish(Guards &Tests, Scope &File) const {
  Body Result{.Complete = Complete, .PassesSelf = PassesSelf, .Configurable = Configurable};
  if (Sites.empty())
    return Result;

  llvm::SmallVector<std::optional<Guards::Placement>, 2> Placed;
  llvm::SmallVector<std::optional<ConditionSet>, 2> OnEntry;
  auto Holding = [&](unsigned In, const clang::Stmt *At) -> std::optional<ConditionSet> {
    if (!OnEntry[In] || !Placed[In])
      return OnEntry[In];
    auto Found = Placed[In]->find(At);
    return Found == Placed[In]->end() ? std::nullopt : std::optional(*OnEntry[In] | Found->second);
  };
  for (const Region &R : Regions) {
    std::optional<ConditionSet> Outside = R.At ? Holding(R.Parent, R.At) : 0;
    OnEntry.push_back(Outside && R.Once ? *Outside | Guards::Once : Outside);
    Placed.push_back(R.Tested && Complete ? Tests.place(*R.Code) : std::nullopt);
    Result.Complete &= !R.Tested || Placed.back().has_value();
  }

  Location Start = File.locate(Regions.front().Code->getLocation());
  std::map<ConditionSet, uint16_t> Numbers;
  llvm::SmallDenseSet<std::tuple<Name, Name, uint64_t>, 32> Seen;
  llvm::SmallVector<Action, 32> Kept;
  for (const Site &S : Sites) {
    Action A = S.Done;
    std::optional<ConditionSet> Set = Holding(S.Region, S.At);
    // The CFG has no way into a @catch.
    if (!Set)
      A.Timing = TimingKind::Unknown;
    if (Set.value_or(0) != 0 && Result.Guards.size() < UINT16_MAX) {
      auto [Entry, New] = Numbers.try_emplace(*Set, Result.Guards.size() + 1);
      if (New)
        Result.Guards.push_back(Tests.list(Entry->first));
      A.Guard = Entry->second;
    }
    if (!Seen.insert({A.Operand, A.Class, traits(A)}).second && !countsEachTime(A))
      continue;
    // A body may #include some of its statements.
    Location Where = File.locate(S.Where);
    if (Where.File != Start.File)
      Where = Start;
    A.Line = Where.Line;
    A.Column = std::min<uint32_t>(Where.Column, UINT16_MAX);
    Kept.push_back(A);
  }
  Result.Actions.assign(Kept.begin(), Kept.end());
  return Result;
}

} // namespace catscan
