#include "Load/CompareParses.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::HasSubstr;

Extraction dog() {
  Extraction Parse;
  Parse.Facts.Implementations = {{.Class = "Dog"}};
  Parse.Files = {{"/Dog.h"}, {"/Kit.framework"}};
  return Parse;
}

/// The verdict on a fast parse that `Spoil` has changed.
std::string verdict(llvm::function_ref<void(Extraction &)> Spoil, bool Modules = false) {
  Extraction Fast = dog();
  Spoil(Fast);
  return llvm::toString(compareParses(Fast, dog(), Modules));
}

TEST(CompareParses, NamesTheFirstFactThatDiffers) {
  EXPECT_EQ(verdict([](Extraction &) {}), "");
  EXPECT_THAT(verdict([](Extraction &E) { E.Facts.Implementations[0].Class = "Cat"; }),
              HasSubstr(R"(Unit.Implementations[0].Class: "Cat" or "Dog")"));
  EXPECT_THAT(verdict([](Extraction &E) { E.Facts.Implementations.clear(); }),
              HasSubstr(": 0 or 1 items"));
  EXPECT_THAT(verdict([](Extraction &E) { E.Facts.Bitcode = true; }),
              HasSubstr(".Bitcode: true or false"));
  EXPECT_THAT(llvm::toString(compareParses(dog(), llvm::createStringError("no"), false)),
              HasSubstr("only the plain parser fails: no"));
}

TEST(CompareParses, NoticesAMissingDependency) {
  EXPECT_THAT(verdict([](Extraction &E) { E.Files.Present.clear(); }), HasSubstr("on /Dog.h"));
  auto Forget = [](Extraction &E) { E.Files.Absent.clear(); };
  EXPECT_THAT(verdict(Forget), HasSubstr("on /Kit.framework"));
  EXPECT_EQ(verdict(Forget, /*Modules=*/true), "");
}

} // namespace
} // namespace catscan
