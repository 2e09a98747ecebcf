#include "Support/PathPatterns.h"

#include "Support/Files.h"
#include "Support/MacNames.h"
#include "Support/Repository.h"
#include "Support/Text.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace catscan {
namespace fs = llvm::sys::fs;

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
    New.Names.push_back({.Text = "**"});
  for (StringRef Title : llvm::split(Rest, '/')) {
    if (Title == "..")
      return makeError("'{0}' leads out of the configuration's folder", Pattern);
    if (Title.empty() || Title == ".")
      continue;
    Part &Added = New.Names.emplace_back(Part{.Text = Title});
    if (Title == "**")
      continue;
    if (Error Failed = llvm::GlobPattern::create(Title).moveInto(Added.Glob))
      return makeError("'{0}' is not a pattern: {1}", Pattern, llvm::toString(std::move(Failed)));
    Added.Folded =
        llvm::expectedToOptional(llvm::GlobPattern::create(Name(foldedName(Title)).str()));
  }
  Patterns.push_back(std::move(New));
  return Error::success();
}

bool PathPatterns::Part::matches(Path File, StringRef FoldedName) const {
  if (!Glob || Glob->match(File.str().rsplit('/').second))
    return true;
  if (!Folded || !Folded->match(FoldedName))
    return false;
  return isLiteral() ? fs::equivalent(absolutePath(Text, parentOf(File)).str(), File.str())
                     : ignoresCase(File);
}

/// Empty unless `File` is spelt as lying below `Top`.
PathPatterns::Trail PathPatterns::trailOf(Path Top, Path File) {
  Trail Names;
  if (!Top.empty() && isUnder(File.str(), Top.str()))
    for (; File.str().size() > Top.str().size(); File = parentOf(File))
      Names.emplace_back(File, foldedName(fileName(File)));
  std::ranges::reverse(Names);
  return Names;
}

bool PathPatterns::matches(ArrayRef<Part> Names, const Trail &File) {
  // Bit N: the names so far can have used up the first N of the pattern.
  llvm::SmallBitVector Reached(Names.size() + 1);
  Reached.set(0);
  for (auto Step = File.begin();; ++Step) {
    for (size_t I = 0; I < Names.size(); ++I)
      if (Reached[I] && !Names[I].Glob)
        Reached.set(I + 1);
    if (Reached[Names.size()] || Reached.none() || Step == File.end())
      return Reached[Names.size()];
    llvm::SmallBitVector Next(Reached.size());
    for (unsigned I : Reached.set_bits())
      if (Names[I].matches(Step->first, Step->second))
        Next.set(Names[I].Glob ? I + 1 : I);
    Reached = Next;
  }
}

const PathPatterns::Start &PathPatterns::startOf(const Entry &Pattern) const {
  Start &Found = Pattern.Resolved;
  if (Found.From == Folder)
    return Found;
  Found = {.From = Folder};
  // A pattern that matches at every depth also matches at the top.
  while (Found.Taken < Pattern.Names.size() && !Pattern.Names[Found.Taken].Glob)
    ++Found.Taken;
  Path Top = realPath(Folder);
  Path Spelt = Top;
  for (; Found.Taken < Pattern.Names.size() && Pattern.Names[Found.Taken].isLiteral();
       ++Found.Taken)
    Spelt = absolutePath(Pattern.Names[Found.Taken].Text, Spelt);
  if (!Top.empty() && Spelt != Top)
    Found.Real = realPath(Spelt);
  // A link to a folder above would take in all that there is.
  if (!Found.Real.empty() && isUnder(Top.str(), Found.Real.str()))
    Found.Real = {};
  Found.Elsewhere = !Found.Real.empty() && Found.Real != Spelt;
  return Found;
}

static bool hasHardLinks(StringRef File) {
  fs::file_status Status;
  return !fs::status(File, Status) && fs::is_regular_file(Status) && Status.getLinkCount() > 1;
}

bool PathPatterns::matchesHardLink(const Entry &Pattern, Path File) const {
  const Start &At = startOf(Pattern);
  std::optional<FileSet> &Linked = Pattern.Resolved.Linked;
  if (!Linked) {
    FileSet &Files = Linked.emplace();
    auto Add = [&](StringRef Found, fs::file_type) {
      if (hasHardLinks(Found) &&
          matches(ArrayRef(Pattern.Names).drop_front(At.Taken), trailOf(At.Real, Found)))
        Files.insert(Found);
    };
    if (isFile(At.Real))
      Add(At.Real.str(), fs::file_type::regular_file);
    else if (isUnder(At.Real.str(), realPath(Folder).str()) && !At.Real.empty())
      visitBelow(At.Real, Add);
  }
  return Linked->contains(File);
}

bool PathPatterns::contains(Path File) const {
  if (Patterns.empty() || Folder.empty() || File.empty())
    return false;
  File = containerOf(File);
  Path Real = realPath(File);
  Path RealFolder = realPath(Folder);
  llvm::SmallVector<Trail, 2> Spellings;
  if (isUnder(File.str(), Folder.str()))
    Spellings.push_back(trailOf(Folder, File));
  if (!Real.empty() && !RealFolder.empty() && (Real != File || RealFolder != Folder) &&
      isUnder(Real.str(), RealFolder.str()))
    Spellings.push_back(trailOf(RealFolder, Real));
  bool HardLinked = hasHardLinks(File.str());

  for (const Entry &Pattern : llvm::reverse(Patterns)) {
    const Start &At = startOf(Pattern);
    if (llvm::any_of(Spellings, [&](const Trail &T) { return matches(Pattern.Names, T); }) ||
        (At.Elsewhere && isUnder(Real.str(), At.Real.str()) &&
         matches(ArrayRef(Pattern.Names).drop_front(At.Taken), trailOf(At.Real, Real))) ||
        (HardLinked && matchesHardLink(Pattern, File)))
      return !Pattern.Negated;
  }
  return false;
}

} // namespace catscan
