// The actions of a body while it is being read, before their guards are known.
#pragma once

#include "Extract/Clang/Bodies/Guards.h"

namespace catscan {

/// The body itself, or one use of a block in it.
struct Region {
  const clang::Decl *Code = nullptr;
  /// The statement of the enclosing region that runs it.
  const clang::Stmt *At = nullptr;
  unsigned Parent = 0;
  bool Once = false;
  /// It has a test that could be a guard, so its CFG is worth building.
  bool Tested = false;
};

struct Site {
  Action Done;
  const clang::Stmt *At = nullptr;
  clang::SourceLocation Where;
  unsigned Region = 0;
};

struct Draft {
  /// Each comes after its parent.
  llvm::SmallVector<Region, 2> Regions;
  llvm::SmallVector<Site, 16> Sites;
  bool Complete = true;
  bool PassesSelf = false;
  bool Configurable = false;

  /// Works out guards and places, and drops repeats and dead code.
  Body finish(Guards &Tests, Scope &File) const;
};

} // namespace catscan
