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

TEST(Storage, MovesPathsAndNothingElse) {
  auto Strip = [](StringRef File) { return File.drop_front(5).str(); };
  auto Root = [](StringRef File) { return "/new/" + File.str(); };
  Unit Moved = llvm::cantFail(decode<Unit>("unit", encode("unit", sample(), Strip), Root));
  EXPECT_EQ(Moved.Implementations[0].Methods[0].Where.File, "/new/Dog.m");
  EXPECT_EQ(Moved.Defines, sample().Defines);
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
