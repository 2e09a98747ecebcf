#include "Inputs/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;

static bool isAssignment(StringRef Word) {
  StringRef Variable = Word.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  return !Variable.empty() && Word.substr(Variable.size()).starts_with("=");
}

/// How many words at the front of `Argv` belong to one launcher.
static size_t launcherLength(ArrayRef<std::string> Argv) {
  if (isAssignment(Argv[0]))
    return 1;
  StringRef Program = path::filename(Argv[0]);
  if (Program == "cmake" && Argv.size() > 2 && Argv[1] == "-E")
    return 2;
  if (!llvm::is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache", "gomacc",
                           "clang-cache", "xcrun", "env", "time", "nice", "exec", "command"},
                          Program))
    return 0;
  // `ccache -c a.m` is a compiler by itself; only these three have options of their own.
  bool HasOptions = Program == "xcrun" || Program == "env" || Program == "nice";
  size_t Length = 1;
  while (Length < Argv.size() && Argv[Length].starts_with("-")) {
    if (!HasOptions)
      return 0;
    StringRef Option = StringRef(Argv[Length]).ltrim('-');
    Length += llvm::is_contained({"sdk", "toolchain", "u"}, Option) ||
                      (Program == "nice" && Option == "n")
                  ? 2
                  : 1;
  }
  return std::min(Length, Argv.size());
}

static Tool toolNamed(StringRef Program) {
  return llvm::StringSwitch<Tool>(Program)
      .Cases({"clang", "clang++", "gcc", "g++", "cc", "c++", "ccache", "distcc"}, Tool::Compiler)
      .Cases({"wrapped_clang", "wrapped_clang_pp", "cc_wrapper.sh"}, Tool::Compiler)
      .Case("swiftc", Tool::SwiftCompiler)
      .Cases({"ld", "ld64", "ld64.lld", "ld.lld", "ld.bfd", "ld.gold", "ld-classic"}, Tool::Linker)
      .Cases({"libtool", "libtool-darwin"}, Tool::Libtool)
      .Case("ar", Tool::Ar)
      .Case("lipo", Tool::Lipo)
      .Cases({"cp", "mv", "ditto", "copy", "copy_if_different", "builtin-copy"}, Tool::Copy)
      .Cases({"ln", "create_symlink"}, Tool::SymbolicLink)
      .Case("cmake_symlink_library", Tool::LibraryLinks)
      .Cases({"rm", "remove"}, Tool::Remove)
      .Default(Tool::Other);
}

Tool identifyTool(Words &Argv) {
  ArrayRef<std::string> Rest = Argv;
  while (size_t Length = Rest.empty() ? 0 : launcherLength(Rest))
    Rest = Rest.drop_front(Length);
  Argv.erase(Argv.begin(), Argv.end() - Rest.size());
  if (Argv.empty())
    return Tool::Other;

  // From `x86_64-linux-gnu-gcc-12` to `gcc`.
  StringRef Program = path::filename(Argv[0]);
  if (auto [Stem, Version] = Program.rsplit('-'); Version.ltrim("0123456789.").empty())
    Program = Stem;
  for (; !Program.empty(); Program = Program.split('-').second)
    if (Tool Found = toolNamed(Program); Found != Tool::Other)
      return Found;
  return Tool::Other;
}

} // namespace catscan
