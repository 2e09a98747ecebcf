// Which packages a change to a lock file added or upgraded.
#pragma once

#include "Support/Name.h"

#include "llvm/Support/JSON.h"

#include <map>
#include <optional>

namespace catscan {

/// By the name of a package's folder, all that the lock file pins of it.
using Pins = std::map<std::string, std::string>;

/// Yarn, pnpm and Bun count as npm.
enum class Installer : uint8_t { CocoaPods, Swift, Carthage, Npm };

/// Whose folder a dependency's file lies in. Empty for the user's own code.
std::optional<Installer> installerOf(Path File);

/// `Kit` for `https://example.com/team/Kit.git`.
std::string checkoutName(StringRef Address);

/// Empty unless the text is a JSON object.
llvm::json::Object objectIn(StringRef Text);

/// Whether it is a lock file of CocoaPods, Swift packages, Carthage, npm, Yarn, pnpm or Bun.
bool isLockFile(Path File);

/// What cannot be understood is left out.
Pins readPins(Path LockFile, StringRef Text);

class LockChange {
public:
  LockChange(Path LockFile, StringRef Before, StringRef After)
      : LockFile(LockFile), Before(readPins(LockFile, Before)), After(readPins(LockFile, After)) {}

  /// Whether the change may have altered a dependency's file. In the lock file's own folder, only a
  /// package that is pinned alike on both sides is taken to be as it was.
  bool reaches(Path File) const;

  /// Whether the lock file has a say in the folder that holds this file of a dependency.
  bool governs(Path File) const;

  /// Whether the base pins the package.
  bool pinned(StringRef Package) const { return Before.contains(Package.str()); }

  const Path LockFile;

private:
  Pins Before;
  Pins After;
};

} // namespace catscan
