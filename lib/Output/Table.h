#pragma once

#include "Runtime/Certainty.h"

#include <string>
#include <vector>

namespace catscan {

/// Rows of text in aligned columns, for the answers that people read.
class Table {
public:
  void add(std::vector<std::string> Row) { Rows.push_back(std::move(Row)); }
  void print(llvm::raw_ostream &OS, unsigned Indent = 2) const;

private:
  std::vector<std::vector<std::string>> Rows;
};

/// A closing line that says what an answer rests on; nothing if it is certain.
void printConfidence(llvm::raw_ostream &OS, const Confidence &Conf);

} // namespace catscan
