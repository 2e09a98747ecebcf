#include "Inputs/Xcode/Log.h"
#include "Inputs/Xcode/TaskStore.h"
#include "Steps.h"

namespace catscan {
namespace {
namespace fs = llvm::sys::fs;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string sized(char Tag, size_t Size) {
  return {Tag, static_cast<char>(Size >> 8), static_cast<char>(Size)};
}
std::string string(StringRef Text) { return sized('\xDA', Text.size()) + Text.str(); }
std::string array(const std::vector<std::string> &Items) {
  return sized('\xDC', Items.size()) + llvm::join(Items, "");
}

/// A task store with 23 fields a task, as Xcode 15.0 writes, or 24, or 25 with tagged arguments.
std::string encodeStore(ArrayRef<Task> Tasks, size_t FieldCount) {
  std::vector<std::string> Rows;
  for (const Task &Each : llvm::reverse(Tasks)) {
    // The fields that catscan skips hold a byte that reads as an array if 0xE0 is misread, a map,
    // and numbers of several widths.
    std::vector<std::string> Fields(FieldCount, "\x93\xE0\x95\x81\xA1k\xCB........\xCD..");
    std::vector<std::string> Rule, Argv;
    for (const std::string &Word : Each.Rule)
      Rule.push_back(string(Word));
    for (const std::string &Word : Each.Argv) {
      std::string Bytes = sized('\xC5', Word.size()) + Word;
      Argv.push_back(FieldCount < 25              ? Bytes
                     : !Word.starts_with("/")     ? array({{'\xE0', '\0'}, Bytes})
                     : Word.ends_with("Products") ? array({"\xE0\x02", string(Word + "/child")})
                                                  : array({"\xE0\x01", string(Word)}));
    }
    Fields[4] = array(Rule);
    Fields[6] = array(Argv);
    Fields[9] = string(Each.Directory.str());
    if (!Each.Attachment.empty())
      Fields[12] = array({"\x01", array({Rule[1], string(Each.Attachment.str()), "\xC0"})});
    Rows.push_back(array(Fields));
  }
  return array(Rows);
}

class Xcode : public StepsTest {
protected:
  static std::string objects(StringRef Target, StringRef Folder, StringRef Arch = "arm64") {
    return text("$DIR/dd/Build/Intermediates.noindex/P.build/{0}/{1}.build/Objects-normal/{2}",
                Folder, Target, Arch);
  }

  void task(StringRef Rule, StringRef Command, StringRef Target = "App") {
    Log +=
        expand(text("{0} (in target '{1}' from project 'P')\n    cd $DIR\n    export A\\=b\n    \n"
                    "    Using response file: /no/such\n\n    {2}\n\n",
                    Rule, Target, Command));
  }

  /// Logs the compiles and the link of a target.
  void target(StringRef Target, ArrayRef<StringRef> Sources, StringRef Output, StringRef Flags = "",
              StringRef Folder = "Debug-iphoneos", StringRef Arch = "arm64") {
    std::string Objects = objects(Target, Folder, Arch), List;
    for (StringRef Source : Sources) {
      std::string Object = text("{0}/{1}.o", Objects, llvm::sys::path::stem(Source));
      List += Object + "\n";
      if (Source.ends_with(".swift"))
        write(expand(text("{0}/{1}.SwiftFileList", Objects, Target)), "$DIR/" + Source.str());
      else
        task(text("CompileC {0} $DIR/{1} normal {2}", Object, Source, Arch),
             text("/x/my-cc -x objective-c -c $DIR/{0} -o {1}", Source, Object), Target);
    }
    Path ListFile = write(expand(text("{0}/{1}.LinkFileList", Objects, Target)), List);
    bool Static = Output.ends_with(".a");
    task(text("{0} $DIR/{1} normal", Static ? "Libtool" : "Ld", Output),
         text("{0} -L $DIR/EagerLinkingTBDs/Debug -L $DIR/Products -filelist {1} {2} -o $DIR/{3}",
              Static ? "/x/libtool -static" : "/x/my-ld", ListFile, Flags, Output),
         Target);
  }

  void sample() {
    target("Pod", {"p.m"}, "Products/libPod.a");
    target("App", {"b.m", "a.m", "s.swift"}, "App.app/App.debug.dylib",
           "-dynamiclib -ObjC -lPod @$DIR/App-linker-args.resp");
    task("Ld $DIR/App.app/App normal",
         "/x/clang -Xlinker -filelist -Xlinker absent.txt App.app/App.debug.dylib -o App.app/App");
    task("Ld $DIR/App.app/__preview.dylib normal",
         "/x/clang -dynamiclib -o App.app/__preview.dylib");
    task("ScanDependencies x.o x.m", "builtin-ScanDependencies -o x -- /x/clang -c x.m");
  }

