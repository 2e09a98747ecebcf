#include "Extract/Parser.h"
#include "Testing.h"

#include "llvm/Support/xxhash.h"

namespace catscan {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;
using Kind = ActionKind;
using Receiver = ReceiverKind;
using Timing = TimingKind;
using Value = ValueKind;

constexpr StringRef SystemHeader = R"(
#define nil ((void *)0)
typedef long dispatch_once_t;
typedef void (*IMP)(void);
__attribute__((objc_root_class))
@interface NSObject
+ (void)load;
+ (void)initialize;
+ (Class)class;
+ (instancetype)new;
+ (instancetype)alloc;
+ (int)isEqual:(id)other;
+ (int)isSubclassOfClass:(Class)other;
+ (int)instancesRespondToSelector:(SEL)selector;
- (instancetype)init;
- (Class)class;
- (id)mutableCopy;
- (void)dealloc;
@end
@interface NSLock : NSObject
@end
@interface NSMutableArray : NSObject
+ (instancetype)array;
- (void)addObject:(id)object;
@end
@interface NSMutableSet : NSObject
- (void)addObject:(id)object;
@end
@interface NSNotificationCenter : NSObject
+ (instancetype)defaultCenter;
- (void)addObserver:(id)observer selector:(SEL)selector name:(id)name object:(id)object;
@end
#ifdef __cplusplus
extern "C" {
#endif
int rand(void);
int atexit(void (*)(void));
void dispatch_once(dispatch_once_t *, void (^)(void));
void dispatch_sync(id, void (^)(void));
void dispatch_async(id, void (^)(void));
id dispatch_queue_create(const char *, id);
Class objc_getClass(const char *);
void *class_getInstanceMethod(Class, SEL);
void method_exchangeImplementations(void *, void *);
IMP method_setImplementation(void *, IMP);
#ifdef __cplusplus
}
#endif
)";

constexpr StringRef ProjectHeader = R"(
#import <System.h>
@interface Dog : NSObject
@property int age;
+ (instancetype)sharedDog;
+ (int)isReady;
+ (void)train;
- (void)bark;
@end
int work(void);
int ready(void);
void take(id);
extern int count;
extern id slot;
extern NSMutableArray *list;
extern NSMutableSet *set;
)";

/// `Code` starts at line 1, and sees both headers.
Unit unitOf(StringRef Code, Language Lang = Language::ObjC) {
  Scratch Folder;
  Folder.write("system/System.h", SystemHeader);
  Folder.write("Project.h", ProjectHeader);
  CompileStep Step{.Directory = Folder.path(),
                   .Source = Folder.write(isCxx(Lang) ? "Main.mm" : "Main.m", Code),
                   .Lang = Lang,
                   .Arguments = {"clang", "-target", "arm64-apple-macos13", "-fobjc-arc",
                                 "-isystem", "system", "-include", "Project.h"}};
  Expected<Extraction> Result = parse(Step, {Folder.path(), Folder.path("modules")});
  if (Result)
    return std::move(Result->Facts);
  ADD_FAILURE() << llvm::toString(Result.takeError());
  return {};
}

Body firstBody(const Unit &Facts) { return Facts.Implementations.at(0).Methods.at(0).Code; }

/// The statements as a method of Dog. They start at line 2.
Body bodyOf(StringRef Statements, StringRef Head = "+ (void)initialize") {
  return firstBody(
      unitOf(("@implementation Dog " + Head + " {\n" + Statements + "\n}\n@end\n").str()));
}

Action actionOn(const Body &Code, Name Operand) {
  for (const Action &A : llvm::reverse(Code.Actions))
    if (A.Operand == Operand)
      return A;
  ADD_FAILURE() << "nothing is done with " << Operand;
  return {};
}

std::vector<std::pair<Kind, Name>> deeds(const Body &Code) {
  std::vector<std::pair<Kind, Name>> Done;
  Done.reserve(Code.Actions.size());
  for (const Action &A : Code.Actions)
    Done.emplace_back(A.Kind, A.Operand);
  return Done;
}

std::vector<std::pair<Kind, Name>> deeds(StringRef Statements) { return deeds(bodyOf(Statements)); }

