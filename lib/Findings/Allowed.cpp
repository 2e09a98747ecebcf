#include "Findings/Allowed.h"

#include "Checks/Registry.h"
#include "Findings/Identity.h"

namespace catscan {

// These two read what people write in an entry.

/// `Person(Eat)` for `-[Person(Eat) life]`. Anything else stays.
static std::string ownerIn(StringRef Written) {
  return (Written.contains('[') ? Written.split('[').second.split(' ').first : Written).str();
}

/// `-[Person life]` for `-[Person(Eat) life]`.
static std::string withoutCategory(StringRef Written) {
  auto [Class, Rest] = Written.split('(');
  return (Class + Rest.split(')').second).str();
}

/// Why an entry about a finding's subject does not allow it, if it does not.
static std::optional<Clause> objection(const AllowedConflict &Entry, const Finding &F) {
  std::vector<std::string> Owners, Listed;
  for (const Participant &P : participantsOf(F))
    Owners.push_back(spell(P.Code.owner()));
  llvm::transform(Entry.Participants, std::back_inserter(Listed), ownerIn);
  llvm::sort(Owners);
  llvm::sort(Listed);
  std::vector<Name> Unlisted = namesBeyond(Owners, Listed);
  if (!Unlisted.empty() && (!Listed.empty() || Owners.size() > 1))
    return Clause(diag::AllowedWithoutParticipant, Unlisted);
  if (!Entry.Winner.empty() && F.Winner && ownerIn(Entry.Winner) != spell(F.Winner->owner()))
    return Clause(diag::AllowedForOtherWinner, Name(Entry.Winner));
  return std::nullopt;
}

std::vector<const AllowedConflict *> applyAllowed(std::vector<Finding> &Findings,
                                                  ArrayRef<AllowedConflict> Allowed) {
  llvm::StringMap<llvm::SmallVector<const AllowedConflict *, 1>> BySubject;
  for (const AllowedConflict &Entry : Allowed) {
    BySubject[Entry.Subject].push_back(&Entry);
    // People copy a method from a message, which spells it with its category.
    if (std::string Bare = withoutCategory(Entry.Subject);
        Bare != Entry.Subject && Bare.ends_with("]"))
      BySubject[Bare].push_back(&Entry);
  }
  llvm::DenseSet<const AllowedConflict *> Met;
  llvm::erase_if(Findings, [&](Finding &F) {
    bool Excused = false;
    for (const AllowedConflict *Entry : BySubject.lookup(spell(F.Subject))) {
      if (!matchesGlobs(Entry->Checks, F.Check.str()))
        continue;
      Met.insert(Entry);
      if (std::optional<Clause> Why = objection(*Entry, F))
        F.Related.push_back({Entry->Where, *Why});
      else
        Excused = true;
    }
    return Excused;
  });
  std::vector<const AllowedConflict *> Unused;
  for (const AllowedConflict &Entry : Allowed)
    if (!Met.contains(&Entry))
      Unused.push_back(&Entry);
  return Unused;
}

} // namespace catscan
