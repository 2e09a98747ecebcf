#include "Support/PathPatterns.h"

#include "Support/Repository.h"
#include "Support/Text.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace catscan {

// Every file is tried on every pattern.
static constexpr size_t MaxPatterns = 10'000;
static constexpr size_t MaxPatternBytes = 1024;

Error PathPatterns::add(StringRef Pattern) {
  if (Patterns.size() == MaxPatterns)
    return makeError("there are more than {0} patterns; name folders instead", MaxPatterns);
  if (Pattern.size() > MaxPatternBytes)
    return makeError("the pattern is longer than {0} bytes", MaxPatternBytes);
  // A GlobPattern points into its text, and a Name lasts.
  StringRef Rest = Name(Pattern).str();
  Entry New{.Negated = Rest.consume_front("!")};
  Rest = Rest.rtrim('/');
  if (Rest.empty())
    return makeError("'{0}' names no path", Pattern);
  if (!Rest.contains('/'))
    New.Names.emplace_back();
  for (StringRef Part : llvm::split(Rest, '/')) {
    if (Part == "..")
      return makeError("'{0}' leads out of the configuration's folder", Pattern);
    if (Part.empty() || Part == ".")
      continue;
    std::optional<llvm::GlobPattern> &Glob = New.Names.emplace_back();
    if (Part != "**")
      if (Error Failed = llvm::GlobPattern::create(Part).moveInto(Glob))
        return makeError("'{0}' is not a pattern: {1}", Pattern, llvm::toString(std::move(Failed)));
  }
  Patterns.push_back(std::move(New));
  return Error::success();
}

bool PathPatterns::Entry::matches(StringRef File) const {
  // Bit N: the names so far can have used up the first N of the pattern.
  llvm::SmallBitVector Reached(Names.size() + 1);
  Reached.set(0);
  while (true) {
    for (size_t I = 0; I < Names.size(); ++I)
      if (Reached[I] && !Names[I])
        Reached.set(I + 1);
    if (Reached[Names.size()] || Reached.none() || File.empty())
      return Reached[Names.size()];
    auto [Part, Rest] = File.split('/');
    File = Rest;
    llvm::SmallBitVector Next(Reached.size());
    for (unsigned I : Reached.set_bits())
      if (!Names[I] || Names[I]->match(Part))
        Next.set(Names[I] ? I + 1 : I);
    Reached = Next;
  }
}

bool PathPatterns::contains(Path File) const {
  if (Patterns.empty())
    return false;
  std::optional<StringRef> Below = pathBelow(Folder, containerOf(File));
  for (const Entry &Pattern : llvm::reverse(Patterns))
    if (Below && Pattern.matches(*Below))
      return !Pattern.Negated;
  return false;
}

} // namespace catscan