  void expectSample() {
    EXPECT_EQ(failures(), "");
    ASSERT_THAT(links(), ElementsAre("App.app/App.debug.dylib: b.m a.m s.swift -lPod",
                                     "Products/libPod.a: p.m"));
    EXPECT_EQ(Steps.Plan.Links[0].Kind, BinaryKind::Executable);
    EXPECT_EQ(Steps.Plan.Links[0].Target, "App");
    EXPECT_THAT(Steps.Plan.Links[0].Aliases, ElementsAre(Dir.path("App.app/App")));
    EXPECT_THAT(Steps.Plan.Links[0].LibraryPaths, ElementsAre(Dir.path("Products")));
    EXPECT_EQ(Steps.Plan.Compiles.back().Lang, Language::Swift);
  }

  static std::string planFile(StringRef Id, StringRef File) {
    return text("dd/Build/Intermediates.noindex/XCBuildData/{0}.xcbuilddata/{1}", Id, File);
  }

  /// Makes a plan of the tasks logged so far, and starts a new log.
  Path plan(StringRef Id, size_t FieldCount = 25) {
    return Dir.write(planFile(Id, "task-store.msgpack"),
                     encodeStore(parseBuildLog(std::exchange(Log, "")).Tasks, FieldCount));
  }
  void useLast(StringRef Id) {
    write("dd/Build/Intermediates.noindex/XCBuildData/prior-build-descriptions.txt",
          text("other\n{0}\n", Id));
  }

  void readPlan(StringRef Input = "dd") { read({.Named = {Dir.path(Input)}}); }
  void readLog(StringRef End = "\n** BUILD SUCCEEDED **\n") {
    read({.Named = {Dir.write("build.log", Log + End.str())}});
  }

