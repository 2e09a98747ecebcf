// Passes over missing headers, and notices where a macro of theirs may have left code out.
#pragma once

#include "Extract/Tolerant/Loss.h"

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

class MissingHeaders : public clang::PPCallbacks {
public:
  explicit MissingHeaders(clang::Preprocessor &PP) : PP(PP) {}

  /// Call with each token that the preprocessor gives.
  void follow(const clang::Token &Token) { Here.pass(Token); }

  /// See `Preprocessed`.
  std::vector<Loss> Methods;
  std::vector<Loss> Statements;

  bool FileNotFound(StringRef File) override;
  void If(clang::SourceLocation Where, clang::SourceRange Test, ConditionValueKind Value) override;
  void Ifdef(clang::SourceLocation Where, const clang::Token &Word,
             const clang::MacroDefinition &Macro) override;
  void Ifndef(clang::SourceLocation Where, const clang::Token &Word,
              const clang::MacroDefinition &Macro) override;
  void Elif(clang::SourceLocation Where, clang::SourceRange Test, ConditionValueKind Value,
            clang::SourceLocation Start) override;
  void Endif(clang::SourceLocation Where, clang::SourceLocation Start) override;
  void MacroDefined(const clang::Token &Word, const clang::MacroDirective *Macro) override;
  void MacroUndefined(const clang::Token &Word, const clang::MacroDefinition &Macro,
                      const clang::MacroDirective *Undefinition) override;
  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation End) override;

private:
  /// Where among implementations and braces a run of tokens has arrived.
  struct Position {
    void pass(const clang::Token &Token);

    bool InImplementation = false;
    const clang::IdentifierInfo *Class = nullptr;
    int Braces = 0;
    bool AfterAt = false;
    bool AtName = false;
  };

  /// An `#if` with its `#elif` and `#else` branches.
  struct Conditional {
    clang::SourceLocation Where;
    /// The unknown macro that decided it, if any.
    StringRef Unknown;
  };

  /// The unknown macro on which a word's value rests, or with `Tested` its being defined; or "".
  StringRef unknownBehind(StringRef Word, bool Tested, llvm::StringSet<> &Seen) const;
  /// The same for the directive at a place.
  StringRef unknownAt(clang::SourceLocation Directive) const;
  void noteSetting(StringRef Macro);
  void readSkipped(clang::SourceRange Range, const Conditional &By);

  clang::Preprocessor &PP;
  Position Here;
  /// The folders and names of the missing headers that may set a library's switches.
  llvm::StringSet<> Libraries;
  /// The macros that are set under an unknown macro, each with that macro.
  llvm::StringMap<StringRef> Switches;
  llvm::SmallVector<Conditional> Open;
  /// Clang reports an `#endif` before the range that it ends.
  Conditional Closed;
  clang::SourceLocation ClosedAt;
};

} // namespace catscan
