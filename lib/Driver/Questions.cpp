#include "Checks/Analysis.h"
#include "Driver/Commands.h"
#include "Driver/Load.h"
#include "Report/Dot.h"
#include "Report/Explain.h"
#include "Report/Methods.h"
#include "Report/Orders.h"
#include "Support/Text.h"

namespace catscan {

/// The main program, unless only another one has the class or the method.
static const Graph &chooseProgram(const Analysis &Programs, const Topic &About, Report &R) {
  const std::deque<Graph> &All = Programs.graphs();
  auto Has = llvm::find_if(All, [&](const Graph &G) {
    const ClassNode *Class = G.find(About.Class);
    return Class && (!About.Sent || lookUp(G, *Class, *About.Sent).Class);
  });
  const Graph &Chosen = Has == All.end() ? All.front() : *Has;
  if (All.size() > 1 && !Chosen.process().Label.empty())
    R.Notes.push_back(
        text("the answer is for {0}, one of {1}{2}", Chosen.process().Label,
             counted(All.size(), "program"),
             Chosen.process().Images.front().In->Step ? "; --target chooses another" : ""));
  return Chosen;
}

static Error answer(const Options &O, const Topic &About, const Graph &G, llvm::raw_ostream &Out) {
  bool Json = O.Format == "json";
  if (O.Run == Command::LoadOrder) {
    printLoadOrder(G, Json, Out);
    return Error::success();
  }
  bool Everything = O.Run == Command::Graph && About.Class.empty();
  Expected<const ClassNode *> Class = Everything ? nullptr : findClass(G, About.Class);
  if (!Class)
    return Class.takeError();
  if (O.Run == Command::Graph)
    printDot(G, *Class, Out);
  else if (O.Run == Command::InitOrder)
    printInitOrder(G, **Class, Json, Out);
  else if (About.Sent)
    return explainMethod(G, **Class, *About.Sent, Json, Out);
  else
    explainClass(G, **Class, Json, Out);
  return Error::success();
}

ExitStatus runQuestion(const Options &O, Console &Log, llvm::raw_ostream &Out) {
  if (O.Format != "text" && O.Format != "json") {
    Log.error(text("--format={0} is for findings; an answer comes as text or json", O.Format));
    return Incomplete;
  }
  Expected<Topic> About = parseTopic(O.Topic);
  if (!About) {
    Log.error(llvm::toString(About.takeError()));
    return Incomplete;
  }
  Project Steps = loadProject(O, Log);
  Report R = reportOn(Steps, O);
  Analysis Programs(Steps, {.LinkedBy = O.LinkedBy});
  llvm::append_range(R.Failed, Programs.faults());
  if (O.Run == Command::Methods)
    printMethods(Steps, O.Format == "json", Out);
  else if (R.Analysed > 0)
    if (Error Failed = answer(O, *About, chooseProgram(Programs, *About, R), Out))
      R.Failed.push_back({{}, llvm::toString(std::move(Failed))});
  Out.flush();
  Log.report(R);
  return R.Failed.empty() ? Clean : Incomplete;
}

} // namespace catscan
