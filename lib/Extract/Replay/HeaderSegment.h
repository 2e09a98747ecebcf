// A header segment is a stretch of a header from its start or an #include to the next #include or
// its end. Once Clang has parsed it, its effects stand in for it wherever all that it depended on
// is the same.
#pragma once

#include "Extract/Replay/BindingTable.h"
#include "Extract/Replay/DeclTracker.h"
#include "Extract/Replay/IncludeCache.h"

namespace catscan::replay {

struct SegmentStart;

/// The directive that ends a segment.
struct IncludeDirective {
  IncludeRequest Request;
  bool Import = false;
  /// The offset of its `#`.
  unsigned Offset = 0;
  SegmentStart *After = nullptr;
};

struct HeaderSegment {
  clang::SrcMgr::CharacteristicKind Kind = clang::SrcMgr::C_User;
  IdentifierEffects Identifiers;
  DeclEffects Decls;
  /// Each `__has_include`, and its value.
  std::vector<std::pair<IncludeRequest, bool>> HasIncludes;
  /// Each `#import` in the midst of a declaration. Their headers had been included before.
  std::vector<IncludeRequest> SkippedImports;
  bool PragmaOnce = false;
  bool PragmaSystemHeader = false;
  /// Empty at the end of the file.
  std::optional<IncludeDirective> Terminator;
};

/// A point in a header at which segments start.
struct SegmentStart {
  unsigned Offset = 0;
  /// The `#if`s that are open there.
  std::vector<clang::PPConditionalInfo> Conditions;
  /// One for each way in which the text from here has been read.
  std::vector<std::unique_ptr<HeaderSegment>> Variants;
};

/// All that a session remembers of headers.
struct ReplayState {
  ReplayState(ModuleGate &Clang, LoggingFileSystem &Disk)
      : Modules(Clang), Identifiers(Clang), Decls(llvm::makeIntrusiveRefCnt<DeclTracker>(Clang)),
        Headers(Clang, Disk) {
    Clang.getSema().addExternalSource(Decls);
  }

  SegmentStart &segmentStartAt(const clang::FileEntry &File, unsigned Offset) {
    std::unique_ptr<SegmentStart> &Known = SegmentStarts[{&File, Offset}];
    if (!Known)
      Known = std::make_unique<SegmentStart>(Offset);
    return *Known;
  }

  ModuleGate &Modules;
  BindingTable Identifiers;
  llvm::IntrusiveRefCntPtr<DeclTracker> Decls;
  IncludeCache Headers;
  llvm::DenseMap<std::pair<const clang::FileEntry *, unsigned>, std::unique_ptr<SegmentStart>>
      SegmentStarts;
};

} // namespace catscan::replay
