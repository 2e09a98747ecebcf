#include "Extract/MachO/Readers.h"

#include "llvm/ADT/STLExtras.h"

namespace catscan::macho {

Name platformName(llvm::MachO::PlatformType Platform) {
  using namespace llvm::MachO;
  switch (Platform) {
  case PLATFORM_MACOS:
    return "macos";
  case PLATFORM_MACCATALYST:
    return "maccatalyst";
  case PLATFORM_IOS:
  case PLATFORM_IOSSIMULATOR:
    return "ios";
  case PLATFORM_TVOS:
  case PLATFORM_TVOSSIMULATOR:
    return "tvos";
  case PLATFORM_WATCHOS:
  case PLATFORM_WATCHOSSIMULATOR:
    return "watchos";
  case PLATFORM_XROS:
  case PLATFORM_XROS_SIMULATOR:
    return "visionos";
  default:
    return {};
  }
}

bool isSystemLibrary(StringRef InstallName) {
  return InstallName.starts_with("/System/") || InstallName.starts_with("/usr/lib/");
}

void addAutoLinks(ArrayRef<StringRef> Words, Unit &Into) {
  if (Words.size() == 2 && Words[0].starts_with("-") && Words[0].ends_with("framework"))
    Into.AutoLinks.emplace_back(("-framework " + Words[1]).str());
  else if (Words.size() == 1 && Words[0].starts_with("-l"))
    Into.AutoLinks.emplace_back(Words[0]);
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