TEST(BodyActions, ComeInTheOrderOfEvaluationWithTheirPlaces) {
  Body Code = bodyOf("count = work();\n  [Dog train];");
  EXPECT_TRUE(Code.Complete);
  EXPECT_THAT(Code.Actions,
              ElementsAre(Action{.Operand = "work", .Line = 2, .Column = 9, .Kind = Kind::Call},
                          Action{.Operand = "count", .Line = 2, .Column = 1, .Kind = Kind::Store},
                          Action{.Operand = "train", .Class = "Dog", .Line = 3, .Column = 3}));
}

TEST(BodyActions, LeaveOutLocalsSystemCallsAndWhatIsNotEvaluated) {
  EXPECT_THAT(deeds("int local = rand(); local++; local = sizeof(work()); if (0) work();"),
              IsEmpty());
}

TEST(BodyActions, AreKeptOnceUnlessTheyRerunAStartUpMethod) {
  EXPECT_THAT(deeds("work(); work();"), SizeIs(1));
  EXPECT_THAT(deeds("[super initialize]; [super initialize];"), SizeIs(2));
}

TEST(BodyActions, TellTheUsesOfAVariableApart) {
  auto Use = [](StringRef Statements, Name Variable) {
    return actionOn(bodyOf(Statements), Variable).Kind;
  };
  EXPECT_EQ(Use("take(slot);", "slot"), Kind::Read);
  EXPECT_EQ(Use("id alias = slot;", "slot"), Kind::Share);
  EXPECT_EQ(Use("int *address = &count;", "count"), Kind::Change);
  EXPECT_EQ(Use("count |= 4;", "count"), Kind::Change);
  EXPECT_EQ(Use("count = count * 2;", "count"), Kind::Change);
  EXPECT_EQ(Use("count++;", "count"), Kind::Accumulate);
  EXPECT_EQ(Use("count += 2;", "count"), Kind::Accumulate);
  EXPECT_EQ(Use("[list addObject:slot];", "list"), Kind::Accumulate);
  EXPECT_EQ(Use("[set addObject:slot];", "set"), Kind::Change);
}

TEST(BodyActions, IncludeRegistrations) {
  EXPECT_THAT(deeds("atexit(0);"), ElementsAre(Pair(Kind::Register, "atexit")));
  EXPECT_THAT(deeds("[[NSNotificationCenter defaultCenter] addObserver:self "
                    "selector:@selector(bark) name:nil object:nil];"),
              testing::IsSupersetOf({Pair(Kind::Selector, "bark"),
                                     Pair(Kind::Register, "addObserver:selector:name:object:")}));
}

TEST(BodyActions, CountNewCodeAsASwizzleOnlyIfTheOldIsKept) {
  EXPECT_THAT(deeds("method_exchangeImplementations(0, 0);"),
              ElementsAre(Pair(Kind::Swizzle, "method_exchangeImplementations")));
  EXPECT_THAT(deeds("method_setImplementation(0, 0);"), IsEmpty());
  EXPECT_THAT(deeds("IMP old = method_setImplementation(0, 0);"),
              ElementsAre(Pair(Kind::Swizzle, "method_setImplementation")));
}

TEST(BodyActions, TraceOperandsToSelfAndToArguments) {
  auto Traced = [](StringRef Statements) {
    Body Code = bodyOf(Statements, "+ (void)adopt:(id)pet");
    Action Call = actionOn(Code, "take");
    return std::tuple(Call.UsesSelf, Call.UsesArguments, Code.PassesSelf);
  };
  EXPECT_THAT(Traced("take(slot);"), FieldsAre(false, false, false));
  EXPECT_THAT(Traced("id me = self; take(me);"), FieldsAre(true, false, true));
  EXPECT_THAT(Traced("take(pet);"), FieldsAre(false, true, false));
}

TEST(BodyActions, DoNotCountASwizzleAsPassingSelf) {
  Body Code = bodyOf("method_exchangeImplementations(class_getInstanceMethod(self, 0), 0);");
  EXPECT_TRUE(actionOn(Code, "method_exchangeImplementations").UsesSelf);
  EXPECT_FALSE(Code.PassesSelf);
}

