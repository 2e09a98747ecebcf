// Which conditions hold where: the tests that a body makes, and Clang's CFG to place them.
#pragma once

#include "Extract/Clang/Bodies/Spelling.h"

namespace catscan {

/// A set of a body's conditions, one bit each.
using ConditionSet = uint64_t;

class Guards {
public:
  explicit Guards(const Spelling &Code) : Code(Code) {}

  /// For each outcome of a test, whether a first run of the body can be counted on to take it. Both
  /// can for a test of the class, which is decided when the class is known.
  struct Outcomes {
    bool True = false;
    bool False = false;
  };
  Outcomes outcomes(const clang::Expr *Test, unsigned Depth = 0) const;

  /// What holds at each statement of a body or a block. Statements that cannot be reached are left
  /// out. Nothing if Clang cannot build the graph.
  using Placement = llvm::DenseMap<const clang::Stmt *, ConditionSet>;
  std::optional<Placement> place(const clang::Decl &Owner);

  static constexpr ConditionSet Once = 1;
  std::vector<Condition> list(ConditionSet Set) const;

private:
  /// A test that has one outcome on a first run, and may have the other later.
  struct Latch {
    Condition Holds;
    bool Outcome = true;
  };
  std::optional<Latch> latchOf(const clang::Expr *Test) const;
  std::optional<Latch> classTest(const clang::Expr *A, const clang::Expr *B, bool Equal) const;

  ConditionSet implied(const clang::Expr *Test, bool Outcome, unsigned Depth);
  void mentions(const clang::Stmt *S, llvm::SmallVectorImpl<Condition> &Found,
                unsigned &Budget) const;
  ConditionSet bit(const Condition &Holds, const clang::Expr *Test, bool Outcome);
  ConditionSet either(ConditionSet A, ConditionSet B) const;

  struct Entry {
    Condition Holds;
    /// Null for a latch. Otherwise the test, of which only one outcome at a time is a guard.
    const clang::Expr *Test = nullptr;
    bool Outcome = true;
    bool operator==(const Entry &) const = default;
  };

  const Spelling &Code;
  llvm::SmallVector<Entry, 4> Entries = {Entry()};
  ConditionSet Latches = Once;
};

} // namespace catscan
