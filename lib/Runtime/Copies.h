// Tells which categories and methods are copies of one piece of code.
#pragma once

#include "Link/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace catscan {

/// Whether two categories of one class come from one `@implementation`: the same name, file and
/// line or, in binaries, the same name and selectors.
bool isSameCode(const LinkedImpl &One, const LinkedImpl &Other);

class Copies {
public:
  /// Adds the parts of one class, and returns its categories as they were written: a list that a
  /// linker merged gives way to the categories in it, as far as symbols name them. Such a category
  /// is not among its image's parts, and its methods have only their selectors.
  std::vector<const LinkedImpl *> add(ArrayRef<const LinkedImpl *> Bodies,
                                      ArrayRef<const LinkedImpl *> Categories);

  /// The first copy of a category's code. See `isSameCode`.
  const LinkedImpl &original(const LinkedImpl &P) const { return *Originals.lookup_or(&P, &P); }

  /// Where a method was written: the class or category, and how many entries with its selector come
  /// before it there, which only a linker's merging makes more than none.
  using Origin = std::pair<const LinkedImpl *, size_t>;
  Origin originOf(const LinkedImpl &Holder, const Method &M) const {
    return Origins.lookup_or(&M, Origin{&Holder, 0});
  }

private:
  void unmerge(const LinkedImpl &Linked, std::vector<const LinkedImpl *> &Written);

  std::deque<Implementation> Implementations;
  std::deque<LinkedImpl> Unmerged;
  llvm::DenseMap<const Method *, Origin> Origins;
  llvm::DenseMap<const LinkedImpl *, const LinkedImpl *> Originals;
};

} // namespace catscan
