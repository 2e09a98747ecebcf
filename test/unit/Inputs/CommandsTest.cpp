#include "Inputs/Commands.h"
#include "Steps.h"

namespace catscan {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Commands = StepsTest;

TEST_F(Commands, CompilesWithAndWithoutAnOutput) {
  readCommands("# A comment.\nmkdir -p o\nccache clang -c a.m b.mm\ncd sub && gcc -c c.c -oo/c.o\n"
               "clang -x objective-c -index-store-path store -newer-flag value -c d.txt\n"
               "clang -E e.m\nclang --version\ncd sub\nclang -ObjC -c f.c");
  EXPECT_THAT(compiles(), ElementsAre("a.m > a.o", "b.mm > b.o", "sub/c.c > sub/o/c.o",
                                      "d.txt > d.o", "sub/f.c > sub/f.o"));
  EXPECT_EQ(arguments(1), "clang -c b.mm");
  auto Languages = llvm::to_vector(
      llvm::map_range(Steps.Plan.Compiles, [](const CompileStep &Step) { return Step.Lang; }));
  EXPECT_THAT(Languages, ElementsAre(Language::ObjC, Language::ObjCXX, Language::C, Language::ObjC,
                                     Language::ObjC));
  EXPECT_THAT(links(), IsEmpty());
  EXPECT_EQ(failures(), "");
}

TEST_F(Commands, FollowsMakeIntoFolders) {
  readCommands("make[1]: Entering directory '$DIR/sub'\ncc -c a.m\n"
               "make[1]: Leaving directory '$DIR/sub'\necho don't\ncc -c b.m\n");
  EXPECT_THAT(compiles(), ElementsAre("sub/a.m > sub/a.o", "b.m > b.o"));
  EXPECT_EQ(failures(), "");
}

TEST_F(Commands, DriverMovesOnlyABareForceLoad) {
  write("list", "l1.o\r\n\r\nl 2.o");
  readCommands(
      "clang a.o -lz -filelist list -Wl,-force_load,b.a c.m -force_load d.a "
      "-Xlinker -force_load -Xlinker e.a -Wl,-force_load f.a -framework Kit,_debug -o App");
  EXPECT_THAT(links(),
              ElementsAre("App: !d.a a.o -lz l1.o l 2.o !b.a c.m !e.a !f.a -framework Kit"));
  EXPECT_EQ(arguments(0), "clang c.m -force_load d.a -o App");
}

TEST_F(Commands, EverySpellingOfALibrary) {
  readCommands("clang -weak-la -weak_framework B -weak_library c.dylib -reexport-ld -upward-le "
               "-upward_framework F -needed_framework G -Wl,-merge_library,h.dylib,-no_merge-li "
               "-hidden-lj -load_hidden k.a -l m -Wl,-delay-lo N.framework/N -o App");
  EXPECT_THAT(links(),
              ElementsAre("App: -la -framework B c.dylib =-ld ^-le ^-framework F +-framework G "
                          "merge:h.dylib -li hidden:-lj hidden:k.a -lm delay:-lo N.framework/N"));
}

TEST_F(Commands, ValuesOfOptionsAreNotInputs) {
  readCommands(
      "clang -dynamiclib -install_name @rpath/libK.dylib a.o -Xlinker -object_path_lto "
      "-Xlinker lto.o -Wl,-sectcreate,__TEXT,__x,data.o,-newer_option,value,-dead_strip b.o "
      "-Wl,-rpath @loader_path/K.framework/F -o libK.dylib");
  EXPECT_THAT(links(), ElementsAre("libK.dylib: a.o b.o"));
  EXPECT_EQ(Steps.Plan.Links[0].Kind, BinaryKind::Dylib);
}

TEST_F(Commands, LinkSettings) {
  write("exports", "_kept # why\n_any*\n");
  readCommands(
      "clang -arch x86_64 -mios-simulator-version-min=15.0 -isysroot sdk -bundle a.o "
      "-bundle_loader App -ObjC -all_load -dead_strip_dylibs -Wl,-Lsecond -Lfirst -Ff -u _u "
      "-e _e -exported_symbols_list exports -ld_classic -Wl,-no_objc_category_merging "
      "-Wl,-objc_relative_method_lists,-search_dylibs_first -o Tests");
  const LinkStep &Step = Steps.Plan.Links.at(0);
  EXPECT_EQ(Step.Kind, BinaryKind::Bundle);
  EXPECT_EQ(Step.Triple, "x86_64-apple-ios15.0-simulator");
  EXPECT_EQ(Step.SysRoot, Dir.path("sdk"));
  EXPECT_EQ(Step.Host, Dir.path("App"));
  EXPECT_TRUE(Step.ObjC && Step.AllLoad && Step.DeadStripDylibs && Step.DylibsFirst);
  EXPECT_THAT(Step.LibraryPaths, ElementsAre(Dir.path("first"), Dir.path("second")));
  EXPECT_THAT(Step.FrameworkPaths, ElementsAre(Dir.path("f")));
  EXPECT_THAT(Step.Roots, testing::UnorderedElementsAre("_u", "_e", "_kept"));
  EXPECT_EQ(Step.LinkedBy, Linker::Ld64);
  EXPECT_EQ(Step.MergeCategories, false);
  EXPECT_EQ(Step.RelativeMethodLists, true);
}

TEST_F(Commands, LinkersRunDirectly) {
  readCommands("ld64.lld -arch arm64 -platform_version ios-simulator 15.0 17.0 -dylib a.o -o "
               "K.framework/Versions/A/K\n"
               "ld -r -arch arm64 -platform_version 1 13.0 13.0 -filelist " +
               write("l", "b.o\n").string() + ",objects -o all.o\nclang -fuse-ld=lld c.o");
  EXPECT_THAT(links(),
              ElementsAre("K.framework/Versions/A/K: a.o", "all.o: objects/b.o", "a.out: c.o"));
  EXPECT_THAT(Steps.Plan.Links[0].Aliases, ElementsAre(Dir.path("K.framework/K")));
  EXPECT_EQ(Steps.Plan.Links[0].Triple, "arm64-apple-ios15.0-simulator");
  EXPECT_EQ(Steps.Plan.Links[0].LinkedBy, Linker::Lld);
  EXPECT_EQ(Steps.Plan.Links[1].Triple, "arm64-apple-macos13.0");
  EXPECT_EQ(Steps.Plan.Links[1].Kind, BinaryKind::Object);
  EXPECT_EQ(Steps.Plan.Links[1].LinkedBy, Linker::Unknown);
  EXPECT_EQ(Steps.Plan.Links[2].LinkedBy, Linker::Lld);
}

TEST_F(Commands, ElfLinks) {
  readCommands("ar rcs lib/libP.a p.o\ngcc -shared -Wl,-soname,libK.so.1 k.o -Llib "
               "-Wl,--push-state,--whole-archive -l:libP.a -Wl,--pop-state -lm -o libK.so.1\n"
               "ln -s libK.so.1 libK.so");
  EXPECT_THAT(links(), ElementsAre("lib/libP.a: p.o", "libK.so.1: k.o !lib/libP.a -lm"));
  EXPECT_THAT(Steps.Plan.Links[1].Aliases, ElementsAre(Dir.path("libK.so")));
}

TEST_F(Commands, ArAddsReplacesAndDeletes) {
  readCommands("ar qc x.a gone.o\nrm -f x.a\nar -r -c x.a a.o one/b.o two/b.o c.o\n"
               "ar r x.a new/a.o d.o\nar d x.a c.o\nar rb d.o x.a e.o\nar q x.a d.o\nar t x.a");
  EXPECT_THAT(links(), ElementsAre("x.a: new/a.o one/b.o two/b.o e.o d.o d.o"));
}

TEST_F(Commands, ArChangesWhatLibtoolMade) {
  readCommands("libtool -static -o k.a a.o b.o c.o\nar r k.a new/b.o d.o\nar d k.a a.o");
  EXPECT_THAT(links(), ElementsAre("k.a: new/b.o c.o d.o"));
}

TEST_F(Commands, OnlyApplesLibtoolSortsSymbols) {
  readCommands(
      "libtool -static -arch_only arm64 -o a.a a.o -lz\nllvm-libtool-darwin -static -o b.a b.o\n"
      "libtool --mode=link gcc -o c.la c.lo");
  EXPECT_THAT(links(), ElementsAre("a.a: a.o -lz", "b.a: b.o"));
  EXPECT_TRUE(Steps.Plan.Links[0].SortedSymbols);
  EXPECT_FALSE(Steps.Plan.Links[1].SortedSymbols);
}

TEST_F(Commands, AnObjectNameMayBeReused) {
  readCommands("cc -c a.m -o t.o\ncc t.o -o A\ncc -c b.m -o t.o\ncp t.o u.o\ncc u.o -o B");
  EXPECT_THAT(links(), ElementsAre("A: a.m", "B: b.m"));
}

TEST_F(Commands, Swift) {
  write("map.json", R"({"c.swift": {"object": "o/c.o"}})");
  readCommands("swiftc -c a.swift b.swift -o ab.o\nswiftc -c c.swift -output-file-map map.json\n"
               "swiftc -emit-module m.swift\nswiftc -emit-library -target arm64-apple-macos13 -lz "
               "-Xlinker -ObjC -framework K -Xcc -Fno d.swift ab.o o/c.o -o libS.dylib");
  EXPECT_THAT(links(), ElementsAre("libS.dylib: d.swift a.swift c.swift -lz -framework K"));
  EXPECT_EQ(Steps.Plan.Compiles.size(), 3U);
  EXPECT_EQ(Steps.Plan.Compiles[0].Lang, Language::Swift);
  EXPECT_TRUE(Steps.Plan.Links[0].ObjC);
}

constexpr StringRef Universal =
    "clang -arch x86_64 -c a.m -o x/a.o\nclang -arch x86_64 -c sse.m -o x/sse.o\n"
    "clang -arch arm64 -c a.m -o m/a.o\nar rc libx.a x/a.o x/sse.o\n"
    "ar rc libm.a m/a.o\nlipo -create libx.a libm.a -output libK.a";

TEST_F(Commands, KeepsOneArchitecture) {
  readCommands(Universal);
  EXPECT_THAT(compiles(), ElementsAre("a.m > m/a.o"));
  EXPECT_THAT(Steps.Plan.Links.at(0).Aliases, ElementsAre(Dir.path("libK.a"), Dir.path("libx.a")));
  Wanted.Arch = "x86_64";
  readCommands(Universal);
  EXPECT_THAT(links(), ElementsAre("libx.a: a.m sse.m"));
  readCommands("clang -arch arm64 -arch x86_64 -c a.m");
  EXPECT_EQ(arguments(0), "clang -arch x86_64 -c a.m");
}

TEST_F(Commands, KeepsOneConfigurationButEveryProgram) {
  readCommands("cc -c a.m -o Release/a.o\ncc Release/a.o -o Release/App\ncc -c a.m -o Debug/a.o\n"
               "cc Debug/a.o -o Debug/App\ncc -c a.m -o w.o\ncc w.o -o Widget");
  EXPECT_THAT(links(), ElementsAre("Debug/App: a.m", "Widget: a.m"));
  EXPECT_THAT(compiles(), ElementsAre("a.m > Debug/a.o", "a.m > w.o"));
}

TEST_F(Commands, KeepsOneTarget) {
  StringRef Script = "cc -c a.m k.m w.m\nar rc libK.a k.o\ncc a.o -lK -o App\ncc w.o -o Widget";
  Wanted.Target = "App";
  readCommands(Script);
  EXPECT_THAT(compiles(), ElementsAre("a.m > a.o", "k.m > k.o"));
  Wanted.Target = "Ap";
  readCommands(Script);
  EXPECT_THAT(failures(), HasSubstr("no target 'Ap'; it has App, Widget and libK.a"));
}

TEST_F(Commands, ResponseFiles) {
  write("outer", "'a b.o' @inner");
  write("inner", "c.o\n");
  write("linker", "d.o");
  readCommands("cc @outer -Wl,@linker -o App");
  EXPECT_THAT(links(), ElementsAre("App: a b.o c.o d.o"));
  write("inner", "@outer");
  readCommands("cc @outer -o App\ncc -filelist absent -o B\nld a.o -force_load");
  EXPECT_THAT(failures(),
              testing::AllOf(HasSubstr("App is unusable: the response file outer includes itself"),
                             HasSubstr("cannot read absent"),
                             HasSubstr("'-force_load' lacks its value")));
}

TEST_F(Commands, ResponseFilesAreBounded) {
  for (size_t I = 0; I <= MaxResponseFileDepth; ++I)
    write(text("r{0}", I), text("@r{0}", I + 1));
  write("word", std::string(size_t{1} << 20, 'x'));
  write("wide", llvm::join(Strings((MaxCommandBytes >> 20) + 1, "@word"), " "));
  readCommands("cc @r0\ncc @wide");
  EXPECT_THAT(failures(),
              testing::AllOf(HasSubstr("nest more than 16"), HasSubstr("more than 256 MB")));
}

TEST_F(Commands, RefusesWhatNeedsAShell) {
  readCommands("cc \\\n -c a.m\n$CC -c b.m\ncc *.o\ncc -c 'c.m\necho $HOME");
  EXPECT_THAT(compiles(), ElementsAre("a.m > a.o"));
  EXPECT_THAT(failures(), testing::MatchesRegex("build.txt:3: .*'.CC'.*\nbuild.txt:4: .*\n"
                                                "build.txt:5: a quotation is not closed\n"));
  readCommands("echo nothing");
  EXPECT_EQ(failures(), "build.txt has no compile, archive or link command\n");
}

TEST_F(Commands, PrecompiledHeadersGiveWayToTheirSources) {
  write("pch/Two.pch.d", "dependencies: /sdk/x.h src/Two.pch\n");
  readCommands(
      "cc -x objective-c-header src/One.h -o pch/One.h.gch\ncc -include pch/One.h -c a.m\n"
      "cc -include-pch pch/One.h.gch -c b.m\ncc -include pch/Two.pch -include other.h -c c.m");
  EXPECT_EQ(arguments(0), "cc -include src/One.h -c a.m");
  EXPECT_EQ(arguments(1), "cc -include src/One.h -c b.m");
  EXPECT_EQ(arguments(2), "cc -include src/Two.pch -include other.h -c c.m");
  EXPECT_THAT(links(), IsEmpty());
}

} // namespace
} // namespace catscan