TEST(BodyActions, SayWhereANameHasItsMeaning) {
  Body Code = firstBody(unitOf("static int mine;\n"
                               "@implementation Dog + (void)load {\n"
                               "  static int mine2; count++; mine++; mine2++; } @end"));
  EXPECT_EQ(actionOn(Code, "count").Scope, NameScope::Program);
  EXPECT_EQ(actionOn(Code, "mine").Scope, NameScope::Unit);
  EXPECT_EQ(actionOn(Code, "mine2:3").Scope, NameScope::Function);
}

auto targetOf(Name Selector, StringRef Statements, StringRef Head = "+ (void)initialize") {
  Action Send = actionOn(bodyOf(Statements, Head), Selector);
  return std::tuple(Send.Receiver, Send.Side, Send.Class);
}

TEST(BodyReceivers, AreClassesHoweverTheyAreNamed) {
  for (StringRef Statements : {"[Dog train];", "[[Dog class] train];",
                               "Class named = objc_getClass(\"Dog\"); [named train];"})
    EXPECT_THAT(targetOf("train", Statements), FieldsAre(Receiver::Class, MethodSide::Class, "Dog"))
        << Statements.str();
}

TEST(BodyReceivers, TakeTheSideOfSelfFromTheMethod) {
  EXPECT_THAT(targetOf("train", "[self train];"), FieldsAre(Receiver::Self, MethodSide::Class, ""));
  EXPECT_THAT(targetOf("bark", "[self bark];", "- (void)run"),
              FieldsAre(Receiver::Self, MethodSide::Instance, ""));
  EXPECT_THAT(targetOf("train", "[[self class] train];", "- (void)run"),
              FieldsAre(Receiver::Self, MethodSide::Class, ""));
}

TEST(BodyReceivers, IncludeTheSuperThatArcAddsToDealloc) {
  EXPECT_THAT(targetOf("load", "[super load];"), FieldsAre(Receiver::Super, MethodSide::Class, ""));
  EXPECT_THAT(targetOf("dealloc", "", "- (void)dealloc"),
              FieldsAre(Receiver::Super, MethodSide::Instance, ""));
}

TEST(BodyReceivers, TellAnInstanceFromTheOneInstance) {
  auto Instance = [](Receiver To, Name Class) {
    return std::tuple(To, MethodSide::Instance, Class);
  };
  EXPECT_EQ(targetOf("bark", "[[[Dog alloc] init] bark];"), Instance(Receiver::Object, "Dog"));
  EXPECT_EQ(targetOf("bark", "[[self new] bark];"), Instance(Receiver::Object, ""));
  EXPECT_EQ(targetOf("setAge:", "Dog *pup = [Dog new]; pup.age = 1;"),
            Instance(Receiver::Object, "Dog"));
  EXPECT_EQ(targetOf("bark", "[[Dog sharedDog] bark];"), Instance(Receiver::Singleton, "Dog"));
  EXPECT_EQ(targetOf("bark", "static Dog *only; [only bark];"),
            Instance(Receiver::Singleton, "Dog"));
}

TEST(BodyReceivers, OfUnknownTypeGiveNoSend) {
  EXPECT_THAT(deeds("[slot bark];"), ElementsAre(Pair(Kind::Read, "slot")));
}

TEST(BodyReceivers, InAnInstanceMethodAreKeptOnlyIfCertainOrAClassOfTheProject) {
  EXPECT_THAT(
      deeds(bodyOf("[NSLock new]; if (rand()) { [self bark]; [Dog train]; }", "- (void)go")),
      ElementsAre(Pair(Kind::Send, "train")));
}

Timing timingOfWork(StringRef Statements) { return actionOn(bodyOf(Statements), "work").Timing; }

TEST(BodyTiming, IsAlwaysOnThePathOfTheFirstRun) {
  for (StringRef Statements :
       {"if (rand()) ready(); work();", "if (self == [Dog class]) work();",
        "static int done; if (done) return; work();", "dispatch_sync(slot, ^{ work(); });",
        "static dispatch_once_t once; dispatch_once(&once, ^{ work(); });",
        "dispatch_sync(slot, ^{ if (rand()) return; }); work();"})
    EXPECT_EQ(timingOfWork(Statements), Timing::Always) << Statements.str();
}

