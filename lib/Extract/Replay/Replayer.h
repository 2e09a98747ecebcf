// Takes Clang through one source file: it replays the segments that it can, and lets Clang parse
// the others while it records them.
#pragma once

#include "Extract/Replay/BoundaryTracker.h"
#include "Extract/Replay/HeaderSegment.h"

#include "clang/Parse/Parser.h"

namespace catscan::replay {

class Replayer : public clang::PPCallbacks {
public:
  Replayer(clang::Parser &Parser, ReplayState &State);

  /// Parses `Prelude`, which stands for the command line, and then `Main`. It stops at an error, or
  /// if other modules are wanted. False if the session is unfit for use, as `HasUnrecoverableError`
  /// says after some errors.
  bool run(clang::FileID Main, clang::FileID Prelude,
           llvm::function_ref<bool()> HasUnrecoverableError);

private:
  /// Whether the rest of the file is of no use.
  bool isAbandoned() const;
  /// Whether Clang has reached the end of the source. It then frees that file's lexer, and unlike
  /// for a header it does not say so.
  bool hasEnded() const;

  /// A file that is being read. Replays need no lexer, so it gets one only if Clang must read it.
  struct IncludeFrame : Includer {
    /// Where its next segment starts. Null in a file that is never replayed.
    SegmentStart *NextStart = nullptr;
    clang::Lexer *Lexer = nullptr;
    /// The lexer is not at `NextStart`.
    bool LexerIsStale = false;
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
  void PragmaDirective(clang::SourceLocation Where,
                       clang::PragmaIntroducerKind Introducer) override;
  void PragmaDiagnosticPush(clang::SourceLocation Where, StringRef Namespace) override;
  void PragmaDiagnosticPop(clang::SourceLocation Where, StringRef Namespace) override;
  void PragmaDiagnostic(clang::SourceLocation Where, StringRef Namespace,
                        clang::diag::Severity Severity, StringRef Flag) override;

  void skipToEnd();
  void pause();
  void beginSegment(SegmentStart *From);
  void endSegment();
  void advance();
  HeaderSegment *findReplayable(const IncludeFrame &Top);
  bool include(const IncludeDirective &Directive);
  void pushFrame(const IncludeResult &Header);
  void syncLexers(unsigned Offset, const SegmentStart &Within);

  clang::Parser &Parser;
  clang::Preprocessor &PP;
  clang::SourceManager &Sources;
  ReplayState &State;
  BoundaryTracker Boundaries;
  std::vector<IncludeFrame> Frames;
  llvm::DenseSet<const clang::FileEntry *> Entered;

  /// The segment that Clang is parsing and its start, while it may still be replayable.
  std::unique_ptr<HeaderSegment> Recording;
  SegmentStart *Start = nullptr;
  int DiagnosticDepth = 0;

  /// The header that Clang is about to enter.
  const IncludeResult *Entering = nullptr;
  /// A token that stops the parser is on its way.
  bool PausePending = false;
  bool InHasIncludeNext = false;
  /// A file has begun or ended, and the preprocessor has yet to say that it was a real one.
  int UnconfirmedFileChanges = 0;
  bool Poisoned = false;
};

} // namespace catscan::replay
