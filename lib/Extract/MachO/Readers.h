// The readers behind `readBinary`, one for each kind of file. Their errors give the cause, such as
// "it is encrypted", and the caller adds the file's name.
#pragma once

#include "Extract/MachO/Memory.h"
#include "Model/Binary.h"
#include "System/SystemPaths.h"

#include "llvm/BinaryFormat/MachO.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/TargetParser/Triple.h"

namespace catscan::macho {

/// One architecture of an object, executable, dylib or bundle.
Expected<Binary> readImage(Path File, llvm::MemoryBufferRef Bytes);

/// An object that holds LLVM bitcode, as link-time optimisation makes. See Isolation.h.
Expected<Binary> readBitcode(Path File, llvm::MemoryBufferRef Bytes);

/// A `.tbd` file. See Isolation.h.
Expected<Binary> readStub(Path File, llvm::MemoryBufferRef Bytes, const llvm::Triple &Wanted);

/// Fills the classes and implementations of `Into`, whose `File` is set, and `Swift`.
void readMetadata(Memory &From, Unit &Into);

/// The executable of the app that holds this test bundle's binary, or nothing.
Path findHost(Path TestBinary);

/// Adds the libraries that one linker option names to `Into.AutoLinkedLibraries`.
void addAutoLinks(ArrayRef<StringRef> Words, Unit &Into);

/// Adds what the linker's stubs refer to, then sorts the unit's symbols and drops repeats.
void sortSymbols(Unit &Facts);

/// One of LLVM's errors about a file's structure, in our words.
Error damaged(Error Cause);

} // namespace catscan::macho
