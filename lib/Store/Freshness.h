// Decides whether stored facts still describe the files on disk.
#pragma once

#include "Support/Record.h"

#include <chrono>
#include <optional>

namespace catscan {

/// The files that a parse depended on, each sorted.
struct Reads {
  /// Also frameworks, and the `listingOf` each folder that was searched whole.
  std::vector<Path> Present;
  /// Files and folders that were looked for and not found. One that appears may hide a header.
  std::vector<Path> Absent;

  CATSCAN_RECORD(Reads, Present, Absent);
};

/// The path whose contents are the names in `Folder`.
Path listingOf(Path Folder);
bool isListing(Path File);

/// The state of one path.
struct Stamp {
  Path File;
  /// A hash of its contents. 0 if it does not exist.
  uint64_t Contents = 0;
  /// A hash of its size, inode and times, which spares reading it again. 0 if it changed too
  /// recently for its times to show a further change.
  uint64_t Status = 0;

  CATSCAN_RECORD(Stamp, File, Contents, Status);
};

/// `Stamp::Contents` of a regular file with these bytes.
uint64_t hashContents(StringRef Bytes);

/// Stamps a file that was parsed at or after `Started`. Empty if the file has changed since then,
/// because the parse may have seen other contents.
std::optional<Stamp> stampFile(Path File, std::chrono::system_clock::time_point Started);

/// Whether the path is still as stamped. Contents decide, so new file times alone change nothing;
/// they are noted in `S`.
bool refresh(Stamp &S);

} // namespace catscan
