// One Clang that parses many files in turn, and remembers their headers.
#pragma once

#include "Extract/Parser.h"

namespace clang {
class HeaderSearchOptions;
} // namespace clang

namespace catscan::replay {

class Session {
public:
  /// `Shared` has no input, search path, command-line macro or forced include. Null if Clang
  /// rejects it.
  static std::unique_ptr<Session> create(const clang::CompilerInvocation &Shared,
                                         const CompileStep &First);
  ~Session();

  /// Whether all that it has learnt of the disk holds in a working directory.
  bool worksIn(Path Directory) const;

  /// `Prelude` holds the directives that the step's command line stands for. `Search` must outlive
  /// the session. After an empty result, the session must not be used again.
  std::optional<Extraction> parse(const CompileStep &Step, const clang::HeaderSearchOptions &Search,
                                  StringRef Prelude);

  /// Roughly the bytes that it holds. Each file adds some.
  size_t size() const;

private:
  struct Parts;
  explicit Session(std::unique_ptr<Parts> Own);

  std::unique_ptr<Parts> Own;
};

} // namespace catscan::replay
