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

  std::string Said;
  llvm::raw_string_ostream Err(Said);
  Options O;
  O.Verbose = true;
  Console Log(O, Err);
  std::vector<CompileStep *> Unread = {&Step};
  takePluginFacts(Unread, Log);
  EXPECT_THAT(Unread, testing::ElementsAre(&Step));
  EXPECT_FALSE(Step.Facts);
  EXPECT_THAT(Said, testing::HasSubstr("another version of catscan wrote them"));
}

} // namespace
} // namespace catscan
