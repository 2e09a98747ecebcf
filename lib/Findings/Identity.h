// Tells whether a finding is one that was seen before, whatever happened to its files and lines.
#pragma once

#include "Checks/Finding.h"

namespace catscan {

/// A finding's parties. A class's own method is one of them even if it cannot be seen, so that the
/// list does not depend on which headers were at hand.
std::vector<Participant> participantsOf(const Finding &F);

/// `Person` for `Person(Eat)`, and `-[Person life]` for `-[Person(Eat) life]`.
std::string withoutCategory(StringRef Spelling);

/// The spellings of `participantsOf`, sorted.
std::vector<std::string> participantNames(const Finding &F);

/// The items of the sorted list `Names` that the sorted list `Known` lacks, or has less often.
std::vector<std::string> namesBeyond(ArrayRef<std::string> Names, ArrayRef<std::string> Known);

struct Identity {
  std::string Check;
  std::string Subject;
  /// Sorted.
  std::vector<std::string> Participants;
  /// Empty if it is not known.
  std::string Winner;
  /// The winner's dependency, or else its file, if another party is spelt as it is.
  std::string WinnerIn;

  auto operator<=>(const Identity &) const = default;
};

/// Files are named from `Root`.
Identity identify(const Finding &F, Path Root);

/// For each finding, a hash of its identity that no other one in the list has.
std::vector<std::string> fingerprints(ArrayRef<Finding> Findings, Path Root);

enum class MatchKind : uint8_t { Known, New, NewParticipant, NewWinner };

/// How a finding stands to those that were known.
struct BaselineMatch {
  MatchKind Kind = MatchKind::New;
  /// The known finding that it is, or that it grew out of.
  const Identity *Was = nullptr;
};

/// One per finding. A finding that has only lost parties is known. Each of `Known` excuses one
/// finding at most.
std::vector<BaselineMatch> compare(ArrayRef<Finding> Findings, ArrayRef<Identity> Known, Path Root);

/// Removes the known findings and counts them. Those that grew out of a known one get a note, in
/// which `Then` says when that was, such as "in the baseline".
size_t keepNew(std::vector<Finding> &Findings, ArrayRef<BaselineMatch> Matches, StringRef Then);

/// The indexes of the known findings of which nothing is left.
std::vector<size_t> findGone(ArrayRef<Finding> Findings, ArrayRef<Identity> Known);

} // namespace catscan
