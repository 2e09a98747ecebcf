#include "Inputs/Xcode/Plans.h"

#include "Support/Files.h"
#include "Support/Folders.h"
#include "Support/Json.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool isPlan(Path Folder) { return extensionOf(Folder) == ".xcbuilddata"; }

static bool has(Path Folder, StringRef Entry) {
  return fs::exists(absolutePath(Entry, Folder).str());
}

/// The `XCBuildData` folders of one project's build folder.
static std::vector<Path> planFolders(Path Root) {
  if (fileName(Root) == "XCBuildData")
    return {Root};
  std::vector<Path> Found;
  // The last is where `swift build` puts them.
  for (StringRef Below :
       {".", "Intermediates.noindex", "Build/Intermediates.noindex", "out/Intermediates.noindex"}) {
    Path Objects = absolutePath(Below, Root);
    Found.push_back(absolutePath("XCBuildData", Objects));
    for (Path Scheme : listFolder(absolutePath("ArchiveIntermediates", Objects)))
      Found.push_back(absolutePath("IntermediateBuildFilesPath/XCBuildData", Scheme));
  }
  llvm::erase_if(Found, [](Path Folder) { return !isFolder(Folder); });
  return Found;
}

bool isXcodeBuild(Path Input) {
  if (!isFolder(Input))
    return extensionOf(Input) == ".msgpack";
  if (isPlan(Input) || !planFolders(Input).empty() || fileName(Input) == "DerivedData" ||
      path::filename(path::parent_path(Input.str())) == "DerivedData")
    return true;
  return llvm::any_of(ArrayRef<StringRef>{"Build/Intermediates.noindex", "Index.noindex",
                                          "ModuleCache.noindex", "Logs/Build"},
                      [&](StringRef Entry) { return has(Input, Entry); });
}

/// Xcode also plans builds for its index and for previews, which leave out or replace code.
static bool isSideBuild(Path Plan) {
  auto Request = llvm::expectedToOptional(readJson(absolutePath("build-request.json", Plan)));
  const llvm::json::Object *Fields = Request ? Request->getAsObject() : nullptr;
  if (!Fields)
    return false;
  if (Fields->getBoolean("enableIndexBuildArena").value_or(false))
    return true;
  for (StringRef Key : {"parameters", "overrides", "synthesized", "table"})
    Fields = Fields ? Fields->getObject(Key) : nullptr;
  return Fields && Fields->getString("ENABLE_PREVIEWS") == "YES";
}

static Expected<std::vector<Path>> allPlans(Path Input) {
  if (isPlan(Input))
    return std::vector{Input};
  if (!isFolder(Input))
    return std::vector<Path>{path::parent_path(Input.str())};

  std::vector<Path> Folders = planFolders(Input);
  if (Folders.empty()) {
    // The folder that all projects share.
    std::vector<std::string> Projects;
    for (Path Project : listFolder(Input)) {
      if (std::vector<Path> Found = planFolders(Project); !Found.empty()) {
        Projects.push_back(fileName(Project).str());
        Folders = Found;
      }
    }
    if (Projects.size() > 1)
      return makeError("{0} holds the builds of several projects; name the folder of one: {1}",
                       displayPath(Input), prose(Projects, "or"));
  }

  std::vector<Path> Plans;
  for (Path Folder : Folders)
    llvm::copy_if(listFolder(Folder), std::back_inserter(Plans), isPlan);
  // Xcode touches a plan's folder when it uses the plan again. Newer versions also keep a list.
  sortNewestFirst(Plans);
  if (!Plans.empty()) {
    Path Folder = path::parent_path(Plans.front().str());
    if (auto Used = llvm::expectedToOptional(
            readText(absolutePath("prior-build-descriptions.txt", Folder)))) {
      StringRef Ids = StringRef(*Used).rtrim();
      auto Last =
          llvm::find(Plans, absolutePath(Ids.substr(Ids.rfind('\n') + 1) + ".xcbuilddata", Folder));
      if (Last != Plans.end())
        std::rotate(Plans.begin(), Last, Last + 1);
    }
  }
  return Plans;
}

Expected<std::vector<Path>> findPlans(Path Input, StringRef Wanted) {
  if (Path Plan = absolutePath(Wanted.rtrim('/')); isPlan(Plan) && isFolder(Plan))
    return std::vector{Plan};
  Expected<std::vector<Path>> Plans = allPlans(Input);
  if (!Plans)
    return Plans;
  std::vector<std::string> Ids;
  for (Path Plan : *Plans)
    Ids.push_back(path::stem(Plan.str()).str());
  llvm::erase_if(*Plans, [&](Path Plan) {
    return Wanted.empty() ? Plan != Input && isSideBuild(Plan)
                          : !fileName(Plan).starts_with(Wanted);
  });
  if (!Plans->empty())
    return Plans;
  if (!Wanted.empty() && !Ids.empty())
    return makeError("{0} has no plan '{1}'; it has {2}", displayPath(Input), Wanted, prose(Ids));
  return makeError(
      "{0} holds no build plan: it was cleaned, or never built; build the project with "
      "Xcode 15 or later, then run catscan again",
      displayPath(Input));
}

} // namespace catscan
