#include "Steps.h"

namespace catscan {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

class Databases : public StepsTest {
protected:
  void readDatabase(StringRef Json) {
    write("compile_commands.json", Json);
    read({.BuildDir = Dir.path()});
  }
};
using NamedInputs = StepsTest;

TEST_F(NamedInputs, SourcesTakeTheFlagsInOrder) {
  Path A = write("a.m"), B = write("b.c");
  read({.Named = {B, write("a.h"), A, B, Dir.path("absent.m")}, .Flags = {{"-DX"}}});
  EXPECT_THAT(compiles(), ElementsAre("b.c > ", "a.m > "));
  EXPECT_EQ(arguments(1), "clang -DX -fsyntax-only a.m");
  EXPECT_EQ(Steps.Plan.Compiles[1].Listed, OrderEvidence::Named);
  EXPECT_THAT(failures(), HasSubstr("cannot read absent.m"));
}

TEST_F(NamedInputs, OverlappingInputsGiveASourceOnce) {
  Path Source = write("app/kit/a.m");
  read({.Named = {Source, Dir.path("app"), Dir.path("app/kit"), Dir.path("app")}});
  EXPECT_THAT(compiles(), ElementsAre("app/kit/a.m > "));
  EXPECT_EQ(Steps.Plan.Compiles[0].Listed, OrderEvidence::Unordered);
}

TEST_F(NamedInputs, BinariesByNameOrContent) {
  write("K.framework/K");
  std::vector<Path> Binaries = {write("cut.o"), Dir.path("K.framework"),
                                write("archive", "!<arch>\n")};
  read({.Named = Binaries});
  EXPECT_EQ(Steps.Plan.NamedBinaries, Binaries);
  read({.Named = {write("notes.txt", "{ hello")}});
  EXPECT_THAT(failures(), HasSubstr("notes.txt is not a source, a binary or"));
}

TEST_F(NamedInputs, SourcesFindTheNearestDatabaseOrFlags) {
  write("compile_commands.json",
        R"([{"directory": "$DIR", "file": "src/a.m", "command": "cc -c src/a.m"},
                                     {"directory": "$DIR", "file": "b.m", "command": "cc -c b.m"}])");
  write("own/compile_flags.txt", "-I\nmy headers\n");
  read({.Named = {write("src/a.m"), write("src/new.m"), write("own/c.m")}});
  EXPECT_THAT(compiles(), ElementsAre("src/a.m > a.o", "b.m > b.o", "own/c.m > "));
  EXPECT_EQ(arguments(2), "clang -I my headers -fsyntax-only own/c.m");
  EXPECT_THAT(failures(), HasSubstr("no command for src/new.m"));
}

TEST_F(Databases, AsRecordersWriteThem) {
  write("flags", "-DA '-DB=1 2'");
  readDatabase("\xEF\xBB\xBF"
               R"([
    {"directory": "$DIR", "file": "a.m", "arguments": ["ccache", "wrapper.sh", "@flags", "-c", "a.m"], "output": "o/a.o", "new": [1], "n": 2, "s": "", "command": null},
    {"directory": "$DIR", "file": "a.m", "arguments": ["clang", "-cc1", "a.m"]},
    {"directory": "$DIR", "file": "a.m", "command": "cc -O2 -c a.m -o again.o"},
    {"directory": "/", "file": "$DIR/b\\ c.mm", "command": "clang -c $DIR/b\\ c.mm -o $DIR/b.o"},
    {"directory": "$DIR", "file": "a.h", "arguments": ["cc", "-c", "a.m"]},
    {"directory": "$DIR", "file": "P.pch", "command": "cc -x objective-c-header -c P.pch -o P.gch"},
    {"directory": ".", "file": "sub/d.c", "command": "cd sub && cc -DL=)"
               "\xE9"
               R"( -c d.c && touch done"},
    {"directory": "$DIR", "file": "e.swift", "command": "swiftc -c e.swift f.swift"},
  ])");
  EXPECT_THAT(compiles(),
              ElementsAre("a.m > o/a.o", "b c.mm > b.o", "sub/d.c > sub/d.o", "e.swift > e.o"));
  EXPECT_EQ(arguments(0), "wrapper.sh -DA -DB=1 2 -c a.m");
  EXPECT_EQ(failures(), "");
}

