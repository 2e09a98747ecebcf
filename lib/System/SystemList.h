// The names of iOS's public classes and methods, compiled into the program. scripts/system-index
// writes the data.
#pragma once

#include "Support/Record.h"

#include "llvm/TargetParser/Triple.h"

#include <optional>

namespace catscan {

struct SystemClass {
  StringRef Class;
  /// Empty for a root class.
  StringRef Superclass;
  StringRef Framework;
  /// The methods in the index's notation; see `lists`.
  StringRef Methods;

  enum class Listing : uint8_t {
    No,
    /// It is one of two names that a getter may have, or iOS has it and the target may not.
    Perhaps,
    Yes
  };

  /// Whether the class itself declares a method on `Target`. The index has no colons, so
  /// `setValue:forKey:` and `setValueFor:key:` are the same to it.
  Listing lists(MethodSide On, StringRef Selector, const llvm::Triple &Target) const;

  bool existsOn(const llvm::Triple &Target) const;
};

std::optional<SystemClass> findSystemClass(StringRef Class);

/// Whether a target's SDK has a framework.
bool hasFramework(const llvm::Triple &Target, StringRef Framework);

} // namespace catscan
