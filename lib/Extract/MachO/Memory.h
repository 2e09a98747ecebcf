// What objects, linked images and bitcode have in common: an address space whose pointers are
// resolved. The reader of Objective-C metadata is written once against it.
#pragma once

#include "Support/Text.h"

#include <cstdint>
#include <string>
#include <vector>

namespace catscan::macho {

using Address = uint64_t;

/// A symbol that another file defines.
struct Import {
  StringRef Symbol;
  /// It is bound to a library of the operating system.
  bool System = false;
};

/// Null, an address in this file, or an import.
struct Pointer {
  Address Target = 0;
  const Import *Imported = nullptr;
};

struct Section {
  StringRef Segment;
  StringRef Title;
  Address Start = 0;
  uint64_t Size = 0;
};

struct Symbol {
  Address At = 0;
  StringRef Spelling;
};

/// Every read is checked. After the first fault, reads yield zeros and `spend` refuses, so that
/// callers check once, in `finish`.
class Memory {
public:
  explicit Memory(uint64_t FileSize) : Budget(FileSize * WorkPerByte) {}
  Memory(const Memory &) = delete;
  virtual ~Memory() = default;

  virtual Pointer pointer(Address At) = 0;
  virtual uint32_t word(Address At) = 0;
  virtual StringRef string(Address At) = 0;

  /// The string that starts `Bytes`, without its terminator.
  StringRef terminated(StringRef Bytes) {
    size_t Length = failed() ? 0 : Bytes.find('\0');
    if (Length == StringRef::npos)
      damaged("a name has no end");
    return spend(Length) ? Bytes.take_front(Length) : "";
  }

  /// Accounts for work. Records can share or overlap their parts, so that a small file could
  /// otherwise take quadratic time and memory.
  bool spend(uint64_t Work) {
    if (Work > Budget)
      damaged("its tables describe more than the file can hold");
    Budget -= std::min(Work, Budget);
    return !failed();
  }

  void fail(std::string Cause) {
    if (!failed())
      Fault = std::move(Cause);
  }
  void damaged(StringRef Detail) { fail(damage(Detail)); }
  bool failed() const { return !Fault.empty(); }
  Error finish() const { return failed() ? llvm::createStringError(Fault) : Error::success(); }

  static std::string damage(StringRef Detail) {
    return text("it is truncated or damaged ({0}); build or download it again", Detail);
  }

  unsigned PointerSize = 8;
  /// Category records have a field for class properties, which compilers before 2016 left out.
  bool HasClassProperties = false;
  std::vector<Section> Sections;
  std::vector<Import> Imports;
  /// The symbols that name classes.
  std::vector<Symbol> ClassSymbols;
  /// Linked images only: the symbols that name methods, such as `-[Dog(Tricks) sit]`.
  std::vector<Symbol> MethodSymbols;

private:
  static constexpr uint64_t WorkPerByte = 64;

  uint64_t Budget;
  std::string Fault;
};

} // namespace catscan::macho
