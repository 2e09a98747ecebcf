#include "Extract/Tolerant/PruneMembers.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace catscan {
namespace {

using Heading = ArrayRef<clang::Token>;

const clang::IdentifierInfo *wordOf(const clang::Token &Token) {
  return Token.isAnnotation() ? nullptr : Token.getIdentifierInfo();
}

/// One spelling for `name` and `setName`, since dot syntax leads from either to the other.
llvm::SmallString<64> stem(StringRef Word) {
  while (Word.consume_front_insensitive("set"))
    ;
  llvm::SmallString<64> Result = Word;
  if (!Result.empty())
    Result[0] = llvm::toLower(Result[0]);
  return Result;
}

/// Whether such a method is looked for unnamed, as for a literal, a subscript, a loop or a fix.
bool isImplied(StringRef Word) {
  return Word.starts_with("numberWith") ||
         llvm::is_contained({"arrayWithObjects", "class", "countByEnumeratingWithState",
                             "dictionaryWithObjects", "init", "objectAtIndexedSubscript",
                             "objectForKeyedSubscript", "setObject", "stringWithUTF8String",
                             "valueWithBytes"},
                            Word);
}

/// The places in a member's heading of the words that name it, and of those in its types.
struct Parts {
  llvm::SmallVector<size_t, 4> Names;
  llvm::SmallVector<size_t, 8> Types;
};

Parts partsOfMethod(Heading Text) {
  Parts Result;
  int Depth = 0;
  for (size_t I = 1; I < Text.size(); ++I) {
    if (Text[I].isOneOf(tok::l_paren, tok::r_paren))
      Depth += Text[I].is(tok::l_paren) ? 1 : -1;
    else if (Depth > 0 && Text[I].is(tok::identifier))
      Result.Types.push_back(I);
    else if (Depth == 0 && Text[I].isNot(tok::kw___attribute) && Result.Names.empty())
      Result.Names.push_back(I);
  }
  return Result;
}

Parts partsOfProperty(Heading Text) {
  Parts Result;
  size_t I = 2;
  if (I < Text.size() && Text[I].is(tok::l_paren))
    for (; I < Text.size() && Text[I].isNot(tok::r_paren); ++I)
      if (Text[I - 1].is(tok::equal))
        Result.Names.push_back(I);
  // A name is hard to tell from a type here, so any word that may end a declarator counts as one.
  for (; I < Text.size(); ++I) {
    if (Text[I].isNot(tok::identifier))
      continue;
    Result.Types.push_back(I);
    if (I + 1 == Text.size() || !Text[I + 1].isOneOf(tok::identifier, tok::star, tok::less))
      Result.Names.push_back(I);
  }
  return Result;
}

/// Decides which of a file's members to keep.
class Usage {
public:
  explicit Usage(const RepairedTokens &File) : File(File), Needed(File.Members.size(), true) {
    size_t Read = 0;
    for (auto [Number, Member] : llvm::enumerate(File.Members)) {
      if (!Member.Container || File.Implemented.contains(Member.Container))
        continue;
      noteCode({Read, Member.Heading.Begin});
      Read = Member.Heading.End;
      Heading Text = tokens(Member.Heading);
      Foreign.push_back(
          {Number, Text, Text.front().is(tok::at) ? partsOfProperty(Text) : partsOfMethod(Text)});
    }
    noteCode({Read, File.List.size()});
  }

  llvm::BitVector run() && {
    for (const Candidate &Member : Foreign) {
      Needed[Member.Number] =
          llvm::any_of(Member.Has.Names, [&](size_t I) { return isNamed(Member.Text[I]); });
      if (Needed[Member.Number])
        for (size_t I : Member.Has.Types)
          Words.insert(wordOf(Member.Text[I]));
    }
    // The first use of an unknown type decides what stands in for it, so that use has to stay. The
    // token after it tells a protocol from a class of the same name.
    llvm::DenseSet<std::pair<const clang::IdentifierInfo *, unsigned>> Seen;
    for (const auto &[Number, Text, Has] : Foreign)
      for (size_t I : Has.Types)
        if (I + 1 < Text.size() && Words.contains(wordOf(Text[I])) &&
            Seen.insert({wordOf(Text[I]), Text[I + 1].getKind()}).second)
          Needed.set(Number);
    return std::move(Needed);
  }

private:
  struct Candidate {
    size_t Number;
    Heading Text;
    Parts Has;
  };

  Heading tokens(TokenRange Range) const {
    return Heading(File.List).slice(Range.Begin, Range.End - Range.Begin);
  }

  void noteCode(TokenRange Range) {
    for (const clang::Token &Token : tokens(Range))
      if (const auto *Word = wordOf(Token); Word && Words.insert(Word).second)
        Stems.insert(stem(Word->getName()));
  }

  bool isNamed(const clang::Token &Token) const {
    const clang::IdentifierInfo *Word = wordOf(Token);
    return !Word || isImplied(Word->getName()) || Stems.contains(stem(Word->getName()));
  }

  const RepairedTokens &File;
  llvm::BitVector Needed;
  std::vector<Candidate> Foreign;
  /// The words of what is kept.
  llvm::DenseSet<const clang::IdentifierInfo *> Words;
  llvm::StringSet<> Stems;
};

} // namespace

void pruneMembers(RepairedTokens &File) {
  llvm::BitVector Needed = Usage(File).run();
  std::vector<clang::Token> List;
  std::vector<MemberRange> Members;
  List.reserve(File.List.size());
  size_t Read = 0;
  auto Synthesized = File.Synthesized.begin();
  auto CopyUpTo = [&](size_t End) {
    for (; Synthesized != File.Synthesized.end() && *Synthesized < End; ++Synthesized)
      *Synthesized -= Read - List.size();
    llvm::append_range(List, ArrayRef(File.List).slice(Read, End - Read));
    Read = End;
  };
  for (auto [Number, Member] : llvm::enumerate(File.Members)) {
    auto [Begin, End] = Member.Heading;
    CopyUpTo(Begin);
    if (Needed[Number]) {
      Members.push_back(Member);
      Members.back().Heading = {List.size(), List.size() + End - Begin};
    } else {
      // Token repair ends each declaration with a semicolon.
      Read = End + 1;
    }
  }
  CopyUpTo(File.List.size());
  File.List = std::move(List);
  File.Members = std::move(Members);
}

} // namespace catscan
