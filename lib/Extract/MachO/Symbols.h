// What symbols say about classes and methods.
#pragma once

#include "Extract/MachO/Memory.h"
#include "Model/Body.h"

namespace catscan::macho {

/// Whether `Symbol` may be one that `classOfSymbol` knows. It is quick.
bool mayNameClass(StringRef Symbol);

/// The runtime's name for the class that a symbol defines, or nothing. Swift refers to a Swift
/// class by its metadata, such as `_$s4Pets3DogCN`, which the runtime knows as `_TtC4Pets3Dog`.
Name classOfSymbol(StringRef Symbol);

/// Finds the category that a method was written in from the symbol of its code.
class MethodOrigins {
public:
  explicit MethodOrigins(ArrayRef<Symbol> Symbols);

  /// Nothing if the method is the class's own, or if no one symbol tells.
  StringRef category(Address Code, MethodSide On, StringRef Class, StringRef Selector) const;

private:
  struct Origin {
    Address Code;
    char Sign;
    StringRef Selector;
    StringRef Class;
    StringRef Category;

    auto method() const { return std::tie(Code, Sign, Selector); }
    auto owner() const { return std::tie(Code, Sign, Selector, Class); }
  };

  std::vector<Origin> Origins;
};

} // namespace catscan::macho
