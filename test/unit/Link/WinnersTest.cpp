// Orders that no source in the lit tests can produce, from facts that are written out.
#include "Output/Wording.h"
#include "Projects.h"
#include "Runtime/Lookup.h"

namespace catscan {
namespace {

Unit category(Name Title) {
  Location Where{"/" + Title.string() + ".m", 1, 1};
  Implementation Impl{.Class = "View",
                      .IsCategory = true,
                      .Category = Title,
                      .Where = Where,
                      .Methods = {{.Selector = "draw", .Where = Where}}};
  return {.File = Where.File, .Implementations = {Impl}};
}

/// Who wins `-draw` when the two are linked in this order, and why.
std::string outcome(const Unit &First, const Unit &Second, Linker LinkedBy) {
  LinkedProgram App(projectOf({First, Second}), LinkedBy);
  const Graph &Classes = App.Classes;
  Resolution Found = resolve(Classes, *Classes.find("View"), {.Selector = "draw"});
  EXPECT_EQ(Found.Confidence.Level, Certainty::Certain);
  return spell(Found.Ranked[0].code()) + ": " +
         render(whyItLoses(Classes, Found.Ranked[1], Found.Ranked[0]));
}

TEST(Winners, ACategoryOnASwiftStubAttachesLast) {
  Unit Stub = category("Stub");
  Stub.Implementations[0].OnSwiftStub = true;
  for (Linker LinkedBy : {Linker::Ld64, Linker::Lld})
    EXPECT_EQ(outcome(Stub, category("Plain"), LinkedBy),
              "-[View(Stub) draw]: categories on Swift stub classes attach last");
}

TEST(Winners, BitcodeLinksLast) {
  Unit Optimised = category("Optimised");
  Optimised.Bitcode = true;
  for (Linker LinkedBy : {Linker::Ld64, Linker::Lld})
    EXPECT_EQ(outcome(Optimised, category("Native"), LinkedBy),
              "-[View(Optimised) draw]: Optimised.m is bitcode, which links after all native "
              "objects");
}

} // namespace
} // namespace catscan
