#include "Load/PluginFacts.h"

#include "Store/Encoding.h"
#include "Store/ObjectFacts.h"
#include "Testing.h"

namespace catscan {
namespace {

TEST(PluginFacts, RefusesThoseOfAnotherVersion) {
  Scratch Folder;
  CompileStep Step{.Directory = Folder.path(),
                   .Source = Folder.write("Dog.m", ""),
                   .Object = Folder.path("Dog.o"),
                   .Arguments = {"clang"}};
  ObjectFacts Stored{.Extractor = extractorIdentity() + "+", .Directory = Step.Directory};
  Stored.Facts.File = Step.Source;
  Folder.write(factsFileOf(Step.Object).str(), encode(ObjectFactsKind, Stored));

  struct : LoadObserver {
    void route(Path /*File*/, StringRef How) override { Said += How; }
    std::string Said;
  } Observer;
  std::vector<const CompileStep *> Unread = {&Step};
  FactStore Facts;
  takePluginFacts(Unread, Facts, Observer);
  EXPECT_THAT(Unread, testing::ElementsAre(&Step));
  EXPECT_FALSE(Facts.find(Step));
  EXPECT_THAT(Observer.Said, testing::HasSubstr("another version of catscan wrote them"));
}

} // namespace
} // namespace catscan
