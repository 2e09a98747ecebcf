#include "Inputs/DriverLine.h"

#include "Inputs/LinkLine.h"
#include "Model/AppleOptions.h"

#include "llvm/Option/ArgList.h"

namespace catscan {
using namespace clang::options;

DriverLineParser::Shape DriverLineParser::shapeOf(const std::string &Word) {
  if (isAppleOptionWithValue(Word))
    return {OPT_UNKNOWN, false, 1};
  // Apple's driver forwards spellings that upstream misreads: `-upward-lz` is not `-u pward-lz`.
  if (std::optional<LibraryOption> Library = libraryOption(Word))
    return {OPT_l, true, Library->Joined.empty() ? 1U : 0U, Word.size() - Library->Joined.size()};

  // No option takes more than three further words.
  const char *Probe[] = {Word.c_str(), "", "", ""};
  llvm::opt::InputArgList List(std::begin(Probe), std::end(Probe));
  unsigned Next = 0;
  std::unique_ptr<llvm::opt::Arg> Parsed =
      clang::getDriverOptTable().ParseOneArg(List, Next, llvm::opt::Visibility(ClangOption));
  if (!Parsed)
    return {OPT_UNKNOWN};
  const llvm::opt::Option &Option = Parsed->getOption();
  if (Option.matches(OPT__DASH_DASH))
    return {OPT__DASH_DASH};
  StringRef Spelled = (Parsed->getAlias() ? *Parsed->getAlias() : *Parsed).getSpelling();
  return {static_cast<ID>(Option.getID()), Option.hasFlag(LinkerInput), Next - 1, Spelled.size()};
}

std::vector<DriverArgument> DriverLineParser::parse(ArrayRef<std::string> Arguments) {
  std::vector<DriverArgument> Result;
  Result.reserve(Arguments.size());
  for (bool OnlyInputs = false; !Arguments.empty();) {
    const std::string &Word = Arguments.front();
    Shape Found;
    if (!OnlyInputs && Word.size() > 1 && Word.front() == '-') {
      auto [Entry, New] = Known.try_emplace(Word);
      if (New)
        Entry->second = shapeOf(Word);
      Found = Entry->second;
    }
    ArrayRef<std::string> Spelling = Arguments.take_front(Found.Following + 1);
    Arguments = Arguments.drop_front(Spelling.size());
    if (Found.Option == OPT__DASH_DASH)
      OnlyInputs = true;
    else if (Spelling.size() <= Found.Following)
      Result.push_back({OPT_UNKNOWN, false, Spelling, ""});
    else if (!Word.empty())
      Result.push_back(
          {Found.Option, Found.LinkerInput, Spelling,
           Found.Following ? Spelling.back() : StringRef(Word).substr(Found.ValueOffset)});
  }
  return Result;
}

} // namespace catscan
