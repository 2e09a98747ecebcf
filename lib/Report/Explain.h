// The answers of `catscan explain`.
#pragma once

#include "Runtime/Graph.h"

namespace catscan {

/// What a question is about: a class, or one message to it.
struct Topic {
  Name Class;
  std::optional<Message> Sent;
};

/// Reads `Person`, `-[Person life]` or `+[Person(Eat) life]`.
Expected<Topic> parseTopic(StringRef Text);

/// The class of that name, or an error with the nearest names.
Expected<const ClassNode *> findClass(const Graph &G, Name Class);

/// Who answers a message, and who lost. If nothing in view does, an error with the nearest
/// selectors.
Error explainMethod(const Graph &G, const ClassNode &Class, Message Sent, bool Json,
                    llvm::raw_ostream &OS);

/// The class as the runtime builds it.
void explainClass(const Graph &G, const ClassNode &Class, bool Json, llvm::raw_ostream &OS);

} // namespace catscan
