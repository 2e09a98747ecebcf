#include "Report/Orders.h"

#include "Report/Json.h"
#include "Report/Table.h"
#include "Report/Text.h"
#include "Runtime/Initialize.h"
#include "Runtime/LoadOrder.h"
#include "Support/Text.h"

namespace catscan {
namespace json = llvm::json;

void printLoadOrder(const Graph &G, bool Json, llvm::raw_ostream &OS) {
  LoadOrder Order(G);
  if (Json)
    return printJsonObject(OS, [&](json::OStream &J) {
      J.attributeArray("calls", [&] {
        for (const LoadCall &Call : Order.calls())
          J.value(json::Object{{"method", jsonText(Call.Load.spell())},
                               {"location", jsonLocation(Call.Load.Entry->Where)},
                               {"reason", jsonText(Call.Reason)},
                               {"mayMove", Call.MayMove}});
      });
      writeConfidence(J, Order.confidence());
    });

  OS << (Order.calls().empty() ? "The program has no +load.\n" : "At launch, in order:\n");
  Table Rows;
  for (auto [Index, Call] : llvm::enumerate(Order.calls()))
    Rows.add({text("{0}.", Index + 1), Call.Load.spell(), spell(Call.Load.Entry->Where),
              Call.Reason + (Call.MayMove ? "; may move" : "")});
  Rows.print(OS);
  printConfidence(OS, Order.confidence());
}

static std::string whyItRuns(const InitializeCall &Call, const ClassNode &First) {
  std::string Why = Call.Receiver == &First ? "" : "superclass first; ";
  Why += Call.Runs.Class == Call.Receiver
             ? text("{0} has its own", Call.Receiver->name())
             : text("{0} has none, so the inherited one runs again", Call.Receiver->name());
  std::vector<std::string> Others;
  for (const Definition &D : llvm::drop_begin(Call.Runs.Ranked))
    Others.push_back(D.spell());
  if (!Others.empty())
    Why += text(Call.Runs.winner() ? "; it replaces {0}" : "; its rivals are {0}", prose(Others));
  return Why;
}

void printInitOrder(const Graph &G, const ClassNode &Class, bool Json, llvm::raw_ostream &OS) {
  std::vector<InitializeCall> Calls = initOrder(G, Class);
  Confidence Sure;
  for (const InitializeCall &Call : Calls)
    Sure.limit(Call.Runs.Sure);
  if (Json)
    return printJsonObject(OS, [&](json::OStream &J) {
      J.attributeArray("calls", [&] {
        for (const InitializeCall &Call : Calls) {
          const Definition &Runs = Call.Runs.Ranked.front();
          J.value(json::Object{{"method", jsonText(Runs.spell())},
                               {"receiver", jsonText(Call.Receiver->name().str())},
                               {"location", jsonLocation(Runs.Entry->Where)},
                               {"certainty", spell(Call.Runs.Sure.Level)},
                               {"reason", jsonText(whyItRuns(Call, Class))}});
        }
      });
      writeConfidence(J, Sure);
    });

  OS << printable(text(Calls.empty()
                           ? "The first message to {0} runs no +initialize of the program."
                           : "The first message to {0} runs, in order:",
                       Class.name()))
     << '\n';
  Table Rows;
  for (auto [Index, Call] : llvm::enumerate(Calls)) {
    const Definition &Runs = Call.Runs.Ranked.front();
    Rows.add({text("{0}.", Index + 1), Runs.spell(), text("self = {0}", Call.Receiver->name()),
              spell(Runs.Entry->Where), whyItRuns(Call, Class)});
  }
  Rows.print(OS);
  printConfidence(OS, Sure);
}

} // namespace catscan