TEST(BodyTiming, IsMaybeUnderOrAfterAChoice) {
  for (StringRef Statements :
       {"if (rand()) work();", "if (rand()) return; work();", "rand() && work();",
        "while (rand()) work();", "for (int i = 0; i < rand(); i++) work();",
        "switch (rand()) { case 1: work(); }", "static int done; if (done) work();"})
    EXPECT_EQ(timingOfWork(Statements), Timing::Maybe) << Statements.str();
}

TEST(BodyTiming, OfABlockDependsOnWhoGetsIt) {
  EXPECT_EQ(timingOfWork("dispatch_async(slot, ^{ work(); });"), Timing::Later);
  EXPECT_EQ(timingOfWork("dispatch_async(slot, ^{ dispatch_sync(slot, ^{ work(); }); });"),
            Timing::Later);
  EXPECT_EQ(timingOfWork("take(^{ work(); });"), Timing::Unknown);
  EXPECT_EQ(timingOfWork("void (^job)(void) = ^{ work(); }; job();"), Timing::Always);
}

std::vector<Condition> guardOfWork(const Body &Code) {
  return Code.guardOf(actionOn(Code, "work"));
}

std::vector<Condition> guardOfWork(StringRef Statements) { return guardOfWork(bodyOf(Statements)); }

TEST(BodyGuards, KnowEachSpellingOfATestOfTheClass) {
  for (StringRef Statements :
       {"if (self == [Dog class]) work();", "if ([Dog class] != self) return; work();",
        "if ([self isEqual:[Dog class]]) work();", "if (rand() && self == [Dog class]) work();",
        "int mine = [self class] == [Dog class]; if (!mine) goto end; work(); end:;"})
    EXPECT_THAT(guardOfWork(Statements), ElementsAre(Condition{ConditionKind::IsClass, "Dog"}))
        << Statements.str();
  EXPECT_THAT(guardOfWork("if (self != [Dog class]) work();"),
              ElementsAre(Condition{ConditionKind::IsNotClass, "Dog"}));
}

TEST(BodyGuards, TellATestOfAnArgumentFromOneOfSelf) {
  EXPECT_THAT(
      guardOfWork(bodyOf("if (kind == [Dog class]) work();", "+ (void)set:(Class)kind")),
      ElementsAre(Condition{.Kind = ConditionKind::IsClass, .Operand = "Dog", .OfArgument = true}));
}

TEST(BodyGuards, MustCoverEveryPath) {
  for (StringRef Statements :
       {"if (self == [Dog class]) ready(); work();", "if (self == [Dog class] || rand()) work();",
        "work(); if (self != [Dog class]) return;"})
    EXPECT_THAT(guardOfWork(Statements), IsEmpty()) << Statements.str();
}

TEST(BodyGuards, AreNotTestsThatEverySubclassPasses) {
  EXPECT_THAT(guardOfWork("if (self == [self class]) work();"), IsEmpty());
  EXPECT_THAT(guardOfWork("if ([self isSubclassOfClass:[Dog class]]) work();"), IsEmpty());
}

TEST(BodyGuards, HoldOnceOnlyWithALastingToken) {
  auto IsOnce = ElementsAre(Condition{ConditionKind::Once});
  EXPECT_THAT(guardOfWork("static dispatch_once_t once; dispatch_once(&once, ^{ work(); });"),
              IsOnce);
  EXPECT_THAT(guardOfWork("dispatch_once_t once = 0; dispatch_once(&once, ^{ work(); });"),
              IsEmpty());
  EXPECT_THAT(guardOfWork(firstBody(
                  unitOf("@implementation Dog + (void)load { static int result = work(); } @end",
                         Language::ObjCXX))),
              IsOnce);
}

TEST(BodyGuards, HoldOnceWhileAMethodIsMissing) {
  EXPECT_THAT(guardOfWork("if (![Dog instancesRespondToSelector:@selector(sit)]) work();"),
              ElementsAre(Condition{ConditionKind::Once}));
  EXPECT_THAT(guardOfWork("if ([Dog instancesRespondToSelector:@selector(sit)]) work();"),
              IsEmpty());
}

