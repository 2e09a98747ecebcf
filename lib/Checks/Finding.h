// What a check reports. It holds no text: Output words it.
#pragma once

#include "Runtime/Certainty.h"

namespace catscan {

struct Note {
  /// May have no file.
  Location Where;
  Clause Says;
};

enum class Severity : uint8_t { Warning, Error };

struct Finding {
  Name Check;
  CodeRef Subject;
  /// Unset if the check has none, or if it is not known.
  std::optional<CodeRef> Winner;
  catscan::Confidence Confidence;
  /// It stands alone, and so names the participants.
  Clause Defect;
  /// What more there is to say on the same line, such as that the types differ.
  std::vector<Clause> Evidence;
  /// In the file of one of the participants.
  Location Where;
  /// Rivals are in the order of their rank.
  std::vector<Participant> Participants;
  /// The class's own method, if it takes part and no header shows it.
  std::optional<CodeRef> UnseenRival;
  /// How many participants could go, and the defect remain.
  size_t Spare = 0;
  std::vector<Note> Related;
  std::vector<Edit> Fixes;
  /// Shown even if all participants lie in one dependency, because it changes a system class's own
  /// behaviour or comes from how the app is linked.
  bool ConcernsApp = false;
  Severity Level = Severity::Warning;
};

} // namespace catscan
