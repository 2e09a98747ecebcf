// The layouts are those of ar(5) and ranlib.h, and of GNU ar for names that start with a slash.
#include "Extract/MachO/Archive.h"

#include "Extract/MachO/Memory.h"

#include "llvm/Support/Endian.h"

namespace catscan::macho {
namespace {
using llvm::support::endian::read32be;
using llvm::support::endian::read32le;

constexpr size_t HeaderSize = 60, NameWidth = 16, SizeAt = 48, SizeWidth = 10;
constexpr size_t MaxNameLength = 4096;

Error damaged(StringRef Detail) { return llvm::createStringError(Memory::damage(Detail)); }

/// The greatest offset of a member in a table of symbols.
uint32_t lastListed(const Archive::Member &Table) {
  uint32_t Last = 0;
  if (Table.Bytes.size() < 4)
    return Last;
  const char *Start = Table.Bytes.data();
  if (Table.Title == "/") {
    // A count, and that many offsets.
    for (StringRef Rest = Table.Bytes.substr(4, uint64_t{read32be(Start)} * 4); Rest.size() >= 4;
         Rest = Rest.substr(4))
      Last = std::max(Last, read32be(Rest.data()));
  } else if (!Table.Title.contains("64")) {
    // A size, and pairs of a name's offset and a member's.
    for (StringRef Rest = Table.Bytes.substr(4, read32le(Start)); Rest.size() >= 8;
         Rest = Rest.substr(8))
      Last = std::max(Last, read32le(Rest.data() + 4));
  }
  return Last;
}

bool isGnuTable(StringRef Title) {
  return Title.consume_front("/") && (Title.empty() || !llvm::isDigit(Title.front()));
}

/// Replaces the header's short name by the one that it stands for.
bool resolveName(Archive::Member &M, StringRef LongNames) {
  size_t Number = 0;
  if (M.Title.consume_front("#1/")) {
    if (M.Title.getAsInteger(10, Number) || Number > M.Bytes.size())
      return false;
    M = {M.Bytes.take_front(Number).take_front(MaxNameLength).rtrim('\0'), M.Bytes.substr(Number)};
    return true;
  }
  if (M.Title.consume_front("/")) {
    if (M.Title.getAsInteger(10, Number) || Number >= LongNames.size())
      return false;
    M.Title = LongNames.substr(Number, MaxNameLength).split('\n').first.split('\0').first;
  }
  M.Title.consume_back("/");
  return true;
}

} // namespace

Expected<Archive> splitArchive(StringRef Bytes) {
  StringRef Rest = Bytes;
  Archive Result{.Thin = Rest.consume_front("!<thin>\n")};
  if (!Result.Thin && !Rest.consume_front("!<arch>\n"))
    return makeError("it is not a BSD, GNU or thin archive");
  StringRef LongNames;
  for (bool First = true; !Rest.empty(); First = false) {
    StringRef Header = std::exchange(Rest, Rest.substr(HeaderSize)).take_front(HeaderSize);
    size_t Size = 0;
    if (Header.size() < HeaderSize || !Header.ends_with("`\n") ||
        Header.substr(SizeAt, SizeWidth).rtrim(' ').getAsInteger(10, Size))
      return damaged("a member has no valid header");
    StringRef Title = Header.take_front(NameWidth).rtrim(' ');
    bool Table = isGnuTable(Title);
    if (Result.Thin && !Table)
      Size = 0;
    if (Size > Rest.size())
      return damaged("a member does not end within the archive");
    Archive::Member M{Title, Rest.take_front(Size)};
    Rest = Rest.substr(Size + (Size % 2));
    if (!Table && !resolveName(M, LongNames))
      return damaged("a member's name is not within the archive");

    if (M.Title == "//") {
      LongNames = M.Bytes;
    } else if (First && (Table || M.Title.starts_with("__.SYMDEF"))) {
      Result.SortedSymbols = M.Title.ends_with(" SORTED");
      // A file that was cut between two members looks whole, but its symbol table knows better.
      if (lastListed(M) >= Bytes.size())
        return damaged("its symbol table names missing members");
    } else if (!Table) {
      Result.Members.push_back(M);
    }
  }
  return Result;
}

} // namespace catscan::macho
