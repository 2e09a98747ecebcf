#include "Extract/MachO/Archive.h"

#include "Support/Text.h"
#include "Testing.h"

namespace catscan::macho {
namespace {
using testing::HasSubstr;

std::string header(StringRef Title, size_t Size) { return text("{0,-48}{1,-10}`\n", Title, Size); }

std::string member(StringRef Title, const std::string &Bytes) {
  return header(Title, Bytes.size()) + Bytes + (Bytes.size() % 2 ? "\n" : "");
}

/// "name=bytes " for each member, or the error.
std::string listed(const std::string &Bytes) {
  Expected<Archive> Opened = splitArchive(Bytes);
  if (!Opened)
    return llvm::toString(Opened.takeError());
  std::string Result = Opened->SortedSymbols ? "sorted " : "";
  for (const Archive::Member &M : Opened->Members)
    Result += text("{0}={1} ", M.Title, M.Bytes);
  return Result;
}

TEST(Archive, ReadsEachKindOfName) {
  using namespace std::string_literals;
  EXPECT_EQ(listed("!<arch>\n" + member("#1/20", "__.SYMDEF SORTED\0\0\0\0"s) +
                   member("#1/8", "a b.o\0\0\0odd"s) + member("c.o", "cc")),
            "sorted a b.o=odd c.o=cc ");
  EXPECT_EQ(listed("!<arch>\n" + member("/", "") + member("//", "first.o/\nsecond.o/\n") +
                   member("/9", "2") + member("c.o/", "cc")),
            "second.o=2 c.o=cc ");
  EXPECT_EQ(listed("!<thin>\n" + member("//", "in/a.o/\n") + header("/0", 999)), "in/a.o= ");
  EXPECT_EQ(listed("!<arch>\n"), "");
}

TEST(Archive, RefusesNamesAndSizesThatLeadOutside) {
  EXPECT_THAT(listed("!<arch>\n" + header("#1/999999999", 999999999)), HasSubstr("does not end"));
  for (const char *Title : {"#1/3", "#1/x", "/0", "/1x"})
    EXPECT_THAT(listed("!<arch>\n" + member(Title, "ab")), HasSubstr("name is not within"));
  EXPECT_THAT(listed("!<thin>\n" + header("#1/9", 9)), HasSubstr("name is not within"));
  EXPECT_THAT(listed("!<arch>\n" + member("/", "") + "/0   "), HasSubstr("no valid header"));
  EXPECT_THAT(listed("<bigaf>\n"), HasSubstr("not a BSD, GNU or thin archive"));
}

TEST(Archive, NoticesACutBetweenMembers) {
  using namespace std::string_literals;
  for (const std::string &Table :
       {member("/", "\0\0\0\1\0\0\0\x4c"s), member("__.SYMDEF", "\x08\0\0\0\0\0\0\0\x50\0\0\0"s)}) {
    EXPECT_EQ(listed("!<arch>\n" + Table + member("a.o", "aa")), "a.o=aa ");
    EXPECT_THAT(listed("!<arch>\n" + Table), HasSubstr("names missing members"));
  }
}

} // namespace
} // namespace catscan::macho
