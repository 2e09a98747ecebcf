#include "Extract/MachO/ImageWriter.h"
#include "Extract/MachO/Symbols.h"
#include "Model/CodeRef.h"

namespace catscan {
namespace {
using namespace llvm::MachO;
using testing::ElementsAre;
using testing::HasSubstr;
using Field = ImageWriter::Field;

std::vector<std::string> methodsOf(const Binary &B) {
  std::vector<std::string> Result;
  for (const Implementation &I : B.Units[0].Implementations)
    for (const Method &M : I.Methods)
      Result.push_back(spell(I, M));
  return Result;
}

void addPets(ImageWriter &W) {
  uint64_t Dog = W.addClass("Dog", W.importedClass("NSObject"), W.methods({"sit", "stay"}));
  W.Categories = {W.category(Dog, "Tricks", W.methods({"sit"})),
                  W.category(W.importedClass("NSString"), "Pets", W.methods({"bark"}))};
}

const unsigned Formats[] = {DYLD_CHAINED_PTR_64,
                            DYLD_CHAINED_PTR_64_OFFSET,
                            DYLD_CHAINED_PTR_32,
                            DYLD_CHAINED_PTR_ARM64E,
                            DYLD_CHAINED_PTR_ARM64E_USERLAND,
                            DYLD_CHAINED_PTR_ARM64E_USERLAND24,
                            ImageWriter::Opcodes,
                            ImageWriter::Threaded};

TEST(Image, EveryPointerFormatGivesTheSameFacts) {
  for (unsigned Format : Formats) {
    SCOPED_TRACE(Format);
    ImageWriter W(Format);
    addPets(W);
    Binary B = llvm::cantFail(W.read());
    EXPECT_THAT(methodsOf(B), ElementsAre("-[Dog sit]", "-[Dog stay]", "-[Dog(Tricks) sit]",
                                          "-[NSString(Pets) bark]"));
    EXPECT_THAT(B.Units[0].Classes,
                ElementsAre(ClassInfo{.Class = "Dog", .Superclass = "NSObject"},
                            ClassInfo{.Class = "NSObject", .Opaque = true, .System = true},
                            ClassInfo{.Class = "NSString", .Opaque = true, .System = true}));
    EXPECT_EQ(B.Units[0].Implementations[0].Methods[0].Types.Encoding, "v@:");
  }
}

TEST(Image, SwiftClassesAndExtensions) {
  ImageWriter W;
  W.addClass("_TtC4Pets5Puppy", std::string("_$s4Pets3DogCN"), W.methods({"nap"}), 2);
  W.addClass("_TtC4Pets4Late", 0, 0, 1);
  uint64_t Named = W.record({Field::number(1), 0});
  uint64_t Stripped = W.record({Field::number(1), 0});
  W.Symbols = {{"_$s4Pets3CatCMs", Named}, {"_OBJC_CLASS_$_PETCat", Named}};
  W.Categories = {W.category(W.importedClass("NSString"), "", W.methods({"purr"}))};
  W.StubCategories = {W.category(Named, "A", W.methods({"m"})), W.category(Stripped, "B", 0),
                      W.category(Stripped, "C", 0)};
  Binary B = llvm::cantFail(W.read());
  const Unit &U = B.Units[0];
  EXPECT_THAT(methodsOf(B),
              ElementsAre("-[_TtC4Pets5Puppy nap]", "-[NSString() purr]", "-[PETCat(A) m]"));
  EXPECT_EQ(U.Classes[0],
            (ClassInfo{.Class = "_TtC4Pets5Puppy", .Superclass = "_TtC4Pets3Dog", .Swift = true}));
  EXPECT_EQ(U.Classes[2], (ClassInfo{.Class = "_TtC4Pets4Late", .Opaque = true, .Swift = true}));
  EXPECT_FALSE(U.Implementations[2].OnSwiftStub);
  EXPECT_TRUE(U.Implementations[3].OnSwiftStub);
  EXPECT_THAT(U.Implementations[4].Class.string(), testing::StartsWith("Kit.SwiftClass_"));
  EXPECT_EQ(U.Implementations[4].Class, U.Implementations[5].Class);
}

TEST(Image, SwiftSymbolsGiveRuntimeNames) {
  using macho::classOfSymbol;
  EXPECT_EQ(classOfSymbol("_$s4Pets5OuterV3DogCN"), "_TtCV4Pets5Outer3Dog");
  EXPECT_EQ(classOfSymbol("_$s4Pets0A7ManagerCN"), "_TtC4Pets11PetsManager");
  EXPECT_EQ(classOfSymbol("_$s6PetKit05GreatA0CMs"), "_TtC6PetKit8GreatPet");
  EXPECT_EQ(classOfSymbol("_$s6PetKit0bA3BoxCN"), "_TtC6PetKit9KitPetBox");
  EXPECT_EQ(classOfSymbol("_$s4PetsAACN"), "_TtC4Pets4Pets");
  for (StringRef Other : {"_main", "_$s4Pets3DogVN", "_$s4Pets0Z1XCN", "_$s99PetsCN", "_$sCN"})
    EXPECT_TRUE(classOfSymbol(Other).empty()) << Other.str();
}

TEST(Image, SymbolsNameTheCategoryOfAMergedMethod) {
  ImageWriter W;
  W.addClass("Dog", 0, W.methods({"own", "merged", "folded", "unclear"}));
  for (const char *Symbol : {"-[Dog own]", "-[SourceName(A) merged]", "-[Dog(B) folded]",
                             "-[Cat(C) folded]", "-[Dog(D) unclear]", "-[Dog(E) unclear]"})
    W.Symbols.emplace_back(Symbol, W.Base + 16);
  EXPECT_THAT(methodsOf(llvm::cantFail(W.read())),
              ElementsAre("-[Dog own]", "-[Dog(A) merged]", "-[Dog(B) folded]", "-[Dog unclear]"));
}

TEST(Image, PropertyAttributes) {
  ImageWriter W;
  W.addClass("Dog", 0, 0, 0,
             W.properties({"good", "TB,GisGood,Smake:,V_good", "age", "Ti,R,D", "pair",
                           "T{pair<int,R,Some>=ii},N"}));
  std::vector<std::string> Found;
  Binary B = llvm::cantFail(W.read());
  for (const Property &P : B.Units[0].Implementations[0].Properties)
    Found.push_back(text("{0} {1} {2}", P.Getter, P.Setter, P.Dynamic));
  EXPECT_THAT(Found, ElementsAre("isGood make: false", "age  true", "pair setPair: false"));
}

TEST(Image, LoadCommands) {
  ImageWriter W;
  W.FileType = MH_DYLIB;
  W.addCommand(LC_ID_DYLIB, {24, 0, 0, 0}, "/System/Library/Frameworks/Kit.framework/Kit");
  W.addCommand(LC_BUILD_VERSION, {PLATFORM_XROS_SIMULATOR, 0, 0, 0});
  W.addCommand(LC_LOAD_UPWARD_DYLIB, {24, 0, 0, 0}, "@rpath/Up");
  W.addCommand(LC_LOAD_DYLIB, {28, 0x1A741800, 0, 0, 4}, "@rpath/NewUp");
  W.addCommand(LC_REEXPORT_DYLIB, {24, 0, 0, 0}, "@rpath/Inner");
  W.addCommand(LC_ENCRYPTION_INFO_64, {0, 0, 0, 0});
  Binary B = llvm::cantFail(W.read());
  EXPECT_EQ(B.Kind, BinaryKind::Dylib);
  EXPECT_TRUE(B.System);
  EXPECT_EQ(B.Units[0].Platform, Platform::VisionOS);
  EXPECT_THAT(B.Libraries,
              ElementsAre(LibraryUse{"@rpath/Up", LinkageKind::Upward},
                          LibraryUse{"@rpath/NewUp", LinkageKind::Upward},
                          LibraryUse{"@rpath/Inner", LinkageKind::Reexport},
                          LibraryUse{.InstallName = "/usr/lib/libobjc.A.dylib", .System = true}));
}

TEST(Image, UnreadableImagesSayWhy) {
  auto Why = [](llvm::function_ref<void(ImageWriter &)> Spoil,
                unsigned Format = DYLD_CHAINED_PTR_64) {
    ImageWriter W(Format);
    addPets(W);
    Spoil(W);
    return errorOf(W.read());
  };
  EXPECT_THAT(Why([](ImageWriter &W) { W.addCommand(LC_ENCRYPTION_INFO_64, {0, 0, 1, 0}); }),
              HasSubstr("cannot read /x/Kit: it is encrypted"));
  EXPECT_THAT(Why([](ImageWriter &W) { W.Flags = MH_DYLIB_IN_CACHE; }), HasSubstr("shared cache"));
  EXPECT_THAT(Why([](ImageWriter &W) { W.FileType = MH_DSYM; }), HasSubstr("debug information"));
  EXPECT_THAT(Why([](ImageWriter &W) { W.FileType = MH_CORE; }), HasSubstr("of type 4"));
  EXPECT_THAT(Why([](ImageWriter &W) { W.Categories.emplace_back(W.Base + 0x100000); }),
              HasSubstr("a pointer leads outside the file"));
  EXPECT_THAT(Why([](ImageWriter &) {}, DYLD_CHAINED_PTR_ARM64E_KERNEL), HasSubstr("format 7"));
}

TEST(Image, SharedListsCannotMultiplyTheWork) {
  ImageWriter W(ImageWriter::Opcodes);
  std::vector<Field> List{Field::number(24 | uint64_t{500} << 32)};
  List.resize(1501, W.string("m"));
  W.Categories.assign(500, W.category(W.importedClass("Dog"), "K", W.record(List)));
  EXPECT_THAT(errorOf(W.read()), HasSubstr("more than the file can hold"));
}

TEST(Image, EveryCutIsReportedAndNoChangedByteCrashes) {
  for (unsigned Format : {unsigned{DYLD_CHAINED_PTR_32}, unsigned{ImageWriter::Threaded}}) {
    ImageWriter W(Format);
    addPets(W);
    const std::string Whole = W.finish();
    for (size_t At = 0; At < Whole.size(); ++At) {
      ASSERT_THAT(errorOf(W.readBytes(Whole.substr(0, At))), HasSubstr("cannot read /x/Kit")) << At;
      std::string Changed = Whole;
      Changed[At] ^= At % 3 ? 0xFF : 0x10;
      ASSERT_THAT(errorOf(W.readBytes(Changed)),
                  testing::AnyOf("(no error)", HasSubstr("cannot read /x/Kit")));
    }
  }
}

} // namespace
} // namespace catscan
