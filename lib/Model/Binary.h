#pragma once

#include "Model/Package.h"
#include "Model/Unit.h"

namespace catscan {

enum class BinaryKind : uint8_t { Object, Archive, Executable, Dylib, Bundle, Last = Bundle };

/// How an image uses a dynamic library.
enum class LinkageKind : uint8_t {
  Plain,
  /// dyld postpones the library's initialisers.
  Upward,
  /// The image offers the library's symbols as its own, as an umbrella framework does.
  Reexport,
  /// It is kept even under `-dead_strip_dylibs`.
  Needed,
  /// It is loaded and initialised only when it is first used.
  Delayed,
  /// The linker copies its code into the image.
  Merged,
  Last = Merged
};

/// A load command that names a dynamic library.
struct LibraryUse {
  /// Such as `@rpath/Kit.framework/Kit`.
  Name InstallName;
  LinkageKind Linkage = LinkageKind::Plain;
  /// The name is that of a part of the operating system.
  bool System = false;

  CATSCAN_RECORD(LibraryUse, InstallName, Linkage, System);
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
  catscan::Package Package;

  CATSCAN_RECORD(Binary, File, Kind, Units, SortedSymbols, InstallName, Libraries, System, Host,
                 Package);
};

} // namespace catscan
