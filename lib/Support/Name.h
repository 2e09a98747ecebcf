// Interned strings. Facts repeat the same class names, selectors and paths millions of times, so
// each is stored once, and copied and compared as a pointer.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/StringMapEntry.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <compare>
#include <string>

namespace catscan {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// An immutable string that lives as long as the process. Names sort by their text.
class Name {
public:
  Name() = default;
  Name(StringRef Text);
  Name(const char *Text) : Name(StringRef(Text)) {}
  Name(const std::string &Text) : Name(StringRef(Text)) {}

  StringRef str() const { return Entry ? Entry->getKey() : StringRef(""); }
  std::string string() const { return str().str(); }
  bool empty() const { return Entry == nullptr; }

  bool operator==(const Name &Other) const = default;
  std::strong_ordering operator<=>(const Name &Other) const {
    return Entry == Other.Entry ? std::strong_ordering::equal : str().compare(Other.str()) <=> 0;
  }

private:
  friend struct llvm::DenseMapInfo<Name>;
  const llvm::StringMapEntry<char> *Entry = nullptr;
};

/// An absolute file name without `.` or `..`; see `absolutePath`. It has its own type so that
/// stored facts can be moved to another checkout.
struct Path : Name {
  using Name::Name;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, Name N) { return OS << N.str(); }

} // namespace catscan

template <> struct llvm::DenseMapInfo<catscan::Name> {
  using Pointer = DenseMapInfo<const StringMapEntry<char> *>;
  static catscan::Name wrap(const StringMapEntry<char> *Entry) {
    catscan::Name N;
    N.Entry = Entry;
    return N;
  }
  static catscan::Name getEmptyKey() { return wrap(Pointer::getEmptyKey()); }
  static catscan::Name getTombstoneKey() { return wrap(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(catscan::Name N) { return Pointer::getHashValue(N.Entry); }
  static bool isEqual(catscan::Name A, catscan::Name B) { return A == B; }
};
