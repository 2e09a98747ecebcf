#include "Store/ObjectFacts.h"

#include "Support/Version.h"

#include "llvm/Config/llvm-config.h"

namespace catscan {

std::string extractorIdentity() {
  return std::string(Version) + " " LLVM_VERSION_STRING " "
#include "Store/SourceHash.inc"
      ;
}

} // namespace catscan
