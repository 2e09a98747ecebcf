// Feeds libFuzzer's bytes to the reader that $CATSCAN_FUZZ names, and checks whatever comes out.
#include "Build/Inputs.h"
#include "Build/Xcode/TaskStore.h"
#include "Checks/Analysis.h"
#include "Facts/Storage.h"
#include "MachO/Binaries.h"
#include "Support/Files.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace catscan;

namespace {

void analyse(const Project &Steps) { Analysis(Steps, {}).check(selectChecks("*"), {}); }

/// Writes the bytes below the working directory, which is a scratch folder.
Path save(StringRef File, StringRef Bytes) {
  Path Full = absolutePath(File);
  std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Full.str()));
  llvm::cantFail(writeFile(Full, Bytes));
  return Full;
}

void fuzzBinary(StringRef Bytes) {
  auto Copy = llvm::MemoryBuffer::getMemBufferCopy(Bytes);
  if (auto Read = llvm::expectedToOptional(readBinary("/input", *Copy, llvm::Triple())))
    analyse({.NamedBinaries = {"/input"}, .Binaries = {std::move(*Read)}});
}

/// The length and hash in the header are made right, or every mutation would stop there.
void fuzzIndex(StringRef Bytes) {
  constexpr size_t LengthAt = 12, HashAt = 20, HeaderSize = 28;
  if (Bytes.size() < HeaderSize)
    return;
  std::string Sealed = Bytes.str();
  llvm::support::endian::write64le(&Sealed[LengthAt], Bytes.size() - HeaderSize);
  llvm::support::endian::write64le(&Sealed[HashAt], llvm::xxh3_64bits(Bytes.substr(HeaderSize)));
  if (auto Steps = llvm::expectedToOptional(decode<Project>("index", Sealed)))
    analyse(*Steps);
}

void fuzzPlan(StringRef Bytes) {
  llvm::consumeError(readTaskStore(save("plan", Bytes)).takeError());
}

void fuzzLog(StringRef Bytes) { analyse(readInputs({.Named = {save("build.log", Bytes)}})); }

void fuzzCommands(StringRef Bytes) {
  analyse(readInputs({.CommandFiles = {save("build.txt", Bytes)}}));
}

void fuzzDatabase(StringRef Bytes) {
  analyse(readInputs({.BuildDir = save("compile_commands.json", Bytes)}));
}

void fuzzProject(StringRef Bytes) {
  save("App.xcodeproj/project.pbxproj", Bytes);
  analyse(readInputs({.Named = {absolutePath("App.xcodeproj")}}));
}

void fuzzPackage(StringRef Bytes) {
  analyse(readInputs({.Named = {save("Package.swift", Bytes)}}));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const llvm::StringMap<void (*)(StringRef)> Readers = {
      {"binary", fuzzBinary},   {"index", fuzzIndex},       {"plan", fuzzPlan},
      {"log", fuzzLog},         {"commands", fuzzCommands}, {"database", fuzzDatabase},
      {"project", fuzzProject}, {"package", fuzzPackage}};
  Readers.at(std::getenv("CATSCAN_FUZZ"))({Data, Size});
  return 0;
}
