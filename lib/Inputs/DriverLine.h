// Groups the words of a clang or gcc command into options, by Clang's own option table.
#pragma once

#include "Inputs/Shell.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringMap.h"

namespace catscan {

/// One option with its values, or one input. It points into the words that it came from.
struct DriverArgument {
  /// After aliases. `OPT_INPUT` for an input; `OPT_UNKNOWN` for what only other compilers know.
  clang::options::ID Option;
  /// The driver hands it to the linker at its place among the inputs.
  bool LinkerInput;
  ArrayRef<std::string> Spelling;
  /// The option's last value, or the input.
  StringRef Value;
};

class DriverLineParser {
public:
  /// `Arguments` are the words after the compiler's name.
  std::vector<DriverArgument> parse(ArrayRef<std::string> Arguments);

private:
  struct Shape {
    clang::options::ID Option = clang::options::OPT_INPUT;
    bool LinkerInput = false;
    /// How many of the next words are its values.
    unsigned Following = 0;
    /// Where the value starts, if it is part of the word.
    size_t ValueOffset = 0;
  };
  static Shape shapeOf(const std::string &Word);

  /// A search of the table takes microseconds, and a project's commands repeat the same words.
  llvm::StringMap<Shape> Known;
};

} // namespace catscan
