// What the tolerant parser may have lost, while it still has only Clang's places and names.
#pragma once

#include "Model/Unit.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/SourceLocation.h"

namespace catscan {

/// Becomes an `Omission`.
struct Loss {
  OmissionKind Kind = OmissionKind::Unparsed;
  clang::SourceLocation Where;
  StringRef Word;
  /// As its `@implementation` spells it. Null if it could concern any class.
  const clang::IdentifierInfo *Class = nullptr;
};

} // namespace catscan