TEST(BodyGuards, NameTheVariableOrTheAnswerThatIsTested) {
  EXPECT_THAT(guardOfWork("if (slot == nil) work();"),
              ElementsAre(Condition{ConditionKind::State, "slot"}));
  EXPECT_THAT(guardOfWork("static int done; if (done) return; work();"),
              ElementsAre(Condition{ConditionKind::State, "done:2", NameScope::Function}));
  EXPECT_THAT(guardOfWork("if (!ready()) work();"),
              ElementsAre(Condition{ConditionKind::Answer, "ready"}));
  EXPECT_THAT(guardOfWork("if (![Dog isReady]) work();"),
              ElementsAre(Condition{ConditionKind::Answer, "isReady"}));
}

TEST(BodyGuards, ReachIntoBlocksAndAddUp) {
  EXPECT_THAT(guardOfWork("if (self == [Dog class]) dispatch_sync(0, ^{ if (!slot) work(); });"),
              testing::UnorderedElementsAre(Condition{ConditionKind::IsClass, "Dog"},
                                            Condition{ConditionKind::State, "slot"}));
}

std::pair<Value, Name> stored(StringRef Expression) {
  Action Store = actionOn(bodyOf(("slot = " + Expression + ";").str()), "slot");
  EXPECT_EQ(Store.Kind, Kind::Store) << Expression.str();
  return {Store.StoredValue, Store.Class};
}

TEST(BodyValues, SayWhatAStoreMakes) {
  EXPECT_THAT(stored("nil"), Pair(Value::Nil, ""));
  EXPECT_THAT(stored("[self class]"), Pair(Value::Self, ""));
  EXPECT_THAT(stored("[NSMutableArray array]"), Pair(Value::Container, "NSMutableArray"));
  EXPECT_THAT(stored("[list mutableCopy]"), Pair(Value::Container, ""));
  EXPECT_THAT(stored("[NSLock new]"), Pair(Value::Lock, "NSLock"));
  EXPECT_THAT(stored("dispatch_queue_create(0, 0)"), Pair(Value::Lock, ""));
  EXPECT_THAT(stored("[[Dog alloc] init]"), Pair(Value::Object, "Dog"));
  EXPECT_THAT(stored("[self new]"), Pair(Value::Object, ""));
}

TEST(BodyValues, AreOtherIfNothingNewIsKnownToBeMade) {
  EXPECT_THAT(stored("[Dog sharedDog]"), Pair(Value::Other, ""));
  EXPECT_THAT(stored("[NSMutableArray class]"), Pair(Value::Other, ""));
  EXPECT_EQ(actionOn(bodyOf("count = 0;"), "count").StoredValue, Value::Other);
}

TEST(Bodies, OfCategoriesAreHashedByTheirTokens) {
  Unit Facts = unitOf("@implementation Dog (Tricks)\n"
                      "- (void)a { work(); }\n"
                      "- (void)b {\n  work ( ); // The same.\n}\n"
                      "- (void)c { ready(); }\n"
                      "@end");
  ArrayRef<Method> Methods = Facts.Implementations.at(0).Methods;
  ASSERT_THAT(Methods, SizeIs(3));
  EXPECT_EQ(Methods[0].Code.Hash, Methods[1].Code.Hash);
  EXPECT_NE(Methods[0].Code.Hash, Methods[2].Code.Hash);
}

TEST(Bodies, SayIfTheyMeetAProtocolOfTheirCategory) {
  Unit Facts = unitOf("@protocol Pet - (void)purr; @end @interface Dog (Pet) <Pet> @end\n"
                      "@implementation Dog (Pet) - (void)purr {} - (void)growl {} @end");
  EXPECT_TRUE(Facts.Implementations.at(0).Methods.at(0).Code.MeetsProtocol);
  EXPECT_FALSE(Facts.Implementations.at(0).Methods.at(1).Code.MeetsProtocol);
}

