#include "Store/Encoding.h"
#include "Model/Unit.h"
#include "Testing.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace catscan {
namespace {

using testing::HasSubstr;

Unit sample() {
  Method Sit{.Side = MethodSide::Class, .Selector = "sit:", .Where = {"/old/Dog.m", 300, 9}};
  Sit.Code.Hash = UINT64_MAX;
  return {.File = "/old/Dog.m",
          .Implementations = {{.Class = "Dog", .LoadRank = 2, .Methods = {Sit}}},
          .Defines = {"_main", "Dog"}};
}

TEST(Storage, RoundTrips) {
  EXPECT_EQ(llvm::cantFail(decode<Unit>("unit", encode("unit", sample()))), sample());
}

struct Pet {
  Name Title;
  CATSCAN_RECORD(Pet, Title);
};

/// `Pet` in a later release.
struct AgedPet {
  uint32_t Age = 7;
  Name Title;
  CATSCAN_RECORD(AgedPet, Title, Age);
};

TEST(Storage, GivesANewFieldItsDefault) {
  std::string Old = encode("pets", std::vector<Pet>{{"Rex"}, {"Tom"}});
  EXPECT_THAT(llvm::cantFail(decode<std::vector<AgedPet>>("pets", Old)),
              testing::ElementsAre(AgedPet{7, "Rex"}, AgedPet{7, "Tom"}));
}

TEST(Storage, NeverDropsWhatALaterReleaseWrote) {
  EXPECT_THAT(errorOf(decode<Pet>("pet", encode("pet", AgedPet{3, "Rex"}))),
              HasSubstr("upgrade catscan"));
  EXPECT_THAT(errorOf(decode<MethodSide>("side", encode("side", uint8_t{2}))),
              HasSubstr("upgrade catscan"));
}

TEST(Records, MovePathsAndNothingElse) {
  Unit Moved = sample();
  mapPaths(Moved, [](Path File) { return "/new/" + File.str().drop_front(5).str(); });
  EXPECT_EQ(Moved.Implementations[0].Methods[0].Where.File, "/new/Dog.m");
  EXPECT_EQ(Moved.Implementations[0].Where.File, "");
  EXPECT_EQ(Moved.Defines, sample().Defines);
}

TEST(Records, PrintWhatIsNotTheDefault) {
  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  OS << Method{.Side = MethodSide::Class,
               .Types = {.Spelled = {"id", "int"}},
               .Where = {.Line = 4},
               .Deliberate = true};
  EXPECT_EQ(
      Printed,
      R"({Side: Class, Types: {Spelled: ["id", "int"]}, Where: {Line: 4}, Deliberate: true})");
}

TEST(Storage, RefusesEveryTruncation) {
  std::string Bytes = encode("unit", sample());
  for (size_t Length = 0; Length < Bytes.size(); ++Length)
    EXPECT_EQ(errorOf(decode<Unit>("unit", Bytes.substr(0, Length))), "it is truncated") << Length;
}

TEST(Storage, RefusesDamageOtherKindsAndLaterVersions) {
  std::string Bytes = encode("unit", sample());
  EXPECT_EQ(errorOf(decode<Unit>("index", Bytes)), "it is not a catscan index");
  Bytes.back() ^= 1;
  EXPECT_EQ(errorOf(decode<Unit>("unit", Bytes)), "it is damaged");
  Bytes[8] = FormatVersion + 1;
  EXPECT_THAT(errorOf(decode<Unit>("unit", Bytes)), HasSubstr("upgrade catscan"));
}

TEST(Storage, RefusesANumberOfMoreThanTenBytes) {
  auto Sealed = [](const std::string &Number) {
    std::string Bytes = encode("n", uint64_t{0});
    Bytes.replace(Bytes.size() - 1, 1, Number);
    llvm::support::endian::write64le(&Bytes[12], Bytes.size() - 28);
    llvm::support::endian::write64le(&Bytes[20], llvm::xxh3_64bits(Bytes.substr(28)));
    return decode<uint64_t>("n", Bytes);
  };
  EXPECT_EQ(llvm::cantFail(Sealed("\x07")), 7U);
  EXPECT_EQ(errorOf(Sealed(std::string(11, '\x80') + '\0')), "it is damaged");
}

} // namespace
} // namespace catscan
