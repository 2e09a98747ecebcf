// Small helpers for the wording of messages.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/FormatVariadic.h"

#include <string>
#include <vector>

namespace catscan {

/// `llvm::formatv`, as a string.
template <typename... Ts> std::string text(const char *Format, Ts &&...Values) {
  return llvm::formatv(/*Validate=*/false, Format, std::forward<Ts>(Values)...).str();
}

/// An error whose message is formatted by `text`.
template <typename... Ts> Error makeError(const char *Format, Ts &&...Values) {
  return llvm::createStringError(text(Format, std::forward<Ts>(Values)...));
}

/// "a", "a and b", "a, b and c". Past `Limit` items, the rest are counted.
std::string prose(ArrayRef<std::string> Items, StringRef Conjunction = "and", size_t Limit = 8);

/// "1 file", "2 files", "2 classes".
std::string counted(size_t Count, StringRef Noun);

/// "; did you mean 'a' or 'b'?" with the candidates nearest to `Word`, or "" if none is near.
std::string didYouMean(StringRef Word, ArrayRef<std::string> Candidates);

/// `Text`, with each byte that is not part of UTF-8 replaced.
std::string validUtf8(StringRef Text);

/// `Bytes` as valid UTF-8, with control characters escaped, so that it stays on one line and cannot
/// drive a terminal. Nor can it be a command to a CI service that reads the log.
std::string printable(StringRef Bytes);

/// Where `Text` has `Word`, other than as a part of a longer name.
inline size_t findWord(StringRef Text, StringRef Word, llvm::function_ref<bool(char)> IsInName) {
  auto InName = [&](size_t At) { return At < Text.size() && IsInName(Text[At]); };
  size_t At = Word.empty() ? StringRef::npos : Text.find(Word);
  while (At != StringRef::npos && (InName(At - 1) || InName(At + Word.size())))
    At = Text.find(Word, At + 1);
  return At;
}

} // namespace catscan
