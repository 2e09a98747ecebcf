#include "Config.h"
#include "Testing.h"

namespace catscan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Config : public testing::Test {
protected:
  Expected<Options> read(StringRef Text, Options O = {}) {
    O.ConfigFile = Folder.write("c.yaml", Text);
    if (Error Failed = configure(O))
      return Failed;
    return O;
  }

  std::string fault(StringRef Text) { return errorOf(read(Text)); }

  Scratch Folder;
};

// Users have stored files like this one, so it must never change.
TEST_F(Config, ReadsVersion1) {
  Options O = llvm::cantFail(read(R"(version: 1
checks: ['-*', objc-category-*]
severities: {objc-category-clash: error}
inputs: [App.xcworkspace]
build-dir: build
commands: [link.txt]
extra-args: [-DA]
configuration: Debug
target: App
arch: x86_64
platform: macos
linker: lld
exclude: [Generated]
hide: [Vendor]
show-dependencies: true
baseline: known.json
category-prefixes: [abc]
allow:
  - subject: -[Dog fetch:from:]
    check: objc-category-clash
    parties: [Dog(A), Dog(B)]
    winner: Dog(B)
    reason: >
      Two lines
      of it.
)"));
  EXPECT_EQ(O.Analysis.Checks, "-*,objc-category-*,");
  EXPECT_EQ(O.WarningsAsErrors, "objc-category-clash,");
  EXPECT_THAT(O.Load.Given.Named, ElementsAre(Folder.path("App.xcworkspace")));
  EXPECT_EQ(O.Load.Given.BuildDir, Folder.path("build"));
  EXPECT_THAT(O.Load.Given.CommandFiles, ElementsAre(Folder.path("link.txt")));
  EXPECT_THAT(O.Load.ExtraArgs, ElementsAre("-DA"));
  const Variant &V = O.Load.Given.Wanted;
  EXPECT_EQ(llvm::join_items(' ', V.Configuration, V.Target, V.Arch, spell(V.Platform)),
            "Debug App x86_64 macos");
  EXPECT_EQ(O.Analysis.LinkedBy, Linker::Lld);
  EXPECT_TRUE(O.Filter.Excluded.contains(Folder.path("Generated/A.m")));
  EXPECT_TRUE(O.Filter.Hidden.contains(Folder.path("Vendor/A.m")));
  EXPECT_TRUE(O.Filter.ShowDependencies);
  EXPECT_EQ(O.Baseline, Folder.path("known.json"));
  EXPECT_THAT(O.Analysis.Settings.CategoryPrefixes, ElementsAre("abc"));
  ASSERT_EQ(O.Filter.Allowed.size(), 1U);
  const AllowedConflict &Entry = O.Filter.Allowed.front();
  EXPECT_EQ(llvm::join_items(' ', Entry.Subject, Entry.Checks, Entry.Winner),
            "-[Dog fetch:from:] objc-category-clash, Dog(B)");
  EXPECT_THAT(Entry.Participants, ElementsAre("Dog(A)", "Dog(B)"));
}

TEST_F(Config, ReadsFilesAsPeopleSaveThem) {
  for (StringRef Text : {"\xEF\xBB\xBFtarget: App\r\n",
                         "# caf\xE9\n---\nhide:\ntarget: 'App'\n...\n", "target:\u00a0App"})
    EXPECT_EQ(llvm::cantFail(read(Text)).Load.Given.Wanted.Target, "App");
  for (StringRef Text : {"", "# nothing\n"})
    EXPECT_THAT(llvm::cantFail(read(Text)).Load.Given.Named, ElementsAre(Folder.path()));
}

TEST_F(Config, NamedSourcesAreLookedUpInItsBuild) {
  StringRef Text = "build-dir: build\ntarget: App\n";
  Options O =
      llvm::cantFail(read(Text, {.Load = {{.Named = {"/A.m"}, .Wanted = {.Target = "Kit"}}}}));
  EXPECT_EQ(O.Load.Given.BuildDir, Folder.path("build"));
  EXPECT_EQ(O.Load.Given.Wanted.Target, "Kit");
  EXPECT_EQ(llvm::cantFail(read(Text, {.Load = {{.Named = {"/A.app"}}}})).Load.Given.BuildDir, "");
  O = llvm::cantFail(read(Text, {.InXcode = true}));
  EXPECT_TRUE(O.Load.Given.BuildDir.empty() && O.Load.Given.Named.empty() &&
              O.Load.Given.Wanted.Target.empty());
}

TEST_F(Config, NamesTheLineOfEachMistake) {
  EXPECT_THAT(
      fault("checks:\n  - objc-category-clash\n  - objc-catgory-clash\n"),
      HasSubstr(
          "c.yaml:3:5: 'objc-catgory-clash' names no check; did you mean 'objc-category-clash'"));
  EXPECT_THAT(fault("severities:\n  objc-category-clash: fatal\n"),
              HasSubstr(":2:24: expected warning or error"));
  EXPECT_THAT(fault("allow:\n  - subject: Dog\n    reson: x\n"),
              HasSubstr(":3:5: unknown key 'reson'; did you mean 'reason'"));
  EXPECT_THAT(fault("allow:\n  - subject: Dog\n"),
              HasSubstr(":2:5: allowing Dog needs a 'reason'"));
  EXPECT_THAT(fault("allow:\n  - reason: x\n"),
              HasSubstr(":2:5: an allowed conflict needs a 'subject'"));
  EXPECT_THAT(fault("hide: a\nhide: b\n"), HasSubstr(":2:1: 'hide' is given twice"));
  EXPECT_THAT(fault("hide: ['a[']"), HasSubstr(":1:8: 'a[' is not a pattern"));
  EXPECT_THAT(fault("hide: ../a"), HasSubstr("leads out of"));
  EXPECT_THAT(fault("\nhide:\n  - *.m\n"), HasSubstr(":3:5: expected one piece of text; quote it"));
  EXPECT_THAT(fault("target:\n\nhide: a\n"), HasSubstr(":1:1: a value is missing"));
  EXPECT_THAT(fault("version: 2\nnew: key\n"), HasSubstr("reads up to version 1, not '2'"));
  EXPECT_THAT(fault("hide: a\n---\nhide: b\n"), HasSubstr(":3:1: a second document"));
  EXPECT_THAT(fault("hide: [a\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(fault("hide: a\n=======\n"), HasSubstr(":2: the file has a merge conflict"));
  EXPECT_THAT(fault("- a\n"), HasSubstr(":1:1: expected keys with values"));
}

TEST_F(Config, CannotNameAnOutputOrNestDeeply) {
  for (StringRef Key : {"o", "save", "write-baseline", "cache-dir", "load"})
    EXPECT_THAT(fault((Key + ": x").str()), HasSubstr("unknown key"));
  EXPECT_THAT(fault("hide: " + std::string(100'000, '[')), HasSubstr("c.yaml:1:"));
}

} // namespace
} // namespace catscan
