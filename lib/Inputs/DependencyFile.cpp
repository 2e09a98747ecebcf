#include "Inputs/DependencyFile.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

Expected<std::vector<Path>> readDependencies(Path File, Path Directory) {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  size_t Colon = Text->find(": ");
  if (Colon == std::string::npos)
    return makeError("{0} is not a dependency file", displayPath(File));

  std::vector<Path> Files;
  std::string Word;
  auto EndWord = [&] {
    if (!Word.empty())
      Files.push_back(absolutePath(Word, Directory));
    Word.clear();
  };
  for (StringRef Rest = StringRef(*Text).substr(Colon + 1); !Rest.empty() && Rest[0] != '\n';) {
    if (Rest.consume_front("\\\n") || Rest.consume_front(" ")) {
      EndWord();
      continue;
    }
    size_t Escape = Rest.starts_with("\\ ") || Rest.starts_with("\\#") || Rest.starts_with("$$");
    Word.push_back(Rest[Escape]);
    Rest = Rest.drop_front(Escape + 1);
  }
  EndWord();
  return Files;
}

} // namespace catscan
