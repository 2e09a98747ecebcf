// Values that the command line, the configuration, the plugin and clang-tidy spell alike.
#pragma once

#include "Model/Project.h"

#include "llvm/ADT/StringExtras.h"

namespace catscan {

inline std::vector<std::string> linkerNames() { return {"ld64", "lld"}; }

/// `Linker::Unknown` for any other word.
inline Linker linkerChosen(StringRef Word) {
  return Word == "lld" ? Linker::Lld : (Word == "ld64" ? Linker::Ld64 : Linker::Unknown);
}

/// The items of a list that commas, semicolons or white space separate.
inline std::vector<std::string> splitList(StringRef List) {
  llvm::SmallVector<StringRef> Items;
  llvm::SplitString(List, Items, ",; \t\r\n");
  return {Items.begin(), Items.end()};
}

} // namespace catscan
