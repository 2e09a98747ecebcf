#include "Diff/Git.h"

#include "Support/Files.h"
#include "Support/Repository.h"
#include "Support/SignalCleanup.h"
#include "Support/Text.h"

#include "llvm/Support/Program.h"

extern "C" char *
    *environ; // NOLINT(readability-identifier-naming,readability-redundant-declaration)

namespace catscan {

/// A hook's variables point at the repository that ran it, which may not be this one.
static std::vector<StringRef> gitEnvironment() {
  std::vector<StringRef> Variables = {"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
                                      "GIT_ALLOW_PROTOCOL="};
  for (char **Each = environ; *Each; ++Each)
    if (!llvm::is_contained({"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                             "GIT_OPTIONAL_LOCKS", "GIT_NO_LAZY_FETCH", "GIT_ALLOW_PROTOCOL"},
                            StringRef(*Each).split('=').first))
      Variables.emplace_back(*Each);
  return Variables;
}

/// The PATH may lead into the work tree, by `.` or by a folder such as node_modules/.bin.
static Path findGit(Path Root) {
  for (StringRef Folder : llvm::split(std::getenv("PATH"), ':'))
    if (Path File = absolutePath("git", Folder); Folder.starts_with("/") &&
                                                 (Root == "/" || !pathBelow(Root, File)) &&
                                                 llvm::sys::fs::can_execute(File.str()))
      return File;
  return {};
}

Git::Git(Path Root) : Git(Root, findGit(Root)) {}

Git::Output Git::run(ArrayRef<StringRef> Arguments, StringRef Input) const {
  if (Program.empty())
    return makeError("--diff-base needs git on the PATH, outside the work tree");
  TemporaryFolder Streams;
  if (Error Failed = Streams.create("catscan-git"))
    return Failed;
  auto Stream = [&](StringRef Id) { return absolutePath(Id, Streams.path()).str(); };
  if (Error Failed = writeFile(Stream("in"), Input))
    return Failed;

  // Older releases of git take any value of core.fsmonitor but the empty one for a program.
  std::vector<StringRef> Argv = {"git", "-C", Root.str(), "-c", "core.fsmonitor="};
  llvm::append_range(Argv, Arguments);
  llvm::sys::ProcessInfo Started;
  auto Start = [&] {
    Started = llvm::sys::ExecuteNoWait(Program.str(), Argv, gitEnvironment(),
                                       {Stream("in"), Stream("out"), Stream("errors")});
    return Started.Pid;
  };
  if (RunningChild Child(Start, /*Tidies=*/false);
      Child.id() > 0 && llvm::sys::Wait(Started, std::nullopt).ReturnCode == 0)
    return readFile(Stream("out"));
  std::string Said = textOrNothing(Stream("errors"));
  if (Said.empty())
    Said = text("it left no message; is the disk of {0} full?", Streams.path());
  return makeError("git {0} failed in {1}: {2}", Arguments.front(), displayPath(Root),
                   StringRef(Said).split('\n').first);
}

std::optional<std::string> Git::line(ArrayRef<StringRef> Arguments) const {
  auto Printed = llvm::expectedToOptional(run(Arguments));
  return Printed ? std::optional((*Printed)->getBuffer().trim().str()) : std::nullopt;
}

std::optional<std::string> Git::commit(StringRef Revision) const {
  std::optional<std::string> Id = line(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", (Revision + "^{commit}").str()});
  return Id && llvm::all_of(*Id, llvm::isHexDigit) ? Id : std::nullopt;
}

Expected<std::string> Git::mergeBase(StringRef Revision) const {
  std::optional<std::string> Commit = commit(Revision);
  if (std::optional<std::string> Fork =
          Commit ? line({"merge-base", *Commit, "HEAD"}) : std::nullopt)
    return *Fork;
  Output Shallow = run({"rev-parse", "--is-shallow-repository"});
  if (!Shallow)
    return Shallow.takeError();
  if (Revision == "HEAD")
    return "";

  std::string Fetch = "git fetch origin";
  if (StringRef Branch = Revision.take_until([](char C) { return C == '~' || C == '^'; });
      !Commit && Branch.consume_front("origin/"))
    Fetch += text(" {0}:refs/remotes/origin/{0}", Branch);
  if ((*Shallow)->getBuffer().starts_with("true"))
    return makeError(
        "this clone is shallow, and lacks the commit where HEAD left '{0}'; run '{1} "
        "--unshallow', or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab",
        Revision, Fetch);
  if (Commit)
    return makeError("HEAD and '{0}' have no commit in common", Revision);
  if (std::string Remote = text("origin/{0}", Revision); commit(Remote))
    return makeError("there is no revision '{0}'; did you mean '{1}'?", Revision, Remote);
  return makeError(
      "'{0}' is neither a revision nor an index; for a branch that is not here yet, run '{1}'",
      Revision, Fetch);
}

/// Each record is a mode and two more fields, a tab, and the name.
Expected<std::vector<Git::Entry>> Git::entries(ArrayRef<StringRef> Arguments,
                                               unsigned ObjectField) const {
  Output Printed = run(Arguments);
  if (!Printed)
    return Printed.takeError();
  std::vector<Entry> Entries;
  for (StringRef Record : llvm::split((*Printed)->getBuffer(), '\0')) {
    auto [About, File] = Record.split('\t');
    llvm::SmallVector<StringRef, 3> Fields;
    About.split(Fields, ' ');
    if (Fields.size() != 3)
      continue;
    // git would refuse to check such a name out, but it stores and lists one.
    if (llvm::any_of(llvm::split(File, '/'),
                     [](StringRef Part) { return Part.empty() || Part == "." || Part == ".."; }))
      return makeError("the repository has a file with the invalid name '{0}'", File);
    Entries.push_back({llvm::StringSwitch<GitEntryKind>(Fields[0])
                           .Case("120000", GitEntryKind::Link)
                           .Case("160000", GitEntryKind::Submodule)
                           .Default(GitEntryKind::File),
                       Fields[ObjectField].str(), absolutePath(File, Root)});
  }
  return Entries;
}

Expected<std::vector<Git::Entry>> Git::tree(StringRef Commit) const {
  if (Commit.empty())
    return std::vector<Entry>();
  return entries({"ls-tree", "-r", "-z", Commit}, 2);
}

Expected<std::vector<Git::Entry>> Git::index() const {
  return entries({"ls-files", "--stage", "-z"}, 1);
}

Expected<std::vector<Path>> Git::untracked(bool Ignored) const {
  std::vector<StringRef> Arguments = {"ls-files", "-z", "--others", "--exclude-standard"};
  if (Ignored)
    llvm::append_values(Arguments, "--ignored", "--directory");
  Output Printed = run(Arguments);
  if (!Printed)
    return Printed.takeError();
  std::vector<Path> Files;
  for (StringRef File : llvm::split((*Printed)->getBuffer(), '\0'))
    if (!File.empty())
      Files.push_back(absolutePath(File, Root));
  return Files;
}

llvm::StringSet<> Git::missing(StringRef Commit) const {
  llvm::StringSet<> Objects;
  std::optional<std::string> Printed = Commit.empty()
                                           ? std::nullopt
                                           : line({"rev-list", "--objects", "--no-walk", "--quiet",
                                                   "--missing=print", Commit, "--"});
  if (Printed)
    for (StringRef Line : llvm::split(*Printed, '\n'))
      if (Line.consume_front("?"))
        Objects.insert(Line);
  return Objects;
}

static Error notFetched(StringRef What) {
  return makeError("{0}; a partial clone fetches the base's files on 'git diff BASE...HEAD'", What);
}

Error lackedByClone(Path File) {
  return notFetched(text("this clone lacks the base's {0}", displayPath(File)));
}

Error Git::read(ArrayRef<Entry> Entries,
                llvm::function_ref<Error(const Entry &, StringRef)> Take) const {
  std::string Objects;
  for (const Entry &Each : Entries)
    Objects += Each.Object + "\n";
  Output Printed = run({"cat-file", "--batch", "--buffer"}, Objects);
  if (!Printed)
    return notFetched(llvm::toString(Printed.takeError()));
  // Each object is a line `ID blob SIZE`, its bytes and a line end; or the line `ID missing`.
  StringRef Rest = (*Printed)->getBuffer();
  for (const Entry &Each : Entries) {
    auto [Heading, Body] = Rest.split('\n');
    size_t Size = 0;
    if (Heading.rsplit(' ').second.getAsInteger(10, Size) || Size >= Body.size())
      return lackedByClone(Each.File);
    if (Error Failed = Take(Each, Body.take_front(Size)))
      return Failed;
    Rest = Body.drop_front(Size + 1);
  }
  return Error::success();
}

} // namespace catscan
