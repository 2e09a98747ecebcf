#pragma once

#include "Facts/Unit.h"

namespace catscan {

enum class BinaryKind : uint8_t { Object, Archive, Executable, Dylib, Bundle, Last = Bundle };

/// A load command that names a dynamic library.
struct LibraryUse {
  /// Such as `@rpath/Kit.framework/Kit`.
  Name InstallName;
  /// An upward link, whose initialisers dyld postpones.
  bool Upward = false;

  CATSCAN_RECORD(LibraryUse, InstallName, Upward);
};

/// One architecture of a Mach-O file.
struct Binary {
  Path File;
  BinaryKind Kind = BinaryKind::Object;
  /// An archive's members in order; otherwise one unit.
  std::vector<Unit> Units;
  /// Archives: the symbol table is sorted by name, not by member.
  bool SortedSymbols = false;
  Name InstallName;
  /// In load-command order.
  std::vector<LibraryUse> Libraries;
  /// Part of the operating system.
  bool System = false;
  /// A bundle that is loaded into this executable, as a hosted test bundle is.
  Path Host;

  CATSCAN_RECORD(Binary, File, Kind, Units, SortedSymbols, InstallName, Libraries, System, Host);
};

} // namespace catscan
