// Parses a snippet as a file of a checkout that has no SDK.
#pragma once

#include "Extract/Parser.h"
#include "System/Accessors.h"
#include "Testing.h"

namespace catscan {

struct Snippet {
  StringRef Target = "arm64-apple-ios15.0";
  Language Lang = Language::ObjC;
  std::vector<std::pair<StringRef, StringRef>> Headers;

  Unit parse(StringRef Code) const {
    Scratch Folder;
    for (auto [File, Text] : Headers)
      Folder.write(File, Text);
    CompileStep Step{
        .Directory = Folder.path(),
        .Source = Folder.write("Main.m", Code),
        .Lang = Lang,
        .Arguments = {"clang", "-target", Target.str(), "-fobjc-arc", "-fmodules", "-I."},
        .WithoutSdk = true};
    Expected<Extraction> Result = catscan::parse(Step, {Folder.path(), Folder.path("modules")});
    if (Result) {
      completeAccessors(Result->Facts);
      return std::move(Result->Facts);
    }
    ADD_FAILURE() << llvm::toString(Result.takeError());
    return {};
  }

  /// The methods as `-a +b:`, and then ` ...` if the unit is partial.
  std::string methods(StringRef Code) const {
    Unit Facts = parse(Code);
    std::vector<std::string> Words;
    for (const Implementation &Impl : Facts.Implementations)
      for (const Method &M : Impl.Methods)
        Words.push_back(sign(M.Side) + M.Selector.string());
    if (Facts.isPartial())
      Words.emplace_back("...");
    return llvm::join(Words, " ");
  }
};

inline std::string methodsOf(StringRef Code) { return Snippet().methods(Code); }

/// `Members` as the inside of a category.
inline std::string inCategory(StringRef Members, StringRef Class = "UIView") {
  return ("@implementation " + Class + " (Test)\n" + Members + "\n@end\n").str();
}

inline Method methodNamed(const Unit &Facts, Name Selector) {
  for (const Implementation &Impl : Facts.Implementations)
    for (const Method &M : Impl.Methods)
      if (M.Selector == Selector)
        return M;
  ADD_FAILURE() << "no method " << Selector;
  return {};
}

} // namespace catscan
