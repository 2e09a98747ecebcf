#include "Build/Foreign.h"

#include "Support/Files.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"

namespace catscan {

bool isForeignBinary(Path File) {
  auto IsForeign = [](StringRef Bytes) {
    return Bytes.starts_with("\177ELF") ||
           llvm::is_contained({llvm::file_magic::coff_object, llvm::file_magic::wasm_object,
                               llvm::file_magic::coff_import_library},
                              llvm::identify_magic(Bytes));
  };
  // A damaged file is reported when it is read.
  auto Buffer = llvm::expectedToOptional(readFile(File));
  if (!Buffer)
    return false;
  auto Archive = llvm::expectedToOptional(llvm::object::Archive::create(**Buffer));
  if (!Archive || (*Archive)->isThin())
    return IsForeign((*Buffer)->getBuffer());
  Error Damaged = Error::success();
  auto First = (*Archive)->child_begin(Damaged);
  if (llvm::errorToBool(std::move(Damaged)) || First == (*Archive)->child_end())
    return false;
  return IsForeign(llvm::expectedToOptional(First->getBuffer()).value_or(""));
}

} // namespace catscan
