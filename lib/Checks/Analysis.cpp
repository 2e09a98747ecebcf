#include "Checks/Analysis.h"

#include "Support/Text.h"

#include <set>

namespace catscan {

Analysis::Analysis(const Project &Steps, const LinkOptions &Options)
    : Linked(link(Steps, Options)) {
  for (const Process &Running : Linked.Processes)
    Graphs.emplace_back(Running);
}

std::vector<Failure> Analysis::faults() const {
  std::vector<Failure> Faults;
  for (const Graph &G : Graphs)
    for (const Failure &Fault : G.faults())
      if (!llvm::is_contained(Faults, Fault))
        Faults.push_back(Fault);
  return Faults;
}

std::vector<Finding> Analysis::check(ArrayRef<const CheckInfo *> Checks,
                                     const CheckOptions &Options) const {
  std::vector<Finding> Findings;
  std::map<std::tuple<Name, std::string, std::set<Party>>, size_t> Known;
  for (const Graph &G : Graphs) {
    Context In(G, Options);
    Name Label = G.process().Label;
    for (const CheckInfo *Check : Checks)
      for (Finding &F : Check->Run(In)) {
        F.Check = Check->Id;
        auto [Entry, New] = Known.try_emplace(
            {F.Check, F.Subject, {F.Parties.begin(), F.Parties.end()}}, Findings.size());
        if (!New) {
          Finding &First = Findings[Entry->second];
          if (First.Winner != F.Winner && !Label.empty())
            First.Related.push_back(
                {F.Where, F.Winner.empty() ? text("in {0}, the winner is not known", Label)
                                           : text("in {0}, {1} wins instead", Label, F.Winner)});
          continue;
        }
        if (&G != &Graphs.front() && !Label.empty())
          F.Related.push_back({{}, text("this happens in {0}", Label)});
        if (F.Sure.Level != Certainty::Certain)
          F.Related.push_back({{},
                               text(F.Sure.Level == Certainty::Assumed ? "assuming that {0}"
                                                                       : "not known, because {0}",
                                    F.Sure.Why)});
        Findings.push_back(std::move(F));
      }
  }
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Check, A.Subject) < std::tie(B.Where, B.Check, B.Subject);
  });
  return Findings;
}

} // namespace catscan
