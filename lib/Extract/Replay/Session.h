// One Clang that parses many files in turn, and remembers their headers.
#pragma once

#include "Extract/Parser.h"

#include <variant>

namespace clang {
class HeaderSearchOptions;
} // namespace clang

namespace catscan::replay {

/// The file needs a session with other modules.
struct NeedsOtherModules {
  /// Those that it was seen to import, sorted.
  std::vector<Name> Imported;
  /// It may well import more.
  bool OrMore = false;
};

/// The file has an error, or something that is never replayed.
struct Declined {
  /// Otherwise the session must not be used again.
  bool SessionIntact = false;
};

using ParseOutcome = std::variant<Extraction, NeedsOtherModules, Declined>;

class Session {
public:
  /// `Shared` has no input or forced include; nor, unless modules are on, a search path or macros.
  /// Null if Clang rejects it.
  static std::unique_ptr<Session> create(const clang::CompilerInvocation &Shared,
                                         ArrayRef<Name> Modules, const CompileStep &First,
                                         const ParseOptions &Settings);
  ~Session();

  /// Whether all that it has learnt of the disk holds in a working directory.
  bool worksIn(Path Directory) const;

  /// `Prelude` holds the directives that the step's command line stands for. `Search` must outlive
  /// the session.
  ParseOutcome parse(const CompileStep &Step, const clang::HeaderSearchOptions &Search,
                     StringRef Prelude);

  /// Roughly the bytes that it holds. Each file adds some.
  size_t size() const;

private:
  struct Impl;
  explicit Session(std::unique_ptr<Impl> Self);

  std::unique_ptr<Impl> Self;
};

} // namespace catscan::replay
