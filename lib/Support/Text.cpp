#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <set>

namespace catscan {

std::string prose(ArrayRef<std::string> Items, StringRef Conjunction, size_t Limit) {
  if (Items.size() <= 1)
    return Items.empty() ? "" : Items.front();
  bool Cut = Items.size() > Limit + 1;
  return text("{0} {1} {2}", llvm::join(Cut ? Items.take_front(Limit) : Items.drop_back(), ", "),
              Conjunction, Cut ? text("{0} more", Items.size() - Limit) : Items.back());
}

std::string counted(size_t Count, StringRef Noun) {
  if (Count == 1)
    return text("1 {0}", Noun);
  if (Noun.ends_with("y"))
    return text("{0} {1}ies", Count, Noun.drop_back());
  return text("{0} {1}{2}", Count, Noun, Noun.ends_with("s") ? "es" : "s");
}

std::string didYouMean(StringRef Word, ArrayRef<std::string> Candidates) {
  unsigned Limit = std::max<unsigned>(2, Word.size() / 3);
  std::set<std::pair<unsigned, StringRef>> Near;
  for (StringRef Candidate : Candidates) {
    unsigned Distance = Word.edit_distance_insensitive(Candidate, true, Limit);
    if (Distance > Limit && Word.size() >= 3 && Candidate.starts_with_insensitive(Word))
      Distance = Limit;
    if (Distance <= Limit)
      Near.emplace(Distance, Candidate);
  }
  std::vector<std::string> Best;
  for (auto [Distance, Candidate] : Near)
    if (Best.size() < 3 && Distance <= Near.begin()->first + 1)
      Best.push_back(text("'{0}'", Candidate));
  return Best.empty() ? "" : text("; did you mean {0}?", prose(Best, "or"));
}

std::string validUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// Controls, line separators, and the marks that reorder text.
static bool isControl(llvm::UTF32 Point) {
  return Point < 0x20 || (Point >= 0x7f && Point < 0xa0) || (Point >= 0x2028 && Point <= 0x202e) ||
         (Point >= 0x2066 && Point <= 0x2069);
}

std::string printable(StringRef Bytes) {
  if (llvm::all_of(Bytes, [](char C) { return llvm::isPrint(C) && C != '#'; }) &&
      !Bytes.contains("::"))
    return Bytes.str();
  std::string Valid = validUtf8(Bytes);
  StringRef Text = Valid;
  std::string Result;
  bool Blank = true;
  for (const llvm::UTF8 *Next = Text.bytes_begin(); Next != Text.bytes_end();) {
    StringRef Rest = Text.drop_front(Next - Text.bytes_begin());
    llvm::UTF32 Point = 0;
    llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Point, llvm::lenientConversion);
    // GitHub's runner obeys `::` after white space, and `##[` anywhere. Azure's obeys `##vso[`.
    if (isControl(Point) || (Blank && Rest.starts_with("::")) || Rest.starts_with("##[") ||
        Rest.starts_with("##vso["))
      Result += text(Point < 0x80 ? "\\x{0:x-2}" : "\\u{0:x-4}", Point);
    else
      Result += Rest.drop_back(Text.bytes_end() - Next);
    Blank &= Point == ' ' || Point >= 0x80;
  }
  return Result;
}

} // namespace catscan
