#pragma once

#include "Support/Name.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace catscan {

/// Where `Text` has `Word`, other than as a part of a longer name.
inline size_t findWord(StringRef Text, StringRef Word, llvm::function_ref<bool(char)> IsInName) {
  auto InName = [&](size_t At) { return At < Text.size() && IsInName(Text[At]); };
  size_t At = Word.empty() ? StringRef::npos : Text.find(Word);
  while (At != StringRef::npos && (InName(At - 1) || InName(At + Word.size())))
    At = Text.find(Word, At + 1);
  return At;
}

} // namespace catscan
