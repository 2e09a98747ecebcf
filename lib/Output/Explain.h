// The answers of `catscan explain`.
#pragma once

#include "Output/JsonFormat.h"
#include "Runtime/Lookup.h"

namespace catscan {

/// The classes that lookup tries in vain before it finds the program's method, nearest first.
std::vector<const ClassNode *> classesPassed(const ClassNode &Receiver, Message Sent,
                                             const Resolution &Found);

/// Who answers a message, and who lost. `Declared` stands in for the code of the classes passed. If
/// nothing in view answers, an error with the nearest selectors.
Error explainMethod(const Graph &G, const ClassNode &Class, Message Sent,
                    ArrayRef<Declaration> Declared, const AnswerFormat &As, llvm::raw_ostream &OS);

/// The class as the runtime builds it.
void explainClass(const Graph &G, const ClassNode &Class, const AnswerFormat &As,
                  llvm::raw_ostream &OS);

} // namespace catscan
