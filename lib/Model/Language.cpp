#include "Model/Language.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace catscan {

namespace path = llvm::sys::path;

Language languageOf(StringRef File) {
  return llvm::StringSwitch<Language>(path::extension(File))
      .Cases({".m", ".mi"}, Language::ObjC)
      .Cases({".mm", ".M", ".mii"}, Language::ObjCXX)
      .Cases({".c", ".i"}, Language::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".ii"}, Language::CXX)
      .Case(".swift", Language::Swift)
      .Default(Language::Other);
}

bool isHeader(StringRef File) {
  return llvm::is_contained(
      {".h", ".hh", ".hpp", ".hxx", ".H", ".pch", ".inc", ".inl", ".ipp", ".def"},
      path::extension(File));
}

} // namespace catscan
