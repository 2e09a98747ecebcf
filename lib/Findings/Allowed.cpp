#include "Findings/Allowed.h"

#include "Checks/Registry.h"
#include "Findings/Identity.h"
#include "Support/Text.h"

namespace catscan {

/// `Person(Eat)` for `-[Person(Eat) life]`. Anything else stays.
static std::string ownerOf(StringRef Spelling) {
  return (Spelling.contains('[') ? Spelling.split('[').second.split(' ').first : Spelling).str();
}

static std::vector<std::string> ownersOf(ArrayRef<std::string> Spellings) {
  std::vector<std::string> Owners;
  llvm::transform(Spellings, std::back_inserter(Owners), ownerOf);
  llvm::sort(Owners);
  return Owners;
}

/// Why an entry about a finding's subject does not allow it; "" if it does.
static std::string objection(const AllowedConflict &Entry, const Finding &F) {
  std::vector<std::string> Owners = ownersOf(participantNames(F));
  std::vector<std::string> Unlisted = namesBeyond(Owners, ownersOf(Entry.Participants));
  if (!Unlisted.empty() && (!Entry.Participants.empty() || Owners.size() > 1))
    return text("allowed here, but 'parties' does not list {0}", prose(Unlisted));
  if (!Entry.Winner.empty() && !F.Winner.empty() && ownerOf(Entry.Winner) != ownerOf(F.Winner))
    return text("allowed here, but only while {0} wins", Entry.Winner);
  return "";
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
    for (const AllowedConflict *Entry : BySubject.lookup(F.Subject)) {
      if (!matchesGlobs(Entry->Checks, F.Check.str()))
        continue;
      Met.insert(Entry);
      if (std::string Why = objection(*Entry, F); Why.empty())
        Excused = true;
      else
        F.Related.push_back({Entry->Where, std::move(Why)});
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