TEST_F(Databases, FaultsAreNamed) {
  read({.BuildDir = Dir.path()});
  EXPECT_THAT(failures(), HasSubstr("there is no compile_commands.json"));
  std::string Entry = R"([{"directory": "$DIR", "file": "a.m", "command": "cc -c a.m"})";
  const std::pair<std::string, const char *> Cases[] = {
      {"", "compile_commands.json has no entries"},
      {"[ ]", "compile_commands.json has no entries"},
      {"<html>", "it is not JSON"},
      {R"([{"x": )" + std::string(100000, '['), "nests more than 64"},
      {R"([{"file": "a.m"}])", "neither"},
      {R"([{"file": "a.m", "arguments": [1]}])", "'\"' was expected"},
      {R"([{"file": "a.m", "command": "clang -cc1 a.m"}])", "-cc1 line"},
      {R"([{"file": "a\q"}])", "Invalid escape"},
      {R"([{"file": "a\")", "cut short"},
      {Entry, "entry 2 of compile_commands.json: it is cut short"},
      {Entry + R"(, {"dir)", "entry 2 of compile_commands.json: it is cut short"}};
  for (const auto &[Json, Message] : Cases) {
    readDatabase(Json);
    EXPECT_THAT(failures(), HasSubstr(Message));
  }
  EXPECT_THAT(compiles(), ElementsAre("a.m > a.o"));
}

TEST_F(Databases, FragmentsHaveNoOrderAndGoStale) {
  auto Fragment = [&](StringRef File, StringRef Source) {
    write(File, text(R"({{ "directory": "$DIR", "file": "{0}", "arguments": ["cc", "{0}", "-c"]},)",
                     Source));
  };
  write("a.m");
  Fragment("cdb/a.m.0001.json", "a.m");
  Fragment("cdb/a.m.0002.json", "a.m");
  Fragment("cdb/gone.m.0003.json", "gone.m");
  read({.Named = {Dir.path("cdb")}});
  EXPECT_THAT(compiles(), ElementsAre("a.m > a.o"));
  EXPECT_EQ(Steps.Plan.Compiles[0].Listed, OrderEvidence::Unordered);
  EXPECT_THAT(Steps.Log.Notes, ElementsAre("passed over 1 fragment whose source is gone"));
}

constexpr StringRef CMakeDatabase = R"([
  {"directory": "$DIR/sub", "file": "$DIR/k.m", "command": "cc -o CMakeFiles/Kit.dir/k.m.o -c $DIR/k.m"},
  {"directory": "$DIR", "file": "$DIR/a b.m", "command": "cc -o 'CMakeFiles/App.dir/a b.m.o' -c '$DIR/a b.m'"}])";

TEST_F(Databases, MakefilesOfCMake) {
  write("CMakeFiles/TargetDirectories.txt",
        "$DIR/sub/CMakeFiles/Kit.dir\n$DIR/CMakeFiles/edit_cache.dir\n$DIR/CMakeFiles/App.dir\n");
  write("sub/CMakeFiles/Kit.dir/link.txt",
        "ar qc libKit.a CMakeFiles/Kit.dir/k.m.o\nranlib libKit.a\n");
  write("CMakeFiles/App.dir/link.txt", "cc \"CMakeFiles/App.dir/a b.m.o\" -o App sub/libKit.a\n");
  readDatabase(CMakeDatabase);
  EXPECT_THAT(links(), ElementsAre("sub/libKit.a: k.m", "App: a b.m sub/libKit.a"));
  EXPECT_EQ(Steps.Plan.Compiles[0].Target, "Kit");
  EXPECT_EQ(Steps.Plan.Links[1].Target, "App");
}

TEST_F(Databases, Ninja) {
  write("rules.ninja", R"(# A comment that ends in $
rule OBJC_LINKER__App
  command = $PRE && ${cc} @$out.rsp $
      -o $out $LIBS
  rspfile = $out.rsp
  rspfile_content = $in
rule STATIC_LINKER
  command = rm -f $out && ar qc $out $in
rule OBJC_COMPILER__Linker
  command = cc never.o
include build.ninja
)");
  write("sub.ninja",
        "cc = other\nbuild sub/libKit.a: STATIC_LINKER sub/CMakeFiles/Kit.dir/k.m.o\n");
  write("build.ninja", R"(cc = clang
include rules.ninja
subninja sub.ninja
build x.o: OBJC_COMPILER__Linker x.m
  cc = other
build App | App.map: OBJC_LINKER__App CMakeFiles/App.dir/a$ b.m.o | implicit.o || all
  PRE = :
  LIBS = -Wl,-rpath,$$ORIGIN sub/libKit.a
  OBJECT_DIR = CMakeFiles/App.dir
)");
  readDatabase(CMakeDatabase);
  EXPECT_THAT(links(), ElementsAre("sub/libKit.a: k.m", "App: a b.m sub/libKit.a"));
  EXPECT_EQ(Steps.Plan.Links.at(1).Target, "App");
}

TEST_F(Databases, NinjaVariablesAreBounded) {
  write("build.ninja", "rule link\n  command = $command $command\nbuild a: link b\n");
  readDatabase(CMakeDatabase);
  EXPECT_THAT(failures(), HasSubstr("build.ninja expand without bound"));
  write("build.ninja", "a = 0123456789\n" + llvm::join(Strings(60, "a = $a$a\n"), ""));
  readDatabase(CMakeDatabase);
  EXPECT_THAT(failures(), HasSubstr("build.ninja expand without bound"));
}

} // namespace
} // namespace catscan
