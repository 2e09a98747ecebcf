#include "Checks/Analysis.h"

#include "Support/Text.h"

#include <set>

namespace catscan {
namespace {

/// A defect, as each program that has it sees it.
class Defect {
public:
  Defect(Finding F, const Graph &In) { add(std::move(F), In); }

  /// A program with more code, such as an app under test, may add parties to the same defect.
  bool isSame(const Finding &F, const Graph &In) const {
    std::set<Participant> Theirs(F.Participants.begin(), F.Participants.end());
    return Theirs == Participants ||
           (&In != Program && (std::ranges::includes(Theirs, Participants) ||
                               std::ranges::includes(Participants, Theirs)));
  }

  /// The first finding that has every party stands for the others.
  void add(Finding F, const Graph &In) {
    if (!In.process().Label.empty())
      Winners.emplace_back(In.process().Label, F.Winner);
    std::set<Participant> Theirs(F.Participants.begin(), F.Participants.end());
    if (Program && Theirs.size() <= Participants.size())
      return;
    Participants = std::move(Theirs);
    Shown = std::move(F);
    Program = &In;
  }

  Finding finish(const Graph &Main) && {
    if (Name Label = Program->process().Label; Program != &Main && !Label.empty())
      Shown.Related.push_back({{}, text("this happens in {0}", Label)});
    if (const Confidence &Conf = Shown.Confidence; Conf.Level != Certainty::Certain)
      Shown.Related.push_back(
          {{},
           text(Conf.Level == Certainty::Assumed ? "assuming that {0}" : "not known, because {0}",
                Conf.Why)});
    for (const auto &[Label, Winner] : Winners)
      if (Winner != Shown.Winner)
        Shown.Related.push_back(
            {Shown.Where, Winner.empty() ? text("in {0}, the winner is not known", Label)
                                         : text("in {0}, {1} wins instead", Label, Winner)});
    return std::move(Shown);
  }

private:
  Finding Shown;
  const Graph *Program = nullptr;
  std::set<Participant> Participants;
  std::vector<std::pair<Name, std::string>> Winners;
};

} // namespace

Analysis::Analysis(const Project &Steps, const LinkOptions &Options)
    : Linked(link(Steps, Options)) {
  for (const Process &Running : Linked.Processes)
    Graphs.emplace_back(Running);
}

std::vector<Failure> Analysis::faults() const {
  std::vector<Failure> Faults;
  if (Linked.Fault)
    Faults.push_back(*Linked.Fault);
  for (const Graph &G : Graphs)
    for (const Failure &Fault : G.faults())
      if (!llvm::is_contained(Faults, Fault))
        Faults.push_back(Fault);
  return Faults;
}

std::vector<Finding> Analysis::check(ArrayRef<const CheckInfo *> Checks,
                                     const CheckOptions &Options) const {
  std::map<std::pair<Name, std::string>, std::vector<Defect>> Defects;
  for (const Graph &G : Graphs) {
    Context In(G, Options);
    for (const CheckInfo *Check : Checks)
      for (Finding &F : Check->Run(In)) {
        F.Check = Check->Id;
        std::vector<Defect> &Known = Defects[{F.Check, F.Subject}];
        auto Same = llvm::find_if(Known, [&](const Defect &D) { return D.isSame(F, G); });
        if (Same == Known.end())
          Known.emplace_back(std::move(F), G);
        else
          Same->add(std::move(F), G);
      }
  }
  std::vector<Finding> Findings;
  for (std::vector<Defect> &Known : llvm::make_second_range(Defects))
    for (Defect &D : Known)
      Findings.push_back(std::move(D).finish(Graphs.front()));
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Check, A.Subject) < std::tie(B.Where, B.Check, B.Subject);
  });
  return Findings;
}

} // namespace catscan
