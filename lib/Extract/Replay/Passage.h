// A passage is a stretch of a header from its start or an #include to the next #include or its end.
// Once Clang has parsed it, its effects stand in for it wherever all that it depended on is the
// same.
#pragma once

#include "Extract/Replay/Entities.h"
#include "Extract/Replay/Names.h"
#include "Extract/Replay/Search.h"

namespace catscan::replay {

struct Place;

/// The directive that ends a passage.
struct Inclusion {
  Request What;
  bool Import = false;
  /// The offset of its `#`.
  unsigned Offset = 0;
  Place *After = nullptr;
};

struct Passage {
  clang::SrcMgr::CharacteristicKind Kind = clang::SrcMgr::C_User;
  NameUses Identifiers;
  EntityUses Declared;
  /// Each `__has_include`, and its value.
  std::vector<std::pair<Request, bool>> Probes;
  /// Each `#import` in the midst of a declaration. Their headers had been included before.
  std::vector<Request> Repeats;
  bool PragmaOnce = false;
  bool PragmaSystemHeader = false;
  /// Empty at the end of the file.
  std::optional<Inclusion> Ending;
};

/// A point in a header at which passages start.
struct Place {
  unsigned Offset = 0;
  /// The `#if`s that are open there.
  std::vector<clang::PPConditionalInfo> Conditions;
  /// One for each way in which the text from here has been read.
  std::vector<std::unique_ptr<Passage>> Readings;
};

/// All that a session remembers of headers.
struct Memory {
  Memory(ModuleGate &Clang, LoggedDisk &Disk)
      : Modules(Clang), Identifiers(Clang), Declared(llvm::makeIntrusiveRefCnt<Entities>(Clang)),
        Headers(Clang, Disk) {
    Clang.getSema().addExternalSource(Declared);
  }

  Place &placeAt(const clang::FileEntry &File, unsigned Offset) {
    std::unique_ptr<Place> &Known = Places[{&File, Offset}];
    if (!Known)
      Known = std::make_unique<Place>(Offset);
    return *Known;
  }

  ModuleGate &Modules;
  Names Identifiers;
  llvm::IntrusiveRefCntPtr<Entities> Declared;
  Search Headers;
  llvm::DenseMap<std::pair<const clang::FileEntry *, unsigned>, std::unique_ptr<Place>> Places;
};

} // namespace catscan::replay
