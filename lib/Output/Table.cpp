#include "Output/Table.h"

#include "Output/Wording.h"
#include "Support/Text.h"

#include "llvm/Support/Unicode.h"

namespace catscan {

static size_t widthOf(StringRef Cell) {
  int Width = llvm::sys::unicode::columnWidthUTF8(Cell);
  return Width < 0 ? Cell.size() : Width;
}

void Table::print(llvm::raw_ostream &OS, unsigned Indent) const {
  std::vector<size_t> Widths;
  for (const auto &Row : Rows) {
    Widths.resize(std::max(Widths.size(), Row.size()));
    for (auto [Width, Cell] : llvm::zip(Widths, Row))
      Width = std::max(Width, widthOf(printable(Cell)));
  }
  for (const auto &Row : Rows) {
    std::string Line(Indent, ' ');
    for (auto [Width, Cell] : llvm::zip(Widths, Row)) {
      std::string Shown = printable(Cell);
      Line.append(Shown).append(Width - widthOf(Shown) + 2, ' ');
    }
    OS << StringRef(Line).rtrim(' ') << '\n';
  }
}

void printConfidence(llvm::raw_ostream &OS, const Confidence &Conf) {
  if (Conf.Level != Certainty::Certain)
    OS << (Conf.Level == Certainty::Assumed ? "Assuming that " : "Not known, because ")
       << printable(reasonOf(Conf)) << ".\n";
}

} // namespace catscan
