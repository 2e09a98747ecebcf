// The list of checks, and how users choose among them.
#pragma once

#include "Checks/Context.h"
#include "Model/FactNeeds.h"

namespace catscan {

/// A check returns its findings in one process. The registry fills in `Finding::Check`.
using CheckFunction = std::vector<Finding>(const Context &);

#define CHECK(Function, ...) CheckFunction Function;
#include "Checks/Checks.def"
#undef CHECK

struct CheckInfo {
  StringRef Id;
  bool OnByDefault = true;
  StringRef Summary;
  CheckFunction *Run = nullptr;
  std::initializer_list<FactNeed> Needs;
};

ArrayRef<CheckInfo> allChecks();

/// Equal for checks that may each report one defect, as the code changes.
StringRef familyOf(StringRef Check);

/// Applies a list of globs in clang-tidy's form, such as `-*,objc-category-*`, to a name. The last
/// that matches decides; with none, `Default` stands.
bool matchesGlobs(StringRef Globs, StringRef Check, bool Default = false);

/// An error, with the nearest names, if a glob matches no check.
Error validateGlobs(StringRef Globs);

/// The default checks, changed by `Globs`.
std::vector<const CheckInfo *> selectChecks(StringRef Globs);

} // namespace catscan
