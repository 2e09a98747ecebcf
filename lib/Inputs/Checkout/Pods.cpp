#include "Inputs/Checkout/Pods.h"

#include "Inputs/Checkout/FolderWalk.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

using PodNames = std::set<std::string>;

Path podsProject(Path Folder) { return absolutePath("Pods/Pods.xcodeproj", Folder); }

bool comesFromPods(Path File) {
  StringRef Title = fileName(File);
  Title.consume_front("lib");
  return File.str().contains("/Pods/") ||
         (Title.consume_front("Pods") && Title.find_first_of(".-_") == 0);
}

/// `Kit` for `"Kit/Core (1.2)":` and for `'Kit/Core', '~> 1.0'`.
static std::string podName(StringRef Entry) {
  return Entry.ltrim("\"' (")
      .take_until([](char C) { return StringRef("/ \"':").contains(C); })
      .str();
}

static PodNames lockedPods(Path LockFile) {
  PodNames Pods;
  std::string Text = textOrNothing(LockFile);
  StringRef Section;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (!Line.starts_with(" "))
      Section = Line;
    else if (Section == "PODS:" && Line.consume_front("  - "))
      Pods.insert(podName(Line));
  }
  return Pods;
}

/// A Podfile is a program, so this may not be all.
static PodNames listedPods(Path Podfile) {
  PodNames Pods;
  std::string Text = textOrNothing(Podfile);
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line = Line.ltrim();
        Line.consume_front("pod") && Line.ltrim(" (").find_first_of("'\"") == 0)
      Pods.insert(podName(Line));
  return Pods;
}

void reportMissingPods(Path Folder, ArrayRef<Path> Lost, CheckoutContext &R) {
  // One target may do without the pods that others need.
  if (!R.Wanted.Target.empty() && Lost.empty())
    return;
  Path Source = absolutePath("Podfile.lock", Folder);
  PodNames Missing = lockedPods(Source);
  if (Missing.empty())
    Missing = listedPods(Source = absolutePath("Podfile", Folder));
  if (isFolder(podsProject(Folder))) {
    // CocoaPods copies the lock file once it has installed what that lists.
    Path Manifest = absolutePath("Pods/Manifest.lock", Folder);
    PodNames Installed = isFile(Manifest) ? lockedPods(Manifest) : Missing;
    std::erase_if(Missing, [&](const std::string &Pod) { return Installed.contains(Pod); });
  }
  for (Path File : Lost)
    if (auto [Pod, Rest] = File.str().rsplit("/Pods/").second.split('/');
        !Rest.empty() && Pod != "Target Support Files" && Pod != "Pods.xcodeproj" &&
        Pod != "Headers")
      Missing.insert(Pod.str());

  std::string Remedy = text("run 'pod install' in {0}", displayPath(Folder));
  if (displayPath(Folder) == ".")
    Remedy = "run 'pod install'";
  if (!Missing.empty())
    R.Out.Log.add(
        {.File = isFile(Source) ? Source : Folder,
         .Reason = text("the project needs pods that are not installed: {0}; {1}",
                        prose(std::vector(Missing.begin(), Missing.end()), "and", Missing.size()),
                        Remedy),
         .Kind = GapKind::Missing,
         .Affects = Reach::Dependencies,
         .Dependencies = {Missing.begin(), Missing.end()}});
  else if (!Lost.empty())
    R.Out.Log.add({Lost.front(),
                   text("the project needs pods that are not installed: {0} is missing; {1}",
                        fileName(Lost.front()), Remedy),
                   GapKind::Missing, Reach::Dependencies});
}

} // namespace catscan
