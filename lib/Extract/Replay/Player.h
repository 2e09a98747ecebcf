// Takes Clang through one source file: it replays the passages that it can, and lets Clang parse
// the others while it records them.
#pragma once

#include "Extract/Replay/Outline.h"
#include "Extract/Replay/Passage.h"

#include "clang/Parse/Parser.h"

namespace catscan::replay {

class Player : public clang::PPCallbacks {
public:
  Player(clang::Parser &Parser, Memory &Known);

  /// Parses `Prelude`, which stands for the command line, and then `Main`. It stops at an error, or
  /// if other modules are wanted. False if the session is unfit for use, as `IsHarmed` says after
  /// some errors.
  bool play(clang::FileID Main, clang::FileID Prelude, llvm::function_ref<bool()> IsHarmed);

private:
  /// Whether the rest of the file is of no use.
  bool isAbandoned() const;
  /// Whether Clang has reached the end of the source. It then frees that file's lexer, and unlike
  /// for a header it does not say so.
  bool hasEnded() const;

  /// A file that is being read. Replays need no lexer, so it gets one only if Clang must read it.
  struct Frame : Asker {
    /// Where its next passage starts. Null in a file that is never replayed.
    Place *At = nullptr;
    clang::Lexer *Lexer = nullptr;
    /// The lexer is not at `At`.
    bool Behind = false;
    /// Included in the midst of a declaration.
    bool Embedded = false;
  };

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &Directive,
                          StringRef Spelling, bool Angled, clang::CharSourceRange Range,
                          clang::OptionalFileEntryRef File, StringRef SearchPath,
                          StringRef RelativePath, const clang::Module *Module, bool Imported,
                          clang::SrcMgr::CharacteristicKind Kind) override;
  void FileSkipped(const clang::FileEntryRef &File, const clang::Token &Spelling,
                   clang::SrcMgr::CharacteristicKind Kind) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID Previous,
                        clang::SourceLocation Where) override;
  void FileChanged(clang::SourceLocation Where, FileChangeReason Reason,
                   clang::SrcMgr::CharacteristicKind Kind, clang::FileID Previous) override;
  void HasInclude(clang::SourceLocation Where, StringRef Spelling, bool Angled,
                  clang::OptionalFileEntryRef File,
                  clang::SrcMgr::CharacteristicKind Kind) override;
  void EmbedDirective(clang::SourceLocation Hash, StringRef Spelling, bool Angled,
                      clang::OptionalFileEntryRef File,
                      const clang::LexEmbedParametersResult &Parameters) override;
  void MacroDefined(const clang::Token &Macro, const clang::MacroDirective *Directive) override;
  void MacroUndefined(const clang::Token &Macro, const clang::MacroDefinition &Old,
                      const clang::MacroDirective *Directive) override;
  void MacroExpands(const clang::Token &Macro, const clang::MacroDefinition &Definition,
                    clang::SourceRange Range, const clang::MacroArgs *Arguments) override;
  void PragmaDirective(clang::SourceLocation Where, clang::PragmaIntroducerKind How) override;
  void PragmaDiagnosticPush(clang::SourceLocation Where, StringRef Namespace) override;
  void PragmaDiagnosticPop(clang::SourceLocation Where, StringRef Namespace) override;
  void PragmaDiagnostic(clang::SourceLocation Where, StringRef Namespace,
                        clang::diag::Severity Severity, StringRef Flag) override;

  void skipToEnd();
  void pause();
  void beginPassage(Place *From);
  void endPassage();
  void advance();
  Passage *choose(const Frame &Top);
  bool include(const Inclusion &Directive);
  void push(const Answer &Header);
  void handOver(unsigned Offset, const Place &Within);

  clang::Parser &Parser;
  clang::Preprocessor &PP;
  clang::SourceManager &Sources;
  Memory &Known;
  Outline Shape;
  std::vector<Frame> Frames;
  llvm::DenseSet<const clang::FileEntry *> Entered;

  /// The passage that Clang is parsing and its start, while it may still be replayable.
  std::unique_ptr<Passage> Recording;
  Place *Start = nullptr;
  int DiagnosticDepth = 0;

  /// The header that Clang is about to enter.
  const Answer *Entering = nullptr;
  /// A token that stops the parser is on its way.
  bool Pausing = false;
  bool ProbesNext = false;
  /// A file has begun or ended, and the preprocessor has yet to say that it was a real one.
  int Unexplained = 0;
  bool Spoilt = false;
};

} // namespace catscan::replay
