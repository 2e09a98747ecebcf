#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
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

std::string printable(StringRef Text) {
  std::string Result;
  for (char C : validUtf8(Text)) {
    auto Byte = static_cast<unsigned char>(C);
    if (Byte < 0x20 || Byte == 0x7f)
      Result += "\\x" + llvm::utohexstr(Byte, /*LowerCase=*/true, 2);
    else
      Result += C;
  }
  return Result;
}

} // namespace catscan
