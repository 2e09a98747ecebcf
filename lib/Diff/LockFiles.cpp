#include "Diff/LockFiles.h"

#include "Model/Package.h"
#include "Support/Files.h"
#include "Support/Json.h"
#include "Support/Repository.h"
#include "Support/Text.h"

namespace catscan {
namespace json = llvm::json;

std::string checkoutName(StringRef Address) {
  StringRef Last = llvm::sys::path::filename(Address.rtrim('/'));
  std::ignore = Last.consume_back(".git") || Last.consume_back(".json");
  return Last.str();
}

json::Object objectIn(StringRef Text) {
  Text = Text.ltrim();
  std::optional<json::Value> Whole = llvm::expectedToOptional(takeJson(Text));
  return Whole && Whole->getAsObject() ? std::move(*Whole->getAsObject()) : json::Object();
}

std::optional<Installer> installerOf(Path File) {
  return llvm::StringSwitch<std::optional<Installer>>(fileName(packageByLayout(File).Root))
      .Case("Pods", Installer::CocoaPods)
      .Cases({"SourcePackages", ".build"}, Installer::Swift)
      .Case("Carthage", Installer::Carthage)
      .Case("node_modules", Installer::Npm)
      .Default(std::nullopt);
}

namespace {

/// Calls `Entry` for each line with this indent, and pins that line and the deeper ones after it to
/// the name that it returns. `Entry` also gets the last line without an indent.
Pins readIndented(StringRef Text, size_t Indent,
                  llvm::function_ref<StringRef(StringRef, StringRef)> Entry) {
  Pins Result;
  StringRef Section;
  StringRef Package;
  for (StringRef Line : llvm::split(Text, '\n')) {
    size_t Depth = Line.find_first_not_of(' ');
    if (Depth == StringRef::npos)
      continue;
    if (Depth == 0)
      Section = Line;
    if (Depth <= Indent)
      Package = Depth == Indent ? Entry(Line.ltrim(" -\"'"), Section) : "";
    // Yarn's heading lists the ranges that were asked for, which pin nothing.
    if (!Package.empty() && Depth > 0)
      Result[Package.str()].append(Line).push_back('\n');
  }
  return Result;
}

Pins readPods(StringRef Text) {
  return readIndented(Text, 2, [](StringRef Line, StringRef Section) {
    bool Pinned =
        Section == "PODS:" || Section == "CHECKOUT OPTIONS:" || Section == "SPEC CHECKSUMS:";
    return Pinned ? Line.take_front(Line.find_first_of("/ \"':")) : "";
  });
}

/// `@scope/kit` for `@scope/kit@^1.0`.
StringRef npmName(StringRef Specifier) { return Specifier.take_front(Specifier.find('@', 1)); }

Pins readYarn(StringRef Text) {
  return readIndented(Text, 0, [](StringRef Line, StringRef) { return npmName(Line); });
}

Pins readPnpm(StringRef Text) {
  return readIndented(Text, 2, [](StringRef Line, StringRef Section) {
    return Section == "packages:" ? npmName(Line.ltrim('/')) : "";
  });
}

Pins readCarthage(StringRef Text) {
  Pins Result;
  for (StringRef Line : llvm::split(Text, '\n'))
    Result[checkoutName(Line.split('"').second.split('"').first)] = Line;
  return Result;
}

Pins readSwift(StringRef Text) {
  json::Object Whole = objectIn(Text);
  // Version 1 has its pins one level down, and other names in them.
  const json::Object *Holder = Whole.getObject("object") ? Whole.getObject("object") : &Whole;
  Pins Result;
  if (const json::Array *List = Holder->getArray("pins"))
    for (const json::Value &Item : *List)
      if (const json::Object *Pin = Item.getAsObject(); Pin && Pin->getObject("state"))
        Result[checkoutName(
            Pin->getString("location").value_or(Pin->getString("repositoryURL").value_or("")))] =
            Pin->getObject("state")->getString("revision").value_or("");
  return Result;
}

Pins readNpm(StringRef Text) {
  json::Object Whole = objectIn(Text);
  std::map<std::string, std::set<std::string>> Copies;
  // Version 1 has only "dependencies".
  if (const json::Object *List =
          Whole.getObject(Whole.get("packages") ? "packages" : "dependencies"))
    for (const auto &[Key, Item] : *List)
      if (const json::Object *Pin = Item.getAsObject()) {
        Name Package = packageByLayout(text("node_modules/{0}/package.json", StringRef(Key))).Title;
        Copies[Package.string()].insert(text("{0} {1}", Pin->getString("version").value_or(""),
                                             Pin->getString("resolved").value_or("")));
      }
  Pins Result;
  for (const auto &[Package, Versions] : Copies)
    Result[Package] = llvm::join(Versions, "\n");
  return Result;
}

struct Manager {
  StringRef LockFile;
  Installer Owner;
  /// Null if the format is not read.
  Pins (*Read)(StringRef);
};

constexpr Manager Managers[] = {
    {"Podfile.lock", Installer::CocoaPods, readPods},
    {"Package.resolved", Installer::Swift, readSwift},
    {"Cartfile.resolved", Installer::Carthage, readCarthage},
    {"package-lock.json", Installer::Npm, readNpm},
    {"npm-shrinkwrap.json", Installer::Npm, readNpm},
    {"yarn.lock", Installer::Npm, readYarn},
    {"pnpm-lock.yaml", Installer::Npm, readPnpm},
    {"bun.lock", Installer::Npm, nullptr},
    {"bun.lockb", Installer::Npm, nullptr},
};

const Manager *managerOf(Path LockFile) {
  const Manager *Found =
      llvm::find_if(Managers, [&](const Manager &M) { return M.LockFile == fileName(LockFile); });
  return Found == std::end(Managers) ? nullptr : Found;
}

} // namespace

bool isLockFile(Path File) { return managerOf(File) != nullptr; }

Pins readPins(Path LockFile, StringRef Text) {
  const Manager *Owner = managerOf(LockFile);
  return Owner && Owner->Read ? Owner->Read(Text) : Pins();
}

bool LockChange::governs(Path File) const {
  const Manager *Kind = managerOf(LockFile);
  // Xcode keeps Package.resolved inside the project, and the checkouts anywhere.
  return Kind && installerOf(File) == Kind->Owner &&
         (Kind->Owner == Installer::Swift || pathBelow(parentOf(LockFile), containerOf(File)));
}

bool LockChange::reaches(Path File) const {
  if (!governs(File))
    return false;
  std::string Package = packageByLayout(File).Title.string();
  auto Was = Before.find(Package);
  auto Is = After.find(Package);
  if (Was == Before.end() && Is == After.end())
    return pathBelow(parentOf(LockFile), containerOf(File)).has_value();
  return Was == Before.end() || Is == After.end() || Was->second != Is->second;
}

} // namespace catscan