  std::string Log;
};

TEST_F(Xcode, LogAndEveryEncodingOfThePlanAgree) {
  for (size_t FieldCount : {23, 24, 25}) {
    sample();
    readLog();
    expectSample();
    plan("id", FieldCount);
    readPlan();
    expectSample();
    EXPECT_THAT(Steps.Log.Notes, ElementsAre("read Xcode's plan id (Debug-iphoneos, arm64)"));
  }
}

TEST_F(Xcode, AnyFolderOnTheWayNamesThePlan) {
  sample();
  plan("id");
  write("dd/Logs/Build/x");
  for (const std::string &Input :
       Strings{"dd/Build", "dd/Build/Intermediates.noindex/XCBuildData", planFile("id", ""),
               planFile("id", "task-store.msgpack")}) {
    readPlan(Input);
    expectSample();
  }
  read({.BuildDir = Dir.path("dd")});
  expectSample();
  read({.Named = {write("a.m"), Dir.path("dd")}});
  expectSample();
  EXPECT_EQ(Steps.Plan.Compiles.size(), 4U);
  write("ModuleCache.noindex/x");
  readPlan(".");
  expectSample();
  write("other/Build/Intermediates.noindex/XCBuildData/x");
  readPlan(".");
  EXPECT_THAT(failures(), HasSubstr("several projects; name the folder of one: dd or other"));
}

TEST_F(Xcode, LogsAsTheyAreSaved) {
  sample();
  std::string Plain = Log;
  for (StringRef LineEnd :
       {"\r\n", "\r", "\x1b[0m\n\x1b[1;32m", "\n2026-01-31T09:00:00.1234567Z "}) {
    Log = llvm::join(llvm::split(Plain + Plain, '\n'), LineEnd);
    readLog();
    expectSample();
  }
  EXPECT_EQ(parseBuildLog("Ld a normal (in target: Old App)\n    /x/clang a.o").Tasks.at(0).Target,
            "Old App");
}

TEST_F(Xcode, LogsWithAnyTimeStamp) {
  sample();
  std::string Plain = "Command line invocation:\n    xcodebuild\n" + Log + "** BUILD SUCCEEDED **";
  for (const char *Form :
       {"[2026-01-31T09:00:{0}.123Z] ", "09:00:{0}  ", "2026-01-31T09:00:{0}.123456Z 01O ",
        "[09:00:{0}]: \u25B8 ", "INFO [2026-01-31 09:00:{0}.12]: \u25B8 ", "Jan {0,2} 09:00:00 ",
        "[09:00:{0}] :\t [Step 1/2] ", "build\tRun tests\t2026-01-31T09:00:{0}Z ",
        "\x1b_bk;t={0}\a", "[{0,4}.5s] "})
    for (bool Indented : {true, false}) {
      Log.clear();
      unsigned Time = 0;
      for (StringRef Line : llvm::split(Plain, '\n'))
        Log += llvm::formatv(Form, ++Time).str() + (Indented ? Line : Line.ltrim()).str() + "\n";
      SCOPED_TRACE(Form);
      readLog("");
      expectSample();
    }
  StringRef Parts = "09:00Z 01O Ld /a normal\n09:00Z 01O     /x/clang a\n09:01Z 01O+b.o\n";
  EXPECT_THAT(parseBuildLog(Parts).Tasks.at(0).Argv, ElementsAre("/x/clang", "ab.o"));
}

TEST_F(Xcode, OnlyTheLogOfAFinishedBuildIsComplete) {
  Log = "** CLEAN SUCCEEDED **\n";
  sample();
  for (StringRef End : {"** ARCHIVE SUCCEEDED ** [1.2 sec]", "Build succeeded    1/31/26, 9:00",
                        "Test Suite 'All tests' started\n** TEST FAILED **"}) {
    readLog(End);
    expectSample();
  }
  for (StringRef End :
       {"", "** BUILD SUCC", "** BUILD SUCCEEDED **\nCodeSign /a (in target 'B')"}) {
    readLog(End);
    EXPECT_THAT(failures(), HasSubstr("was cut short or the build failed")) << End.str();
  }
  for (StringRef End : {"** BUILD FAILED **", "** BUILD INTERRUPTED **", "** TEST FAILED **",
                        "** BUILD FAILED **\n** BUILD SUCCEEDED **"}) {
    readLog(End);
    EXPECT_THAT(failures(), HasSubstr("is of a build that failed")) << End.str();
    EXPECT_THAT(compiles(), testing::Not(IsEmpty()));
  }
}

TEST_F(Xcode, ThePlanHoldsItsOwnFileLists) {
  target("App", {"a.m", "b.m"}, "App");
  std::vector<Task> Tasks = parseBuildLog(Log).Tasks;
  std::string Objects = expand(objects("App", "Debug-iphoneos"));
  write(planFile("id", "attachments/123"), text("{0}/b.o\n{0}/a.o\n", Objects));
  Tasks.push_back({.Rule = {"WriteAuxiliaryFile", Objects + "/App.LinkFileList"},
                   .Attachment = "/moved/id.xcbuilddata/attachments/123"});
  Dir.write(planFile("id", "task-store.msgpack"), encodeStore(Tasks, 25));
  readPlan();
  EXPECT_THAT(links(), ElementsAre("App: b.m a.m"));
}

TEST_F(Xcode, ChoosesAnArchitectureAndFollowsLipo) {
  for (StringRef Arch : {"x86_64", "arm64"})
    target("Kit", {"k.m"}, text("{0}/libKit.a", Arch), "", "Release", Arch);
  task("CreateUniversalBinary $DIR/Built/libKit.a",
       "/x/lipo -create arm64/libKit.a x86_64/libKit.a -output Built/libKit.a");
  task("SymLink $DIR/Products/libKit.a", "/bin/ln -sfh ../Built/libKit.a $DIR/Products/libKit.a");
  plan("id");
  readPlan();
  EXPECT_THAT(links(), ElementsAre("arm64/libKit.a: k.m"));
  EXPECT_THAT(Steps.Plan.Links.at(0).Aliases,
              ElementsAre(Dir.path("Built/libKit.a"), Dir.path("Products/libKit.a")));
  Wanted.Arch = "x86_64";
  readPlan();
  EXPECT_THAT(links(), ElementsAre("x86_64/libKit.a: k.m"));
  Wanted.Arch = "i386";
  readPlan();
  EXPECT_THAT(failures(), HasSubstr("The latest plan is for arm64 and x86_64"));
}

TEST_F(Xcode, KeepsASecondPlatformOnlyForATargetOfItsOwn) {
  target("Kit", {"k.m"}, "ios/libKit.a");
  target("Kit", {"k.m"}, "watch/libKit.a", "", "Debug-watchos");
  readLog();
  EXPECT_THAT(links(), ElementsAre("ios/libKit.a: k.m"));
  target("Watch", {"w.m"}, "Watch", "-lKit", "Debug-watchos");
  readLog();
  EXPECT_EQ(links().size(), 3U);
  Wanted.Platform = Platform::WatchOS;
  readLog();
  EXPECT_THAT(links(), ElementsAre("Watch: w.m -lKit", "watch/libKit.a: k.m"));
}

TEST_F(Xcode, ChoosesAmongPlans) {
  target("App", {"debug.m"}, "App");
  plan("d1");
  target("App", {"release.m"}, "App", "", "Release-iphoneos");
  plan("r1");
  target("App", {"preview.m"}, "App", "", "Preview");
  plan("p1");
  write(planFile("p1", "build-request.json"),
        R"({"parameters": {"overrides": {"synthesized": {"table": {"ENABLE_PREVIEWS": "YES"}}}}})");
  auto Chosen = [&](Variant Asked) {
    Wanted = std::move(Asked);
    readPlan();
    return llvm::join(links(), "") + failures();
  };
  useLast("d1");
  EXPECT_EQ(Chosen({}), "App: debug.m");
  EXPECT_THAT(Steps.Log.Notes, ElementsAre(HasSubstr("one of 2; --plan chooses another")));
  EXPECT_EQ(Chosen({.Configuration = "Release"}), "App: release.m");
  EXPECT_EQ(Chosen({.Plan = "r"}), "App: release.m");
  EXPECT_THAT(Chosen({.Plan = "x"}), HasSubstr("dd has no plan 'x'"));
  EXPECT_THAT(Chosen({.Configuration = "Preview"}), HasSubstr("is for Debug-iphoneos"));
  EXPECT_THAT(Chosen({.Target = "Apq"}), HasSubstr("has no target 'Apq'; did you mean 'App'?"));
  useLast("r1");
  EXPECT_EQ(Chosen({}), "App: release.m");
}

TEST_F(Xcode, AScriptSeesItsTargetAndWhatThatEmbeds) {
  target("App", {"a.m"}, "App.app/App");
  target("Kit", {"k.m"}, "Kit.framework/Kit", "-dynamiclib");
  target("Widget", {"w.m"}, "Widget.appex/Widget");
  target("Tests", {"t.m"}, "App.app/PlugIns/T.xctest/T", "-bundle -bundle_loader App.app/App");
  task("Copy a b", "builtin-copy -exclude .git Kit.framework App.app/Frameworks");
  task("Copy c d", "builtin-copy Widget.appex App.app/PlugIns");
  plan("id");
  Wanted.RunningTarget = absolutePath(expand(objects("App", "Debug-iphoneos") + "/../.."));
  readPlan();
  EXPECT_THAT(links(), ElementsAre("App.app/App: a.m", "Kit.framework/Kit: k.m",
                                   "Widget.appex/Widget: w.m"));
  Wanted = {.Target = "App"};
  readPlan();
  EXPECT_THAT(links(), ElementsAre("App.app/App: a.m", "Kit.framework/Kit: k.m"));
}

TEST_F(Xcode, AStoreCutAnywhereIsRefused) {
  target("App", {"a.m"}, "App");
  std::string Whole = encodeStore(parseBuildLog(Log).Tasks, 25);
  for (size_t Size = 0; Size < Whole.size(); Size += 7)
    EXPECT_THAT(errorOf(readTaskStore(Dir.write("store", Whole.substr(0, Size)))),
                HasSubstr("store is cut short; let the build finish"))
        << Size;
  EXPECT_THAT(errorOf(readTaskStore(Dir.write("store", "text"))), HasSubstr("not in the format"));
  EXPECT_THAT(errorOf(readTaskStore(Dir.write("store", "\x91\x9F" + std::string(1 << 20, '\x91')))),
              HasSubstr("cut short"));
}

TEST_F(Xcode, ACleanedFolderAsksForABuild) {
  sample();
  std::string Saved = Log;
  plan("id");
  Log = Saved;
  ASSERT_FALSE(fs::remove(expand(objects("App", "Debug-iphoneos") + "/App.LinkFileList")));
  readLog();
  EXPECT_THAT(failures(), AllOf(HasSubstr("App.LinkFileList"), HasSubstr("build again")));
  ASSERT_FALSE(fs::remove_directories(Dir.path("dd/Build/Intermediates.noindex/P.build").str()));
  for (StringRef Input : {"dd", "build.log"}) {
    readPlan(Input);
    EXPECT_THAT(failures(), HasSubstr("was cleaned or is on another machine; build again"));
    EXPECT_THAT(compiles(), IsEmpty());
  }
  ASSERT_FALSE(
      fs::remove_directories(Dir.path("dd/Build/Intermediates.noindex/XCBuildData").str()));
  readPlan();
  EXPECT_THAT(failures(), HasSubstr("dd holds no build plan: it was cleaned, or never built"));
}

TEST_F(Xcode, APartialLogSaysWhatItLacks) {
  target("App", {"a.m", "b.m"}, "App");
  std::string Whole = Log;
  Log = Whole.substr(Whole.rfind("CompileC"));
  readLog();
  EXPECT_THAT(failures(), AllOf(HasSubstr("incremental build, and lacks compile commands of 'App'"),
                                HasSubstr("the build folder dd/Build/Intermediates.noindex, or")));
  Log = Whole.substr(0, Whole.rfind("Ld "));
  readLog();
  EXPECT_THAT(failures(), HasSubstr("ends before 'App' is linked"));
  Log = "** BUILD SUCCEEDED **\n";
  readLog();
  EXPECT_THAT(failures(),
              HasSubstr("has no compile or link command, as after an incremental build"));
}

} // namespace
} // namespace catscan
