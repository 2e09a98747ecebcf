// Parses many files with the results of `parse`, but reads each header only once for each way in
// which it can be read. docs/performance.md tells how.
#pragma once

#include "Extract/Parser.h"

#include <list>
#include <map>

namespace catscan {
namespace replay {
struct OtherModules;
} // namespace replay

class FastParser {
public:
  /// It forgets what it knows whenever that takes more than `MemoryLimit` bytes. Files must not
  /// change while it lives.
  FastParser(ParseOptions Options, size_t MemoryLimit);
  ~FastParser();

  /// Empty if the step is left to `parse`: it has an error, or something that is never replayed.
  /// The lists of files may hold more than `parse` gives, and are not sorted.
  std::optional<Extraction> parse(const CompileStep &Step);

private:
  struct Command;
  struct Slot;

  const Command &commandFor(const CompileStep &Step, ArrayRef<std::string> Flags);
  bool choose(const CompileStep &Step, const Command &How, const replay::OtherModules &Wanted,
              ArrayRef<std::vector<Name>> Tried);
  void penalise();
  void trim();
  std::optional<Extraction> replay(const CompileStep &Step, const Command &How, StringRef Prelude);

  const ParseOptions Options;
  const size_t MemoryLimit;
  llvm::StringMap<std::unique_ptr<Command>> Commands;
  /// The most recently used comes first.
  std::list<Slot> Sessions;
  /// How often a session with these modules has been missed.
  std::map<std::pair<Name, std::vector<Name>>, unsigned> Demand;
  /// A failure costs a session, so after each, more files are declined without trying.
  unsigned Penalty = 0;
  unsigned Declining = 0;
};

} // namespace catscan
