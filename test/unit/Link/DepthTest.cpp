#include "Link/Program.h"
#include "Output/Wording.h"
#include "Support/Text.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::HasSubstr;

Path library(int Number) { return text("/lib{0}", Number); }

/// App links library 0. Each library takes the next `Times` times, and the last takes an object.
Project chain(int Length, BinaryKind Kind, int Times = 1) {
  Project Steps{{.Links = {{.Output = "/App", .Inputs = {{.File = library(0)}}, .AllLoad = true}}}};
  addSteps({{{.Source = "/Last.m", .Object = library(Length)}, Unit()}}, Steps);
  for (int I = 0; I < Length; ++I)
    Steps.Plan.Links.push_back({.Output = library(I),
                                .Kind = Kind,
                                .Inputs = std::vector<LinkInput>(Times, {.File = library(I + 1)})});
  return Steps;
}

std::string faultOf(const Project &Steps) {
  Programs Linked = link(Steps, {});
  EXPECT_EQ(Linked.Processes.front().Gaps.size() == 1, Linked.Fault.has_value());
  return Linked.Fault ? Linked.Fault->Reason : "";
}

TEST(LinkDepth, StepsMayFeedEachOtherUpToALimit) {
  for (BinaryKind Kind : {BinaryKind::Dylib, BinaryKind::Archive, BinaryKind::Object}) {
    EXPECT_EQ(faultOf(chain(250, Kind)), "");
    EXPECT_THAT(faultOf(chain(3000, Kind)), HasSubstr("more than 256 libraries or link steps"));
  }
}

TEST(LinkDepth, ArchivesCannotMultiplyWithoutEnd) {
  EXPECT_EQ(faultOf(chain(9, BinaryKind::Archive, 2)), "");
  EXPECT_THAT(faultOf(chain(60, BinaryKind::Archive, 2)), HasSubstr("more than 1000 times"));
}

TEST(LinkDepth, MembersMayNeedEachOtherToAnyDepth) {
  constexpr size_t Count = 50000;
  Binary Archive{.File = "/libDeep.a", .Kind = BinaryKind::Archive};
  for (size_t I = 0; I < Count; ++I)
    Archive.Units.push_back({.File = text("/libDeep.a({0}.o)", I),
                             .Defines = {I + 1 == Count ? "_main" : text("_{0}", I + 1)},
                             .References = {text("_{0}", I)}});
  Project Steps{
      {.Links = {{.Output = "/App", .Inputs = {{.File = Archive.File}}, .LinkedBy = Linker::Lld}}}};
  Steps.Facts.Binaries = {Archive};
  Programs Linked = link(Steps, {});
  const std::vector<Member> &Members = Linked.Images.front().Members;
  ASSERT_EQ(Members.size(), Count);
  EXPECT_EQ(render(*Members.front().Reason), "_1 is needed");
  EXPECT_EQ(render(*Members.back().Reason), "_main is needed");
}

} // namespace
} // namespace catscan
