#include "Inputs/ListFiles.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace catscan {

/// What each word counts for besides its text, so that empty ones add up too.
constexpr size_t WordOverhead = 32;

struct ListFiles::Expansion {
  Path Directory;
  Words Argv;
  std::vector<Path> Open;
  size_t Bytes = 0;
  size_t Files = 0;
};

static bool namesResponseFile(StringRef Word) {
  return Word.consume_front("@") && !Word.empty() &&
         !llvm::is_contained({"rpath", "executable_path", "loader_path"}, Word.split('/').first);
}

Expected<std::string> ListFiles::read(Path File) const {
  return readText(StandIns.lookup_or(File, File));
}

Expected<Words> ListFiles::lines(Path File) const {
  Expected<std::string> Text = read(File);
  if (!Text)
    return Text.takeError();
  Words Lines;
  for (StringRef Line : llvm::split(*Text, '\n'))
    if (!Line.trim().empty())
      Lines.push_back(Line.str());
  return Lines;
}

void ListFiles::define(Path File, StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Tokens;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Tokens);
  Known[File] = Words(Tokens.begin(), Tokens.end());
}

Error ListFiles::expandInto(Expansion &Result, ArrayRef<std::string> Argv) {
  for (const std::string &Word : Argv) {
    Result.Bytes += Word.size() + WordOverhead;
    if (Result.Bytes > MaxCommandBytes)
      return makeError("its response files expand to more than {0} MB", MaxCommandBytes >> 20);
    if (!namesResponseFile(Word)) {
      Result.Argv.push_back(Word);
      continue;
    }
    Path File = absolutePath(StringRef(Word).drop_front(), Result.Directory);
    if (llvm::is_contained(Result.Open, File))
      return makeError("the response file {0} includes itself", displayPath(File));
    if (Result.Open.size() == MaxResponseFileDepth)
      return makeError("response files nest more than {0} deep at {1}", MaxResponseFileDepth,
                       displayPath(File));
    if (++Result.Files > MaxResponseFiles)
      return makeError("it names response files more than {0} times", MaxResponseFiles);
    if (!Known.contains(File)) {
      Expected<std::string> Text = read(File);
      if (!Text)
        return Text.takeError();
      define(File, *Text);
    }
    Result.Open.push_back(File);
    // The map may grow meanwhile, but a moved vector keeps its elements where they are.
    if (Error Failed = expandInto(Result, Known[File]))
      return Failed;
    Result.Open.pop_back();
  }
  return Error::success();
}

Error ListFiles::expand(Words &Argv, Path Directory) {
  if (llvm::none_of(Argv, namesResponseFile))
    return Error::success();
  Expansion Result{Directory};
  if (Error Failed = expandInto(Result, Argv))
    return Failed;
  Argv = std::move(Result.Argv);
  return Error::success();
}

} // namespace catscan
