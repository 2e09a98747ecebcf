#include "Extract/MachO/Readers.h"

#include "llvm/ADT/STLExtras.h"

namespace catscan::macho {

void addAutoLinks(ArrayRef<StringRef> Words, Unit &Into) {
  if (Words.size() == 2 && Words[0].starts_with("-") && Words[0].ends_with("framework"))
    Into.AutoLinkedLibraries.push_back({Words[1], /*IsFramework=*/true});
  else if (Words.size() == 1 && Words[0].starts_with("-l"))
    Into.AutoLinkedLibraries.push_back({Words[0].drop_front(2)});
}

void sortSymbols(Unit &Facts) {
  for (std::vector<Name> *Symbols : {&Facts.Defines, &Facts.References}) {
    llvm::sort(*Symbols);
    Symbols->erase(llvm::unique(*Symbols), Symbols->end());
  }
}

Error damaged(Error Cause) {
  std::string Message = llvm::toString(std::move(Cause));
  StringRef Detail = Message;
  // LLVM writes "truncated or malformed object (detail)".
  if (Detail.starts_with("truncated or malformed") && Detail.consume_back(")"))
    Detail = Detail.split('(').second;
  // For a text stub, the useful line stands between a heading and a quotation.
  if (Detail.consume_front("malformed file\n"))
    Detail = Detail.split('\n').first;
  return llvm::createStringError(Memory::damage(printable(Detail.trim().take_front(300))));
}

} // namespace catscan::macho
