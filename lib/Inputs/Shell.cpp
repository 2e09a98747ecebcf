#include "Inputs/Shell.h"

#include "llvm/ADT/StringExtras.h"

namespace catscan {
namespace {

class LineSplitter {
public:
  explicit LineSplitter(StringRef &Text) : Text(Text) {}

  std::vector<ShellCommand> run() {
    while (!atLineEnd())
      step();
    Text.consume_front("\n");
    endCommand();
    return std::move(Commands);
  }

private:
  bool atLineEnd() const { return Text.empty() || Text.front() == '\n'; }

  char take() {
    char C = Text.front();
    Text = Text.drop_front();
    return C;
  }

  void step() {
    switch (char C = take()) {
    case ' ':
    case '\t':
      return endWord();
    case '&':
    case '|':
    case ';':
      return endCommand();
    case '(':
    case ')':
      // Inside a word, as in an unquoted `-DSIZE=(4)`, a pair of brackets is text.
      if (C == '(' ? !InWord : !HasBracket)
        return endCommand();
      return append(C);
    case '<':
    case '>':
      return redirection();
    case '\\':
      if (!Text.consume_front("\n") && !Text.empty())
        append(take());
      return;
    case '\'':
    case '"':
      return quotation(C);
    case '$':
    case '`':
      return substitution(C);
    case '*':
      Expands |= !Word.starts_with("-");
      return append(C);
    case '#':
      if (InWord)
        return append(C);
      Text = Text.substr(Text.find('\n'));
      return;
    default:
      append(C);
      StringRef Plain = Text.take_while([](char Next) {
        return llvm::isAlnum(Next) || Next == '/' || Next == '-' || Next == '.' || Next == '_';
      });
      Word += Plain;
      Text = Text.drop_front(Plain.size());
    }
  }

  void quotation(char Quote) {
    InWord = true;
    while (!atLineEnd()) {
      char C = take();
      if (C == Quote)
        return;
      if (Quote == '"' && (C == '$' || C == '`'))
        substitution(C);
      else if (Quote == '\'' || C != '\\' || Text.empty())
        append(C);
      else if (!Text.consume_front("\n"))
        append(StringRef("\"\\$`").contains(Text.front()) ? take() : C);
    }
    Current.OpenQuote = true;
  }

  /// Keeps `$name`, `$(command)` and a command in backquotes as text of the current word.
  void substitution(char Opening) {
    append(Opening);
    if (atLineEnd())
      return;
    char Next = Text.front();
    if (Opening == '$' && Next != '(') {
      Expands |= llvm::isAlpha(Next) || Next == '_' || Next == '{';
      return;
    }
    Expands = true;
    char Closing = Opening == '`' ? '`' : ')';
    do
      append(take());
    while (!atLineEnd() && Word.back() != Closing);
  }

  void redirection() {
    if (llvm::all_of(Word, llvm::isDigit)) {
      Word.clear();
      InWord = false;
    }
    endWord();
    Text = Text.ltrim("<>&");
    Redirected = true;
  }

  void append(char C) {
    Word.push_back(C);
    HasBracket |= C == '(';
    InWord = true;
  }

  void endWord() {
    if (!InWord)
      return;
    if (!Redirected) {
      if (Expands && Current.Unexpanded.empty())
        Current.Unexpanded = Word;
      Current.Argv.push_back(Word);
    }
    Word.clear();
    InWord = HasBracket = Expands = Redirected = false;
  }

  void endCommand() {
    endWord();
    if (!Current.Argv.empty())
      Commands.push_back(std::move(Current));
    Current = {};
  }

  StringRef &Text;
  std::vector<ShellCommand> Commands;
  ShellCommand Current;
  std::string Word;
  bool InWord = false;
  bool HasBracket = false;
  bool Expands = false;
  bool Redirected = false;
};

} // namespace

std::vector<ShellCommand> takeShellLine(StringRef &Text) { return LineSplitter(Text).run(); }

Words shellWords(StringRef Text) {
  std::vector<ShellCommand> Commands = takeShellLine(Text);
  return Commands.empty() ? Words() : std::move(Commands.front().Argv);
}

} // namespace catscan
