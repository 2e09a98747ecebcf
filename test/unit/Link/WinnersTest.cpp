// Orders that no source in the lit tests can produce, from facts that are written out.
#include "Runtime/Lookup.h"
#include "Testing.h"

namespace catscan {
namespace {

CompileStep category(Name Title) {
  Location Where{"/" + Title.string() + ".m", 1, 1};
  Implementation Impl{.Class = "View",
                      .IsCategory = true,
                      .Category = Title,
                      .Where = Where,
                      .Methods = {{.Selector = "draw", .Where = Where}}};
  return {.Source = Where.File,
          .Object = "/" + Title.string() + ".o",
          .Facts = Unit{.File = Where.File, .Implementations = {Impl}}};
}

/// Who wins `-draw` when the two are linked in this order, and why.
std::string outcome(const CompileStep &First, const CompileStep &Second, Linker LinkedBy) {
  Project Steps{
      .Compiles = {First, Second},
      .Links = {{.Output = "/App", .Inputs = {{.File = First.Object}, {.File = Second.Object}}}}};
  Programs Linked = link(Steps, {LinkedBy});
  Graph Classes(Linked.Processes.front());
  Resolution Found = resolve(Classes, *Classes.find("View"), {.Selector = "draw"});
  EXPECT_EQ(Found.Confidence.Level, Certainty::Certain);
  return Found.Ranked[0].spell() + ": " + whyItLoses(Classes, Found.Ranked[1], Found.Ranked[0]);
}

TEST(Winners, ACategoryOnASwiftStubAttachesLast) {
  CompileStep Stub = category("Stub");
  Stub.Facts->Implementations[0].OnSwiftStub = true;
  for (Linker LinkedBy : {Linker::Ld64, Linker::Lld})
    EXPECT_EQ(outcome(Stub, category("Plain"), LinkedBy),
              "-[View(Stub) draw]: categories on Swift stub classes attach last");
}

TEST(Winners, BitcodeLinksLast) {
  CompileStep Optimised = category("Optimised");
  Optimised.Facts->Bitcode = true;
  for (Linker LinkedBy : {Linker::Ld64, Linker::Lld})
    EXPECT_EQ(outcome(Optimised, category("Native"), LinkedBy),
              "-[View(Optimised) draw]: Optimised.m is bitcode, which links after all native "
              "objects");
}

} // namespace
} // namespace catscan
