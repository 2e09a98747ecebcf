// Summarises the code of methods and functions.
#pragma once

#include "Extract/Clang/Bodies/Spelling.h"

namespace catscan {

class BodyReader {
public:
  explicit BodyReader(Scope &File) : File(File), Names(File) {}

  Body read(const clang::ObjCMethodDecl &Method);

  /// The rest of the unit's code. `Decls` are its top-level declarations outside system headers.
  UnitCode finish(ArrayRef<const clang::Decl *> Decls);

private:
  Scope &File;
  Lexicon Names;
  UnitCode Rest;
};

} // namespace catscan
