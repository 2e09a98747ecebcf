#include "Checks/Contest.h"

#include "Model/Package.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "System/SystemPaths.h"

namespace catscan {
namespace {

using Place = DeclarationKind;

/// Before formal protocols had optional methods, the SDK listed callbacks in categories on
/// NSObject. Nothing implements those.
bool isInformalProtocol(const Declaration &D) {
  return D.Class == "NSObject" &&
         llvm::any_of(ArrayRef<StringRef>{"Delegate", "DataSource", "Notifications", "Validation",
                                          "Responder", "Owner", "Client", "Callbacks"},
                      [&](StringRef Word) { return D.Container.str().contains(Word); });
}

/// Any library's headers may be given as the system's, and its sources then implement them.
bool isApples(const Declaration &D) {
  return D.System && providerOf(D.Where.File.str()) == Provider::Apple;
}

/// Whether the program holds, or may hold, a class's methods that catscan has not read.
bool hasUnseenMethods(const Graph &G, const ClassNode &Class) {
  return G.isUnseen(Class) || Class.Info.System;
}

std::optional<Contest> judge(const Graph &G, const ClassNode &Class, Message M,
                             ArrayRef<Definition> All) {
  bool IsClassSide = M.Side == MethodSide::Class;
  if ((IsClassSide && M.Selector == "load") || M.Selector.str().starts_with(".cxx_") ||
      (All.size() == 1 && !All.front().inCategory()) ||
      llvm::all_of(All, [](const Definition &D) { return D.isSystem(); }))
    return std::nullopt;

  Contest C{.Selector = M};
  bool Initialize = IsClassSide && M.Selector == "initialize";
  bool HasOwn =
      llvm::any_of(All, [](const Definition &D) { return !D.inCategory() || D.isSystem(); });
  if (!HasOwn && hasUnseenMethods(G, Class)) {
    for (const Definition &D : All)
      for (const Declaration &Seen : G.declarations(D))
        if ((!C.Promised || C.Promised->Kind == Place::SystemList) && !Initialize &&
            Seen.Class == Class.name() && promisesUnseenMethod(G, Seen))
          C.Promised = Seen;
    C.WithUnseen = C.Promised ||
                   (G.isUnseen(Class) && (Initialize || (!IsClassSide && M.Selector == "dealloc")));
  }
  if (All.size() == 1 && !C.WithUnseen)
    return std::nullopt;
  C.Rivals = resolve(G, Class, M);
  if (C.Rivals.Ranked.size() == 1 && !C.WithUnseen)
    return std::nullopt;

  using Kind = ContestKind;
  C.Kind = Initialize ? Kind::Initialize : (HasOwn || C.WithUnseen ? Kind::Shadow : Kind::Clash);
  C.Deliberate = C.Rivals.Ranked.front().Entry->Deliberate &&
                 llvm::count_if(C.Rivals.Ranked, [](const Definition &D) {
                   return D.inCategory() && !D.isSystem();
                 }) == 1;
  return C;
}

/// Names each rival. Those that would read the same get their files.
std::vector<std::string> mentionAll(ArrayRef<Definition> Rivals) {
  std::vector<std::string> Mentions;
  llvm::StringMap<unsigned> Uses;
  for (const Definition &D : Rivals)
    ++Uses[Mentions.emplace_back(mention(D))];
  for (auto [Mention, D] : llvm::zip(Mentions, Rivals))
    if (Uses[Mention] > 1 && !D.Owner->isBinary())
      Mention += " in " + displayPath(D.Entry->Where.File);
    else if (Uses[Mention] > 1 && D.Owner == Rivals.front().Owner && &D != &Rivals.front())
      Mention = "another " + D.spell();
  return Mentions;
}

} // namespace

bool promisesUnseenMethod(const Graph &G, const Declaration &D) {
  const ClassNode *Class = G.find(D.Class);
  if (!Class || !hasUnseenMethods(G, *Class))
    return false;
  if (D.Kind == Place::Interface || D.Kind == Place::Protocol || D.Kind == Place::SystemList)
    return true;
  // Anyone can declare a category or an extension; only the class's owner vouches for one.
  if (Class->Info.System ? !D.System : D.Where.File != Class->Info.Where.File)
    return false;
  // A category of that name keeps the promise, unless it only borrows the name of one of Apple's.
  return D.Kind == Place::Extension ||
         (!isInformalProtocol(D) && llvm::none_of(Class->Categories, [&](const LinkedImpl *P) {
           return P->Impl->Category == D.Container && (P->Image->System || !isApples(D));
         }));
}

std::vector<Contest> findContests(const Graph &G) {
  std::vector<Contest> Contests;
  for (const ClassNode *Class : G.classes()) {
    // Without a category, a selector can be there twice only if a linker merged one in.
    auto IsOurs = [](const LinkedImpl *P) { return !P->Image->System; };
    if (llvm::none_of(Class->Categories, IsOurs) &&
        llvm::none_of(Class->Bodies,
                      [&](const LinkedImpl *P) { return IsOurs(P) && P->isBinary(); }))
      continue;
    for (const auto &[Selector, All] : G.methods(*Class))
      if (std::optional<Contest> C = judge(G, *Class, Selector, All))
        Contests.push_back(std::move(*C));
  }
  return Contests;
}

std::string mention(const Definition &D) {
  const Location &Where = D.Entry->Where;
  Name Origin = packageByLayout(Where.File).Title;
  if (Origin.empty() && D.Owner->isBinary())
    Origin = fileName(Where.File);
  return Origin.empty() ? D.spell() : text("{0} from {1}", D.spell(), Origin);
}

Finding describeContest(const Graph &G, const Contest &C, StringRef Unseen) {
  const Resolution &R = C.Rivals;
  const Definition &First = R.Ranked.front();
  // A class that is only imported is not the importer's, whoever's it is.
  bool Imported = C.WithUnseen && R.Class->Info.Where.File.empty();
  Finding F{.Subject = spell(C.Selector.Side, R.Class->name(), C.Selector.Selector),
            .Winner = R.winner() ? First.spell() : "",
            .Confidence = R.Confidence,
            .ConcernsApp = Imported || (R.Class->Info.System && C.Kind != ContestKind::Clash)};
  // People act on source, so a winner in a binary is reported at a rival that has a line.
  auto Anchor = llvm::find_if(R.Ranked, [](const Definition &D) { return !D.Owner->isBinary(); });
  if (Anchor == R.Ranked.end())
    Anchor = R.Ranked.begin();
  F.Where = Anchor->Entry->Where;

  for (auto [Index, D] : llvm::enumerate(R.Ranked)) {
    F.Participants.push_back({D.spell(), D.Entry->Where});
    if (Index >= R.Candidates)
      F.Related.push_back({D.Entry->Where, "never runs: " + whyItLoses(G, D, First)});
    else if (&D != &*Anchor)
      F.Related.push_back({D.Entry->Where, D.spell() + (R.winner() ? " wins" : " may win")});
  }

  std::vector<std::string> Mentions = mentionAll(R.Ranked);
  ArrayRef<std::string> Winners = ArrayRef(Mentions).take_front(R.Candidates);
  std::vector<std::string> Losers(Mentions.rbegin(), Mentions.rend() - R.Candidates);
  if (C.WithUnseen)
    Losers.insert(Losers.begin(), Unseen.str());
  F.Message = Losers.empty() ? text("{0} clash", prose(Winners))
                             : text("{0} replaces {1}", prose(Winners, "or"), prose(Losers));
  if (!R.winner())
    F.Message += ", and which one wins is not known";
  return F;
}

} // namespace catscan
