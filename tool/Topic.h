// What a question is about, as people write it.
#pragma once

#include "Runtime/Graph.h"

namespace catscan {

/// A class, or one message to it.
struct Topic {
  Name Class;
  std::optional<Message> Sent;
};

/// Reads `Person`, `-[Person life]` or `+[Person(Eat) life]`.
Expected<Topic> parseTopic(StringRef Text);

/// Whether a Swift class that the runtime knows as `_TtC4Pets3Dog` is `Dog` or `Pets.Dog`.
bool isSwiftNameOf(StringRef Written, StringRef Runtime);

} // namespace catscan
