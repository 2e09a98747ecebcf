// Helpers that unit tests share.
#pragma once

#include "Support/Files.h"
#include "Support/Location.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_os_ostream.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace catscan {

inline std::ostream &operator<<(std::ostream &OS, Name N) { return OS << N.string(); }

template <Record T> void PrintTo(const T &Value, std::ostream *OS) {
  llvm::raw_os_ostream Out(*OS);
  Out << Value;
}

/// The message of a result that must be an error.
template <typename T> std::string errorOf(Expected<T> Result) {
  return Result ? "(no error)" : llvm::toString(Result.takeError());
}

/// A folder that lasts as long as the test, unless scripts/fuzz keeps it for its seeds.
class Scratch {
public:
  Scratch() {
    llvm::SmallString<128> Made;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("catscan-test", Made));
    Root = Made.str();
  }
  Scratch(const Scratch &) = delete;
  ~Scratch() {
    if (!std::getenv("CATSCAN_KEEP_SCRATCH"))
      EXPECT_FALSE(llvm::sys::fs::remove_directories(Root.str()));
  }

  Path path(StringRef File = ".") const { return absolutePath(File, Root); }

  Path write(StringRef File, StringRef Contents) const {
    EXPECT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path(File).str())));
    llvm::cantFail(writeFile(path(File), Contents));
    return path(File);
  }

private:
  Path Root;
};

} // namespace catscan
