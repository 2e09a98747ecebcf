#include "Support/Files.h"

#include "Support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Path absolutePath(const llvm::Twine &File, Path Directory) {
  llvm::SmallString<256> Result;
  File.toVector(Result);
  if (Directory.empty())
    std::ignore = fs::make_absolute(Result);
  else
    path::make_absolute(Directory.str(), Result);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str();
}

Path parentOf(Path File) { return path::parent_path(File.str()); }
StringRef fileName(Path File) { return path::filename(File.str()); }
StringRef extensionOf(Path File) { return path::extension(File.str()); }
bool isFolder(Path File) { return fs::is_directory(File.str()); }
bool isFile(Path File) { return fs::is_regular_file(File.str()); }

Path realPath(Path File) {
  llvm::SmallString<256> Real;
  return fs::real_path(File.str(), Real) ? Path() : Path(Real.str());
}

bool isUnder(StringRef File, StringRef Directory) {
  return File.consume_front(Directory.rtrim('/')) && (File.empty() || File.front() == '/');
}

std::string displayPath(Path File) {
  StringRef Here = absolutePath(".").str();
  if (!isUnder(File.str(), Here) || Here == "/")
    return File.string();
  return File.str() == Here ? "." : File.str().drop_front(Here.size() + 1).str();
}

static Expected<std::unique_ptr<llvm::MemoryBuffer>> readUpTo(Path File, uint64_t Limit) {
  fs::file_status Status;
  if (std::error_code Code = fs::status(File.str(), Status))
    return makeError("cannot read {0}: {1}", displayPath(File), Code.message());
  if (!fs::is_regular_file(Status))
    return makeError("cannot read {0}: it is not a regular file", displayPath(File));
  if (Status.getSize() > Limit)
    return makeError("cannot read {0}: it is larger than {1} GB", displayPath(File), Limit >> 30);
  auto Buffer = llvm::MemoryBuffer::getFile(File.str(), false, /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return makeError("cannot read {0}: {1}", displayPath(File), Buffer.getError().message());
  return std::move(*Buffer);
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(Path File) {
  return readUpTo(File, UINT64_MAX);
}

/// LLVM's `getSTDIN` would read an endless stream until memory ran out.
static Expected<std::string> readStandardInput() {
  std::string Bytes;
  for (std::array<char, 1 << 16> Chunk{}; Bytes.size() + Chunk.size() <= MaxStreamBytes;) {
    Expected<size_t> Count = fs::readNativeFile(fs::getStdinHandle(), Chunk);
    if (!Count)
      return makeError("cannot read standard input: {0}", llvm::toString(Count.takeError()));
    if (*Count == 0)
      return Bytes;
    Bytes.append(Chunk.data(), *Count);
  }
  return makeError("cannot read standard input: it is larger than {0} MB; save it to a file",
                   MaxStreamBytes >> 20);
}

static Expected<std::string> normalise(StringRef Bytes, Path File) {
  if (Bytes.starts_with("\xFF\xFE") || Bytes.starts_with("\xFE\xFF"))
    return makeError("cannot read {0}: it is UTF-16; save it as UTF-8", displayPath(File));
  Bytes.consume_front("\xEF\xBB\xBF");
  std::string Text;
  Text.reserve(Bytes.size());
  for (size_t Return = 0; (Return = Bytes.find('\r')) != StringRef::npos;) {
    Text.append(Bytes.take_front(Return)).push_back('\n');
    Bytes = Bytes.drop_front(Return + 1);
    Bytes.consume_front("\n");
  }
  return std::move(Text.append(Bytes));
}

Expected<std::string> readText(Path File) {
  if (File == "-") {
    Expected<std::string> Bytes = readStandardInput();
    return Bytes ? normalise(*Bytes, File) : Bytes.takeError();
  }
  auto Buffer = readUpTo(File, MaxTextBytes);
  return Buffer ? normalise((*Buffer)->getBuffer(), File) : Buffer.takeError();
}

Expected<std::string> readMergedText(Path File) {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text;
  unsigned Number = 0;
  for (StringRef Line : llvm::split(*Text, '\n')) {
    ++Number;
    if (Line.starts_with("<<<<<<<") || Line.starts_with(">>>>>>>") || Line == "=======")
      return makeError("{0}:{1}: the file has a merge conflict; resolve it first",
                       displayPath(File), Number);
  }
  return Text;
}

Error writeFile(Path File, StringRef Contents) {
  auto Fail = [&](std::error_code Code) {
    return makeError("cannot write {0}: {1}", displayPath(File), Code.message());
  };
  // A TempFile is removed if the process is interrupted.
  auto Temporary = fs::TempFile::create(File.str() + ".%%%%%%.tmp");
  if (!Temporary)
    return Fail(llvm::errorToErrorCode(Temporary.takeError()));
  llvm::raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Contents;
  if (std::error_code Code = Out.error()) {
    Out.clear_error();
    llvm::consumeError(Temporary->discard());
    return Fail(Code);
  }
  if (Error Failed = Temporary->keep(File.str()))
    return Fail(llvm::errorToErrorCode(std::move(Failed)));
  return Error::success();
}

} // namespace catscan
