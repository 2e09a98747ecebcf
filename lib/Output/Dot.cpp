#include "Output/Dot.h"

#include "Checks/Contest.h"
#include "Output/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {
namespace {

/// Text inside a quoted label, where a backslash starts a command and an ampersand an entity.
std::string escaped(StringRef Text) {
  std::string Result;
  for (char C : printable(Text))
    Result += C == '&' ? "&amp;" : (C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C});
  return Result;
}

bool isOurs(const LinkedImpl *P) { return !P->Image->System; }

llvm::DenseSet<const ClassNode *> chooseClasses(const Graph &G, const ClassNode *Focus) {
  llvm::DenseSet<const ClassNode *> Chosen;
  for (const ClassNode *Class : G.classes()) {
    bool Ours = llvm::any_of(Class->Bodies, isOurs) || llvm::any_of(Class->Categories, isOurs);
    if (Class == Focus || (Ours && (!Focus || Class->isKindOf(*Focus))))
      while (Class && Chosen.insert(Class).second)
        Class = Class->Super;
  }
  return Chosen;
}

/// What happens to one part's contested methods.
struct NodeLabel {
  std::string Lines;
  bool Loses = false;
};

} // namespace

void printDot(const Graph &G, const ClassNode *Focus, llvm::raw_ostream &OS) {
  llvm::DenseMap<const LinkedImpl *, NodeLabel> Outcomes;
  for (const Contest &C : findContests(G))
    for (auto [Index, D] : llvm::enumerate(C.Rivals.Ranked)) {
      NodeLabel &Of = Outcomes[&G.original(*D.Owner)];
      Of.Lines += text("{0}{1} {2}\\l", sign(C.Selector.Side), escaped(C.Selector.Selector.str()),
                       fateOf(C.Rivals, Index));
      Of.Loses |= Index >= C.Rivals.Candidates;
    }
  auto Node = [&](StringRef Id, StringRef Title, const LinkedImpl *P, StringRef Style) {
    NodeLabel Of = Outcomes.lookup(P);
    OS << text("  {0} [label=\"{1}\\n{2}\", style=\"{3}\"{4}];\n", Id, escaped(Title), Of.Lines,
               Style,
               Of.Lines.empty() ? "" : (Of.Loses ? ", color=firebrick" : ", color=darkorange"));
  };

  OS << "digraph catscan {\n  rankdir=RL;\n  node [shape=box, fontname=Helvetica];\n"
        "  edge [fontname=Helvetica, fontsize=10];\n";
  llvm::DenseSet<const ClassNode *> Chosen = chooseClasses(G, Focus);
  llvm::DenseMap<const ClassNode *, std::string> Ids;
  for (const ClassNode *Class : G.classes())
    if (Chosen.contains(Class))
      Ids.try_emplace(Class, text("c{0}", Ids.size()));
  for (const ClassNode *Class : G.classes()) {
    if (!Chosen.contains(Class))
      continue;
    StringRef Id = Ids[Class];
    bool Seen = !Class->Bodies.empty();
    Node(Id, Class->name().str(), Seen ? Class->Bodies.front() : nullptr, Seen ? "bold" : "dashed");
    if (Class->Super)
      OS << text("  {0} -> {1} [arrowhead=empty];\n", Id, Ids[Class->Super]);
    std::vector<const LinkedImpl *> Ranked;
    bool Ordered = rankCategories(G, *Class, Ranked).Level != Certainty::Unknown;
    llvm::erase_if(Ranked, std::not_fn(isOurs));
    for (auto [Index, P] : llvm::enumerate(Ranked)) {
      std::string Category = text("{0}_{1}", Id, Index);
      Node(Category, spell(*P->Impl), &G.original(*P), "rounded");
      OS << text("  {0} -> {1} [style=dotted, arrowhead=none, label=\"{2}\"];\n", Category, Id,
                 Ordered ? std::to_string(Index + 1) : "?");
    }
  }
  OS << "}\n";
}

} // namespace catscan
