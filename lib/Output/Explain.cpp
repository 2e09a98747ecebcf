#include "Output/Explain.h"

#include "Checks/Contest.h"
#include "Output/JsonFormat.h"
#include "Output/Table.h"
#include "Output/TextFormat.h"
#include "Output/Wording.h"
#include "Runtime/LoadOrder.h"
#include "Support/Text.h"

namespace catscan {
namespace {
namespace json = llvm::json;

std::string spellShort(MethodSide On, Name Selector) { return sign(On) + Selector.string(); }

std::string whyItRuns(const Resolution &R, const Definition &D, const ClassNode &Receiver,
                      Message Sent) {
  std::string Why = R.Ranked.size() == 1 ? "the only implementation"
                    : R.winner()         ? "attached last"
                                         : "may be attached last";
  if (D.Entry->Side != Sent.Side)
    Why += "; a class message falls through to the root class's instance methods";
  else if (R.Class != &Receiver)
    Why += text("; {0} inherits it", Receiver.name());
  if (const std::optional<Clause> &Reason = D.Owner->From->Reason)
    Why += text("; {0} is linked because {1}", render(describe(*D.Owner->From)), render(*Reason));
  return Why;
}

/// A clause for each category with the method that the linker leaves out.
std::vector<std::string> droppedDefinitions(const Graph &G, const ClassNode &Receiver,
                                            Message Sent) {
  std::vector<std::string> Clauses;
  for (const Loaded &L : G.process().Images)
    for (const Member &From : L.Image->Dropped)
      for (const Implementation &Impl : From.Facts->Implementations)
        if (const ClassNode *Class = G.find(Impl.Class);
            Impl.IsCategory && Receiver.isKindOf(*Class))
          for (const Method &M : Impl.Methods)
            if (Message{M.Side, M.Selector} == Sent)
              Clauses.push_back(render(
                  {diag::LeftOut, CodeRef::of(Impl, M), describe(*L.Image), describe(From)}));
  return Clauses;
}

Error noSuchMethod(const Graph &G, const ClassNode &Receiver, Message Sent) {
  if (std::vector<std::string> Dropped = droppedDefinitions(G, Receiver, Sent); !Dropped.empty())
    return makeError("{0}", Dropped.front());
  std::vector<std::string> Known;
  const ClassNode *Unseen = nullptr;
  for (const ClassNode *Class = &Receiver; Class; Class = Class->Super) {
    for (const auto &[M, Definitions] : G.methods(*Class))
      Known.push_back(spellShort(M.Side, M.Selector));
    Unseen = Unseen || !Class->Bodies.empty() ? Unseen : Class;
  }
  return makeError("the program does not implement {0}{1}{2}",
                   spell(Sent.Side, Receiver.name(), Sent.Selector),
                   Unseen ? text(" (the code of {0} cannot be seen)", Unseen->name()) : "",
                   didYouMean(spellShort(Sent.Side, Sent.Selector), Known));
}

struct Row {
  std::string Method;
  Location Where;
  std::string Why;
};

/// The JSON form of an answer, whose first rows are the candidates.
void printAnswer(llvm::raw_ostream &OS, const AnswerFormat &As, StringRef Subject, StringRef Winner,
                 const Confidence &Conf, ArrayRef<Row> Rows, size_t Candidates) {
  printJsonResult(OS, As.Run, [&](json::OStream &J) {
    auto Write = [&](StringRef Key, ArrayRef<Row> Some) {
      J.attributeArray(Key, [&] {
        for (const Row &Each : Some)
          J.value(json::Object{{"method", jsonText(Each.Method)},
                               {"location", jsonLocation(Each.Where)},
                               {"reason", jsonText(Each.Why)}});
      });
    };
    J.attribute("subject", jsonText(Subject));
    J.attribute("winner", jsonTextOrNull(Winner));
    writeConfidence(J, Conf);
    Write("candidates", Rows.take_front(Candidates));
    Write("replaced", Rows.drop_front(Candidates));
  });
}

/// The answer when lookup stops at a method that only a declaration shows.
void explainUnseen(StringRef Subject, Message Sent, const Declaration &Nearer,
                   const Definition &Further, const AnswerFormat &As, llvm::raw_ostream &OS) {
  Row Runs{spell(Sent.Side, Nearer.Class, Sent.Selector), Nearer.Where,
           text("lookup finds it before {0}", spell(Further.code()))};
  Confidence Conf = Confidence::assuming(Clause(diag::UnseenKeepsPromise, Nearer.Class));
  if (As.IsJson)
    return printAnswer(OS, As, Subject, Runs.Method, Conf, Runs, 1);
  OS << printable(text("{0} is answered by {1}", Subject, Runs.Method)) << '\n';
  Table Lines;
  Lines.add({"runs", Runs.Method, Runs.Where.File.empty() ? "" : spell(Runs.Where), Runs.Why});
  Lines.print(OS);
  printConfidence(OS, Conf);
}

/// objc4 realises a class at launch if it, a subclass or one of its categories is non-lazy.
const LinkedImpl *whySetUpAtLaunch(const ClassNode &Class) {
  std::vector<const ClassNode *> Family = {&Class};
  for (size_t I = 0; I < Family.size(); ++I) {
    for (const LinkedImpl *P :
         llvm::concat<const LinkedImpl *const>(Family[I]->Bodies, Family[I]->Categories))
      if (P->Impl->LoadRank != 0)
        return P;
    llvm::append_range(Family, Family[I]->Subclasses);
  }
  return nullptr;
}

/// What becomes of one method: "" if it simply runs.
std::string fateOf(const Graph &G, const LinkedImpl &Owner, const Method &M) {
  if (M.Side == MethodSide::Class && M.Selector == "load")
    return "runs at launch; every +load does";
  Resolution R = resolve(G, G.classOf(Owner), {M.Side, M.Selector});
  if (R.Ranked.size() < 2)
    return M.Synthesised ? "synthesised" : "";
  bool Candidate = llvm::any_of(R.candidates(), [&](const Definition &D) {
    return D.Owner == &Owner ? D.Entry == &M : &G.original(*D.Owner) == &G.original(Owner);
  });
  if (Candidate)
    return catscan::fateOf(R, 0).str();
  return R.winner() ? "replaced by " + spell(R.winner()->code()) : "replaced by a category";
}

void writePart(json::OStream &J, const Graph &G, const LinkedImpl &P) {
  J.attribute("name", jsonText(spell(*P.Impl)));
  J.attribute("location", jsonLocation(P.Impl->Where));
  J.attributeArray("methods", [&] {
    for (const Method &M : P.Impl->Methods)
      J.value(json::Object{{"method", jsonText(spell(*P.Impl, M))},
                           {"location", jsonLocation(M.Where)},
                           {"fate", jsonTextOrNull(fateOf(G, P, M))}});
  });
  J.attributeArray("protocols", [&] {
    for (Name Protocol : P.Impl->Protocols)
      J.value(jsonText(Protocol.str()));
  });
  J.attributeArray("properties", [&] {
    for (const Property &Each : P.Impl->Properties)
      J.value(jsonText(Each.Identifier.str()));
  });
}

void addPart(Table &Rows, const Graph &G, const LinkedImpl &P, std::string Role) {
  Rows.add({});
  Rows.add({spell(*P.Impl), spell(P.Impl->Where), std::move(Role)});
  for (const Method &M : P.Impl->Methods)
    Rows.add({"  " + spellShort(M.Side, M.Selector), spell(M.Where), fateOf(G, P, M)});
  for (Name Protocol : P.Impl->Protocols)
    Rows.add({text("  <{0}>", Protocol), "", "protocol"});
  for (const Property &Each : P.Impl->Properties)
    Rows.add({text("  @property {0}", Each.Identifier), spell(Each.Where),
              P.Impl->IsCategory ? "a category adds no storage or accessors" : ""});
}

} // namespace

std::vector<const ClassNode *> classesPassed(const ClassNode &Receiver, Message Sent,
                                             const Resolution &Found) {
  if (!Found.Class)
    return {};
  const ClassNode *End = Found.Ranked.front().Entry->Side == Sent.Side ? Found.Class : nullptr;
  std::vector<const ClassNode *> Passed;
  for (const ClassNode *Class = &Receiver; Class != End; Class = Class->Super)
    Passed.push_back(Class);
  return Passed;
}

Error explainMethod(const Graph &G, const ClassNode &Class, Message Sent,
                    ArrayRef<Declaration> Declared, const AnswerFormat &As, llvm::raw_ostream &OS) {
  Resolution R = lookUp(G, Class, Sent);
  std::string Subject = spell(Sent.Side, Class.name(), Sent.Selector);
  if (!R.Class) {
    if (As.IsJson)
      printAnswer(OS, As, Subject, "", Confidence::unknown(diag::NotImplemented), {}, 0);
    return noSuchMethod(G, Class, Sent);
  }
  const Definition &First = R.Ranked.front();
  for (const ClassNode *Passed : classesPassed(Class, Sent, R))
    for (const Declaration &D : Declared)
      if (D.Class == Passed->name() && Passed->Bodies.empty() && promisesUnseenMethod(G, D)) {
        explainUnseen(Subject, Sent, D, First, As, OS);
        return Error::success();
      }
  // The class's own method, if only a header shows it.
  std::vector<Declaration> Met = G.declarations(First);
  auto Promised = llvm::find_if(Met, [&](const Declaration &D) {
    return D.Class == R.Class->name() && R.Class->Bodies.empty() && promisesUnseenMethod(G, D);
  });

  std::vector<Row> Rows;
  for (const Definition &D : R.candidates())
    Rows.push_back({spell(D.code()), D.Entry->Where, whyItRuns(R, D, Class, Sent)});
  for (const Definition &D : R.losers())
    Rows.push_back({spell(D.code()), D.Entry->Where, render(whyItLoses(G, D, First))});
  if (Promised != Met.end())
    Rows.push_back({spell(First.Entry->Side, Promised->Class, Sent.Selector), Promised->Where,
                    render(diag::CategoryBeatsClass)});

  if (As.IsJson) {
    printAnswer(OS, As, Subject, R.winner() ? spell(First.code()) : "", R.Confidence, Rows,
                R.Candidates);
    return Error::success();
  }
  OS << printable(R.winner() ? text("{0} is answered by {1}", Subject, spell(First.code()))
                             : text("{0} is answered by one of {1}", Subject, R.Candidates))
     << '\n';
  Table Lines;
  for (auto [Index, Each] : llvm::enumerate(Rows))
    Lines.add({Index >= R.Candidates ? "replaced" : (R.winner() ? "runs" : "may run"), Each.Method,
               spell(Each.Where), Each.Why});
  Lines.print(OS);
  for (const std::string &Clause : droppedDefinitions(G, Class, Sent))
    OS << printable(Clause) << ".\n";
  if (Sent.Side == MethodSide::Class && Sent.Selector == "load")
    OS << "That holds for a +load sent as a message. At launch, the runtime calls every one.\n";
  printConfidence(OS, R.Confidence);
  return Error::success();
}

void explainClass(const Graph &G, const ClassNode &Class, const AnswerFormat &As,
                  llvm::raw_ostream &OS) {
  std::vector<const LinkedImpl *> Attached;
  Confidence Conf = rankCategories(G, Class, Attached);
  std::ranges::reverse(Attached);
  const LinkedImpl *Eager = whySetUpAtLaunch(Class);
  std::vector<std::string> Chain;
  for (const ClassNode *Each = &Class; Each; Each = Each->Super)
    Chain.push_back(Each->name().string());

  if (As.IsJson)
    return printJsonResult(OS, As.Run, [&](json::OStream &J) {
      auto Write = [&](StringRef Key, ArrayRef<const LinkedImpl *> Impls) {
        J.attributeArray(Key, [&] {
          for (const LinkedImpl *P : Impls)
            J.object([&] { writePart(J, G, *P); });
        });
      };
      J.attribute("class", jsonText(Chain.front()));
      J.attribute("superclasses", json::Array(llvm::map_range(llvm::drop_begin(Chain), jsonText)));
      J.attribute("setUp", Eager ? "launch" : (Class.Bodies.empty() ? "unknown" : "first message"));
      writeConfidence(J, Conf);
      Write("implementations", Class.Bodies);
      Write("categories", Attached);
    });

  OS << printable(llvm::join(Chain, " : ")) << '\n';
  if (Eager)
    OS << printable(text("Set up at launch, because {0} {1}.", spell(*Eager->Impl),
                         loadOf(*Eager->Impl) ? "has a +load" : "is marked non-lazy"))
       << '\n';
  else
    OS << "Set up on its first message" << (Class.Bodies.empty() ? ", unless it has a +load" : "")
       << ".\n";
  if (Class.Bodies.empty())
    OS << "Its own implementation cannot be seen.\n";
  Table Rows;
  for (const LinkedImpl *P : Class.Bodies)
    addPart(Rows, G, *P, "the class");
  for (auto [Index, P] : llvm::enumerate(Attached))
    addPart(Rows, G, *P, text("category {0} of {1}, in attach order", Index + 1, Attached.size()));
  Rows.print(OS, 0);
  if (Conf.Level != Certainty::Certain)
    printConfidence(OS << '\n', Conf);
}

} // namespace catscan
