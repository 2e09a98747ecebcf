#include "Support/Repository.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace catscan {

Path folderWith(StringRef Entry, Path Start) {
  while (!Start.empty() && !llvm::sys::fs::exists(Start.str() + "/" + Entry))
    Start = parentOf(Start);
  return Start;
}

Path containerOf(Path File) {
  StringRef Text = File.str();
  size_t Open = Text.ends_with(")") ? Text.find('(', Text.rfind('/') + 1) : StringRef::npos;
  return Open == StringRef::npos ? File : Path(Text.take_front(Open));
}

static std::optional<StringRef> speltBelow(Path Folder, Path File) {
  if (Folder.empty() || File.empty() || !isUnder(File.str(), Folder.str()))
    return std::nullopt;
  return File.str().drop_front(Folder.str().size()).ltrim('/');
}

std::optional<StringRef> pathBelow(Path Folder, Path File) {
  std::optional<StringRef> Spelt = speltBelow(Folder, File);
  return Spelt ? Spelt : speltBelow(realPath(Folder), realPath(File));
}

bool staysIn(Path Checkout, Path File) {
  if (Checkout.empty())
    return true;
  std::optional<StringRef> Below = speltBelow(realPath(Checkout), realPath(File));
  // A CI service may keep a token in .git.
  return Below && !llvm::is_contained(llvm::split(Below->lower(), '/'), ".git");
}

std::optional<StringRef> repositoryPath(Path Root, Path File) {
  File = containerOf(File);
  std::optional<StringRef> Real = speltBelow(realPath(Root), realPath(File));
  return Real ? Real : speltBelow(Root, File);
}

StringRef repositoryPathOrAbsolute(Path Root, Path File) {
  return repositoryPath(Root, File).value_or(containerOf(File).str());
}

} // namespace catscan
