#pragma once

#include "Checks/Fix.h"
#include "Runtime/Certainty.h"
#include "Support/Location.h"

#include <string>

namespace catscan {

/// A piece of code that takes part in a defect.
struct Participant {
  /// Such as `-[Person(Eat) life]` or `NSString(Pod)`.
  std::string Spelling;
  Location Where;

  auto operator<=>(const Participant &) const = default;
};

struct Note {
  /// May have no file.
  Location Where;
  std::string Message;
};

enum class Severity : uint8_t { Warning, Error };

struct Finding {
  Name Check;
  std::string Subject;
  /// Empty if the check has none, or if it is not known.
  std::string Winner;
  catscan::Confidence Confidence;
  /// One line that stands alone: it names the parties, in lower case, without a full stop.
  std::string Message;
  Location Where;
  std::vector<Participant> Participants;
  std::vector<Note> Related;
  std::vector<Fix> Fixes;
  /// Shown even if all parties lie in one dependency, because it changes a system class's own
  /// behaviour or comes from how the app is linked.
  bool ConcernsApp = false;
  Severity Level = Severity::Warning;
};

} // namespace catscan