TEST(Bodies, AreKeptForFunctionsAndDirectMethodsThatMayBeCalled) {
  std::vector<Function> Kept =
      unitOf("static void unused(void) {}\n"
             "static void helper(void) { work(); }\n"
             "void entry(void) { helper(); }\n"
             "@implementation Dog + (void)hush __attribute__((objc_direct)) { entry(); } @end")
          .Code.Functions;
  ASSERT_THAT(Kept, SizeIs(3));
  EXPECT_THAT(std::pair(Kept[0].Identifier, Kept[0].Scope), Pair("helper", NameScope::Unit));
  EXPECT_THAT(std::pair(Kept[1].Identifier, Kept[1].Scope), Pair("entry", NameScope::Program));
  EXPECT_EQ(actionOn(Kept[1].Code, "helper").Scope, NameScope::Unit);
  EXPECT_EQ(Kept[2].Direct, (DirectMethod{MethodSide::Class, "Dog", "hush"}));
  EXPECT_THAT(deeds(Kept[2].Code), ElementsAre(Pair(Kind::Call, "entry")));
}

TEST(Bodies, AreIncompletePastTheLimitOnBlocks) {
  std::string Statements;
  for (int I = 0; I < 2001; ++I)
    Statements += "take(^{});";
  EXPECT_FALSE(bodyOf(Statements).Complete);
}

/// A method of Dog after its edits.
std::string edited(StringRef Written) {
  constexpr StringRef Before = "@implementation Dog\n";
  constexpr StringRef After = "\n@end\n";
  std::string Text = (Before + Written + After).str();
  std::vector<Edit> Edits = unitOf(Text).Code.Edits;
  for (const Edit &E : llvm::reverse(Edits))
    Text.replace(E.Offset, E.Length, E.Text.string());
  return StringRef(Text).drop_front(Before.size()).drop_back(After.size()).str();
}

TEST(BodyEdits, AddAGuardInTheStyleOfTheMethod) {
  EXPECT_EQ(edited("+ (void)initialize { work(); }"),
            "+ (void)initialize { if (self != [Dog class]) return; work(); }");
  EXPECT_EQ(edited("+ (void)initialize { // Why.\r\n\twork();\r\n}"),
            "+ (void)initialize { // Why.\r\n\tif (self != [Dog class])\r\n\t\treturn;\r\n"
            "\twork();\r\n}");
}

TEST(BodyEdits, PutTheGuardAfterAnOpeningCallOfSuper) {
  EXPECT_EQ(edited("+ (void)initialize { [super initialize]; work(); }"),
            "+ (void)initialize { [super initialize]; if (self != [Dog class]) return; work(); }");
}

TEST(BodyEdits, RemoveSuperLoadWithItsLineIfItIsAlone) {
  EXPECT_EQ(edited("+ (void)load {\n  [super load];\n  work();\n}"),
            "+ (void)load {\n  work();\n}");
  EXPECT_EQ(edited("+ (void)load { [super load]; if (rand()) { work(); [super load]; } }"),
            "+ (void)load { if (rand()) { work(); } }");
}

TEST(BodyEdits, AreWithheldWhereTheyCouldDoHarm) {
  for (const char *Written :
       {"+ (void)initialize {}", "+ (void)initialize { work(); [super initialize]; }",
        "- (void)initialize { work(); }", "+ (void)load { if (rand()) [super load]; work(); }",
        "#define UP [super load]\n+ (void)load { UP; }",
        "#define BODY { work(); }\n+ (void)initialize BODY",
        "+ (void)initialize\n#if 1\n{\n#else\n{\n#endif\nwork(); }"})
    EXPECT_EQ(edited(Written), Written);
}

TEST(BodyEdits, NameTheirPlaceAndTheTextThatTheyFit) {
  StringRef Text = "@implementation Dog\n+ (void)load { [super load]; }\n@end\n";
  std::vector<Edit> Edits = unitOf(Text).Code.Edits;
  ASSERT_THAT(Edits, SizeIs(1));
  EXPECT_THAT(std::pair(Edits[0].For.Line, Edits[0].For.Column), Pair(2, 16));
  EXPECT_EQ(Edits[0].FileHash, llvm::xxh3_64bits(Text));
}

} // namespace
} // namespace catscan
