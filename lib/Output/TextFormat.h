// Findings as Clang prints its diagnostics.
#pragma once

#include "Findings/Report.h"

#include <map>

namespace catscan {

/// `Dog.m:4:9`, or a binary's name.
std::string spell(const Location &Where);

/// The lines of source files, each file read once.
class SourceLines {
public:
  explicit SourceLines(const Report &R) : Checkout(R.Checkout) {}

  /// Without its line end. Empty if the line is not there, or lies outside the checkout.
  StringRef at(const Location &Where);

private:
  struct File {
    std::string Contents;
    llvm::SmallVector<StringRef, 0> Lines;
  };
  Path Checkout;
  std::map<Path, File> Files;
};

/// In colour if the stream has colours enabled.
void printText(const Report &R, llvm::raw_ostream &OS);

} // namespace catscan
