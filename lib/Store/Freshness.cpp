#include "Store/Freshness.h"

#include "Support/Files.h"
#include "Support/Folders.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

namespace catscan {
namespace {

using Clock = std::chrono::system_clock;

/// What `stat` says. The change time is used because, unlike the modification time, no tool can set
/// it back.
struct FileStatus {
  Clock::time_point Changed;
  bool WholeSeconds = false;
  bool Regular = false;
  uint64_t Hash = 0;
};

std::optional<FileStatus> statusOf(Path File) {
  struct stat Info;
  if (::stat(File.string().c_str(), &Info) != 0)
    return std::nullopt;
  std::chrono::nanoseconds Changed =
      std::chrono::seconds(Info.st_ctim.tv_sec) + std::chrono::nanoseconds(Info.st_ctim.tv_nsec);
  int64_t Fields[] = {Info.st_size, static_cast<int64_t>(Info.st_ino), Info.st_mtime,
                      Changed.count()};
  return FileStatus{
      Clock::time_point(std::chrono::duration_cast<Clock::duration>(Changed)),
      Info.st_ctim.tv_nsec == 0, S_ISREG(Info.st_mode),
      llvm::xxh3_64bits(StringRef(reinterpret_cast<const char *>(Fields), sizeof Fields))};
}

/// The step of the clock that set a file's times, with room to spare.
Clock::duration tick(const FileStatus &Status) {
  return std::chrono::milliseconds(Status.WholeSeconds ? 2000 : 20);
}

Stamp read(Path File, const FileStatus &Status) {
  bool Settled = Status.Changed + tick(Status) < Clock::now();
  Stamp Result{File, 1, Settled ? Status.Hash : 0};
  if (isListing(File)) {
    std::string Names;
    for (Path Entry : listFolder(File))
      Names.append(fileName(Entry)).push_back('/');
    Result.Contents = hashContents(Names);
  }
  if (!Status.Regular)
    return Result;
  if (auto Bytes = llvm::MemoryBuffer::getFile(File.str(), false, /*RequiresNullTerminator=*/false))
    Result.Contents = hashContents((*Bytes)->getBuffer());
  return Result;
}

} // namespace

Path listingOf(Path Folder) { return Folder.str().rtrim('/').str() + "/"; }

bool isListing(Path File) { return File.str().ends_with("/"); }

uint64_t hashContents(StringRef Bytes) { return llvm::xxh3_64bits(Bytes) | 2; }

std::optional<Stamp> stampFile(Path File, Clock::time_point Started) {
  std::optional<FileStatus> Before = statusOf(File);
  if (!Before || Before->Changed >= (Before->WholeSeconds ? Started - tick(*Before) : Started))
    return std::nullopt;
  Stamp Result = read(File, *Before);
  std::optional<FileStatus> After = statusOf(File);
  return After && After->Hash == Before->Hash ? std::optional(Result) : std::nullopt;
}

bool refresh(Stamp &S) {
  std::optional<FileStatus> Status = statusOf(S.File);
  if (!Status || S.Contents == 0)
    return !Status && S.Contents == 0;
  if (S.Status == Status->Hash)
    return true;
  Stamp Now = read(S.File, *Status);
  if (Now.Contents != S.Contents)
    return false;
  S = Now;
  return true;
}

} // namespace catscan
