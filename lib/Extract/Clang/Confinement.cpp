#include "Extract/Clang/Confinement.h"

#include "Extract/Clang/RecordingFileSystem.h"
#include "Support/Files.h"

#include "clang/Serialization/InMemoryModuleCache.h"
#include "clang/Serialization/ModuleCache.h"
#include "llvm/Support/AdvisoryLock.h"

namespace catscan {
namespace {

namespace vfs = llvm::vfs;

/// Clang quotes the message of an error code, and the system has none for this.
class Irregular : public std::error_category {
  const char *name() const noexcept override { return "catscan"; }
  std::string message(int /*Code*/) const override { return "it is not a regular file"; }
};

class Disk : public vfs::ProxyFileSystem {
public:
  Disk() : ProxyFileSystem(vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &File) override {
    static const Irregular Refusal;
    llvm::ErrorOr<vfs::Status> Status = status(File);
    if (!Status)
      return Status.getError();
    if (Status->isOther() && File.str() != "/dev/null")
      return std::error_code(1, Refusal);
    return ProxyFileSystem::openFileForRead(File);
  }
};

/// Clang holds a module's lock for as long as it builds it.
class BuildLock : public llvm::AdvisoryLock {
public:
  BuildLock(std::unique_ptr<AdvisoryLock> Real, StringRef File, ObservedFileSystem &Files)
      : Real(std::move(Real)), Files(Files) {
    Files.beginModule(File);
  }
  BuildLock(const BuildLock &) = delete;
  ~BuildLock() override { Files.endModule(); }

  Expected<bool> tryLock() override { return Real->tryLock(); }
  llvm::WaitForUnlockResult waitForUnlockFor(std::chrono::seconds Limit) override {
    return Real->waitForUnlockFor(Limit);
  }
  std::error_code unsafeMaybeUnlock() override { return Real->unsafeMaybeUnlock(); }

private:
  std::unique_ptr<AdvisoryLock> Real;
  ObservedFileSystem &Files;
};

class ConfinedCache : public clang::ModuleCache {
public:
  ConfinedCache(Path Folder, ObservedFileSystem &Files) : Folder(Folder), Files(Files) {}

  /// Clang calls this before each build, and refuses to build a file that it takes to be final.
  void prepareForGetLock(StringRef File) override {
    Real->prepareForGetLock(lockedFor(File));
    clang::InMemoryModuleCache &Built = getInMemoryModuleCache();
    if (!holds(File) && !Built.isPCMFinal(File))
      Built.addBuiltPCM(File, llvm::MemoryBuffer::getMemBuffer(""));
  }
  std::unique_ptr<llvm::AdvisoryLock> getLock(StringRef File) override {
    std::string Locked = lockedFor(File);
    return std::make_unique<BuildLock>(Real->getLock(Locked), Locked, Files);
  }
  std::time_t getModuleTimestamp(StringRef File) override { return Real->getModuleTimestamp(File); }
  void updateModuleTimestamp(StringRef File) override {
    if (holds(File))
      Real->updateModuleTimestamp(File);
  }
  void maybePrune(StringRef Root, time_t Interval, time_t After) override {
    Real->maybePrune(Root, Interval, After);
  }
  clang::InMemoryModuleCache &getInMemoryModuleCache() override {
    return Real->getInMemoryModuleCache();
  }
  const clang::InMemoryModuleCache &getInMemoryModuleCache() const override {
    return Real->getInMemoryModuleCache();
  }

private:
  bool holds(StringRef File) const {
    return isUnder(File, Folder.str()) && !File.drop_front(Folder.str().size()).contains("/../");
  }

  /// A lock is a file too.
  std::string lockedFor(StringRef File) const {
    return holds(File) ? File.str() : Folder.string() + "/refused";
  }

  Path Folder;
  ObservedFileSystem &Files;
  std::shared_ptr<clang::ModuleCache> Real = clang::createCrossProcessModuleCache();
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> createDisk() { return llvm::makeIntrusiveRefCnt<Disk>(); }

std::shared_ptr<clang::ModuleCache> createModuleCache(Path Folder, ObservedFileSystem &Disk) {
  return std::make_shared<ConfinedCache>(Folder, Disk);
}

} // namespace catscan
