#include "Inputs/Database.h"

#include "Inputs/Tools.h"
#include "Support/Files.h"
#include "Support/Folders.h"
#include "Support/Json.h"
#include "Support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;

/// The command of a shell line such as `cd build && cc -c a.m && touch a.stamp`.
static void takeCompileCommand(StringRef Line, Command &Entry) {
  for (ShellCommand &Part : takeShellLine(Line)) {
    if (Part.Argv.size() == 2 && Part.Argv[0] == "cd") {
      Entry.Directory = absolutePath(Part.Argv[1], Entry.Directory);
      continue;
    }
    bool Known = makesSteps(identifyTool(Part.Argv));
    if (Known || Part.Argv.size() > Entry.Argv.size())
      Entry.Argv = std::move(Part.Argv);
    if (Known)
      return;
  }
}

static Expected<Command> takeEntry(JsonCursor &Json, Path Folder) {
  Command Entry;
  std::string Directory, File, Output, Line;
  for (Json.expect('{'); Json.more('}');) {
    std::string Key = Json.string();
    Json.expect(':');
    std::string *Field = llvm::StringSwitch<std::string *>(Key)
                             .Case("directory", &Directory)
                             .Case("file", &File)
                             .Case("output", &Output)
                             .Case("command", &Line)
                             .Default(nullptr);
    if (Json.takeNull())
      continue;
    if (Field)
      *Field = Json.string();
    else if (Key != "arguments")
      Json.skipValue();
    else
      for (Json.expect('['); Json.more(']');)
        Entry.Argv.push_back(Json.string());
  }
  if (!Json.Fault.empty())
    return llvm::createStringError(Json.Fault);

  Entry.Directory = absolutePath(Directory, Folder);
  if (!File.empty())
    Entry.Source = absolutePath(File, Entry.Directory);
  if (!Output.empty())
    Entry.Object = absolutePath(Output, Entry.Directory);
  if (Entry.Argv.empty())
    takeCompileCommand(Line, Entry);
  if (Entry.Argv.empty())
    return makeError("it has neither \"arguments\" nor a \"command\"");
  return Entry;
}

/// Accepts entries with or without the brackets round them, and with a comma after the last.
static std::vector<Command> readEntries(Path File, PlannedBuild &Into) {
  Expected<std::string> Text = readText(File);
  if (!Text) {
    Into.Log.fail(File, Text.takeError());
    return {};
  }
  std::vector<Command> Entries;
  Path Folder = path::parent_path(File.str());
  JsonCursor Json(*Text);
  // Databases that were joined with `cat` are one list after another.
  while (!Json.atEnd()) {
    bool Bracketed = Json.take('[');
    while (Bracketed ? Json.more(']') || !Json.Fault.empty() : !Json.atEnd()) {
      Expected<Command> Entry = takeEntry(Json, Folder);
      if (!Entry) {
        Into.Log.fail(File,
                      makeError("cannot read entry {0} of {1}: {2}; generate the database again",
                                Entries.size() + 1, displayPath(File),
                                llvm::toString(Entry.takeError())));
        return Entries;
      }
      Entries.push_back(std::move(*Entry));
      Json.take(',');
    }
  }
  if (Entries.empty())
    Into.Log.fail(File,
                  makeError("{0} has no entries; record a clean build, since an incremental one "
                            "compiles nothing",
                            displayPath(File)));
  return Entries;
}

static bool isFrontendJob(const Command &Entry) {
  return Entry.Argv.size() > 1 && Entry.Argv[1].starts_with("-cc1");
}

void readDatabase(Path File, StepBuilder &Steps) {
  std::vector<Command> Entries = readEntries(File, Steps.project());
  llvm::DenseSet<Name> Driven;
  for (const Command &Entry : Entries)
    if (!isFrontendJob(Entry))
      Driven.insert(Entry.Source);
  for (Command &Entry : Entries) {
    // A recorder of processes sees the driver and its child.
    if (isFrontendJob(Entry) && Driven.contains(Entry.Source))
      continue;
    // Bazel's extractor lists each header with the command of a source that includes it.
    if (isHeader(Entry.Source.str()) && extensionOf(Entry.Source) != ".pch" &&
        llvm::none_of(Entry.Argv, [](StringRef Word) {
          return Word.ends_with(".gch") || Word.ends_with(".pch");
        }))
      continue;
    Steps.add(std::move(Entry));
  }
}

std::vector<Path> findFragments(Path Folder) {
  // `-gen-cdb-fragment-path` writes `Name.m.1a2b.json`, and `-MJ` is mostly given `Name.o.json`.
  std::vector<Path> Found;
  for (Path File : listFolder(Folder)) {
    StringRef Stem = File.str();
    if (isObjC(languageOf(Stem)))
      return {};
    if (Stem.consume_back(".json") &&
        (Stem.ends_with(".o") || languageOf(Stem) != Language::Other ||
         languageOf(path::stem(Stem)) != Language::Other || isHeader(path::stem(Stem))))
      Found.push_back(File);
  }
  sortNewestFirst(Found);
  return Found;
}

void readFragments(ArrayRef<Path> Fragments, StepBuilder &Steps) {
  std::vector<Command> Entries;
  llvm::DenseSet<std::pair<Name, Name>> Seen;
  for (Path File : Fragments)
    for (Command &Entry : readEntries(File, Steps.project()))
      if (Seen.insert({Entry.Source, Entry.Object}).second)
        Entries.push_back(std::move(Entry));
  auto Gone = [](const Command &Entry) { return !llvm::sys::fs::exists(Entry.Source.str()); };
  if (size_t Stale = llvm::count_if(Entries, Gone); Stale > 0 && Stale < Entries.size()) {
    llvm::erase_if(Entries, Gone);
    Steps.project().Log.Notes.push_back(
        text("passed over {0} whose source is gone", counted(Stale, "fragment")));
  }
  llvm::sort(Entries, [](const Command &A, const Command &B) {
    return std::tie(A.Source, A.Object) < std::tie(B.Source, B.Object);
  });
  for (Command &Entry : Entries) {
    Entry.Listed = OrderEvidence::Unordered;
    Steps.add(std::move(Entry));
  }
}

} // namespace catscan
