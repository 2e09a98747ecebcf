// Reads the arguments of a linker: ld64, Apple's ld, ld64.lld, Apple's libtool, or an ELF linker.
#pragma once

#include "Inputs/ListFiles.h"
#include "Model/Project.h"

namespace catscan {

/// A word that names a library, such as `-lz`, `-framework` or `-weak_library`.
struct LibraryOption {
  LinkInput Input;
  /// The name, if it is part of the word. Otherwise the next word is.
  StringRef Joined;
};
std::optional<LibraryOption> libraryOption(StringRef Word);

/// Whether the name is that of an object or a library.
bool looksLinkable(StringRef File);

/// The linker that a program's name, or a value of `-fuse-ld`, stands for.
Linker linkerNamed(StringRef Program);

/// Adds to `Step` what `Arguments`, the words after the linker's name, say. Libraries are not
/// searched for. Fails if a file list or a response file cannot be read.
Error readLinkLine(Words Arguments, Path Directory, ListFiles &Lists, LinkStep &Step);

} // namespace catscan
