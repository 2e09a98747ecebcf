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
  // The linker writes a stub such as `_objc_msgSendClass$new$_OBJC_CLASS_$_Dog`, which sends the
  // message and needs the class.
  for (Name Symbol : std::vector(Facts.References))
    if (StringRef Stub = Symbol.str(); Stub.consume_front("_objc_msgSendClass$"))
      if (auto [Selector, Class] = Stub.split("$_OBJC_CLASS_$_"); !Class.empty())
        llvm::append_values(Facts.References, classSymbol(Class),
                            Name(("_objc_msgSend$" + Selector).str()));
  for (std::vector<Name> *Symbols : {&Facts.Defines, &Facts.References, &Facts.Hidden}) {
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
