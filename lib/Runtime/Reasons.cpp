#include "Runtime/Reasons.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

Confidence isLinked(const Member &M) {
  return Confidence::assuming(M.Doubtful ? text("{0} is linked", describe(M)) : "");
}

std::string describe(const Member &M) {
  bool NamesArchive = M.Archive.empty() || M.File.str().starts_with(M.Archive.str());
  return NamesArchive ? fileName(M.File).str()
                      : text("{0} in {1}", fileName(M.File), fileName(M.Archive));
}

std::string describe(const LinkedImage &In) {
  return In.File.empty() ? "the sources" : fileName(In.File).str();
}

static std::string whyWithinImage(const LinkedImpl &Loser, const LinkedImpl &Winner) {
  if (Loser.Image->Product &&
      (!Loser.Image->Step || (&Loser > &Winner && Loser.Image->Assumption.empty())))
    return text("{0} lists its category before the winner's", describe(*Loser.Image));
  std::string Order =
      Loser.From == Winner.From
          ? text("it comes first in {0}", describe(*Loser.From))
          : text("{0} is linked before {1}", describe(*Loser.From), describe(*Winner.From));
  if (&Loser < &Winner)
    return Winner.From->Facts->Bitcode && !Loser.From->Facts->Bitcode
               ? text("{0} is bitcode, which links after all native objects",
                      describe(*Winner.From))
               : Order;
  if (Winner.Impl->OnSwiftStub)
    return "categories on Swift stub classes attach last";
  if (Loser.Image->LinkedBy == Linker::Lld)
    return "lld's category merging puts the earlier category first";
  return text(
      "ld64 merges it into an earlier category, but leaves {0} in place because of its +load",
      spell(*Winner.Impl));
}

std::string whyItLoses(const Graph &G, const Definition &Loser, const Definition &Winner) {
  const LinkedImpl &L = *Loser.Owner;
  const LinkedImpl &W = *Winner.Owner;
  if (&L == &W)
    return text("the linker merged both into one list in {0}, where the first entry wins",
                describe(*L.Image));
  if (!L.Impl->IsCategory)
    return Loser.inCategory()
               ? "the linker merged it into the class, and a category beats its class"
               : "a category always beats its class";
  if (L.Image->System)
    return "a program's categories attach after the system's";
  if (L.Image == W.Image)
    return whyWithinImage(L, W);
  const Loaded &LoserPlace = G.placeOf(*L.Image);
  const Loaded &WinnerPlace = G.placeOf(*W.Image);
  if (&LoserPlace < &WinnerPlace || LoserPlace.Root != WinnerPlace.Root)
    return text(
        "the linker merges it into its class in {0}, so any other image's category beats it",
        describe(*L.Image));
  if (WinnerPlace.Late && !LoserPlace.Late)
    return text("{0} is loaded after launch, so its categories attach last", describe(*W.Image));
  if (W.Image == WinnerPlace.Root)
    return text("{0} beats the libraries that it loads, such as {1}", describe(*W.Image),
                describe(*L.Image));
  return text("{0} is loaded before {1}, and the first library loaded wins", describe(*W.Image),
              describe(*L.Image));
}

} // namespace catscan
