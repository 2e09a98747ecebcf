// What Apple's classes have, where no header says. It is asked during analysis, and its answers are
// never stored, so a saved index gains from a newer list. scripts/system-index writes the list.
#pragma once

#include "Model/Unit.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace catscan {

struct SystemClass {
  StringRef Class;
  /// Empty for a root class.
  StringRef Superclass;
  StringRef Framework;
  /// Sorted, and in the list's notation.
  StringRef Methods;
};

/// The class of that name on any platform.
std::optional<SystemClass> findSystemClass(StringRef Class);

/// Whether a class itself declares a method.
enum class Listing : uint8_t {
  No,
  /// It is one of two names that a getter may have, or iOS has it and this platform may not.
  Perhaps,
  Yes
};

class SystemModel {
public:
  explicit SystemModel(Platform On) : On(On == Platform::MacCatalyst ? Platform::IOS : On) {}

  bool hasFramework(StringRef Framework) const;
  std::optional<SystemClass> findClass(StringRef Class) const;
  /// The list has no colons, so `setValue:forKey:` and `setValueFor:key:` are the same to it.
  Listing lists(const SystemClass &Class, MethodSide Side, StringRef Selector) const;

private:
  Platform On;
};

/// The system as one unit meets it: the list stands in only for the headers that it did not see.
class UnitSystemView {
public:
  explicit UnitSystemView(const Unit &Facts);

  /// What the list says of a method, for `Class` and then for each of its superclasses.
  std::vector<Declaration> declarations(Name Class, MethodSide Side, Name Selector,
                                        Listing Least) const;

private:
  ArrayRef<SystemClass> unseenAncestors(Name Class) const;

  SystemModel System;
  mutable llvm::DenseMap<Name, std::vector<SystemClass>> Ancestors;
  llvm::DenseMap<Name, const ClassInfo *> Classes;
  llvm::DenseSet<Name> Implemented;
};

/// Whether `-lName` or `-framework Name` means a part of one of Apple's systems.
bool isSystemLibrary(StringRef Library, bool Framework);

} // namespace catscan
