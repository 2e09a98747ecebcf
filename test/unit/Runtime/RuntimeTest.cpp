#include "Projects.h"
#include "Runtime/Initialize.h"
#include "Runtime/LoadOrder.h"

namespace catscan {
namespace {

using testing::ElementsAre;

std::vector<std::string> spellAll(ArrayRef<Definition> Methods) {
  std::vector<std::string> Names;
  for (const Definition &D : Methods)
    Names.push_back(spell(D.code()));
  return Names;
}

Resolution ask(const LinkedProgram &App, Name Class, StringRef Signed) {
  Method Sent = method(Signed);
  return lookUp(App.Classes, *App.Classes.find(Class), {Sent.Side, Sent.Selector});
}

std::vector<diag::ID> assumptionsOf(const Confidence &Conf) {
  std::vector<diag::ID> Ids;
  for (const Assumption &Each : Conf.Assumptions)
    Ids.push_back(Each.Why.id());
  return Ids;
}

std::vector<Unit> sittingDog() {
  return {categoryFile("Dog", "A", {method("-sit")}), categoryFile("Dog", "B", {method("-sit")}),
          classFile("Dog", "", {method("-sit")})};
}

TEST(Lookup, TheLastCategoryWinsAndTheClassLoses) {
  LinkedProgram App(projectOf(sittingDog()));
  Resolution Found = ask(App, "Dog", "-sit");
  EXPECT_THAT(spellAll(Found.Ranked), ElementsAre("-[Dog(B) sit]", "-[Dog(A) sit]", "-[Dog sit]"));
  EXPECT_EQ(Found.Confidence.Level, Certainty::Certain);
}

TEST(Lookup, NamesNoWinnerWithoutAnOrder) {
  LinkedProgram App(projectOf(sittingDog(), {.Output = "/App", .Unordered = true}));
  Resolution Found = ask(App, "Dog", "-sit");
  EXPECT_EQ(Found.winner(), nullptr);
  EXPECT_THAT(spellAll(Found.losers()), ElementsAre("-[Dog sit]"));
  EXPECT_EQ(Found.Confidence.weakest().id(), diag::NoLinkOrder);
}

TEST(Lookup, KeepsEveryAssumptionOnce) {
  std::vector<Unit> Units = sittingDog();
  Units.push_back({.File = "/Damaged.m", .Omissions = {{}}});
  LinkedProgram App(projectOf(Units), Linker::Unknown);
  EXPECT_THAT(assumptionsOf(ask(App, "Dog", "-sit").Confidence),
              ElementsAre(diag::LinkerKeepsOrder, diag::UnreadLacksMethod));
}

TEST(Lookup, AClassMessageFallsThroughToTheRootsInstanceMethod) {
  LinkedProgram App(projectOf({classFile("Root", "", {method("-sit"), method("-initialize")}),
                               classFile("Dog", "Root", {method("-beg")})}));
  EXPECT_THAT(spellAll(ask(App, "Dog", "+sit").Ranked), ElementsAre("-[Root sit]"));
  EXPECT_THAT(ask(App, "Dog", "+beg").Ranked, ElementsAre());
  EXPECT_THAT(ask(App, "Dog", "+initialize").Ranked, ElementsAre());
}

TEST(Lookup, PassesThroughTheSystemsClassesOnAnAssumption) {
  LinkedProgram App(projectOf({categoryFile("UIView", "A", {method("-glow")}),
                               categoryFile("UIButton", "B", {method("-blink")})}));
  Resolution Found = ask(App, "UIButton", "-glow");
  EXPECT_THAT(spellAll(Found.Ranked), ElementsAre("-[UIView(A) glow]"));
  EXPECT_EQ(Found.Confidence.weakest(),
            Clause(diag::UnseenLacksInstanceMethod, Name("UIButton"), Name("glow")));
}

TEST(Graph, TheProgramsOwnClassIsNotTheSystems) {
  LinkedProgram App(
      projectOf({categoryFile("UIView", "A", {method("-glow")}), classFile("UIView", "")}));
  EXPECT_FALSE(App.Classes.find("UIView")->Info.System);
  EXPECT_EQ(App.Classes.find("UIResponder"), nullptr);
}

TEST(Graph, CutsACycleOfSuperclasses) {
  LinkedProgram App(projectOf({classFile("Egg", "Hen"), classFile("Hen", "Egg")}));
  ASSERT_EQ(App.Classes.faults().size(), 1U);
  EXPECT_THAT(App.Classes.faults().front().Reason, testing::HasSubstr("(Egg : Hen : Egg)"));
  EXPECT_EQ(App.Classes.find("Egg")->Super, nullptr);
}

TEST(LoadOrder, SuperclassesComeFirstAndCategoriesLast) {
  LinkedProgram App(projectOf({categoryFile("Pet", "A", {method("+load")}),
                               classFile("Dog", "Pet", {method("+load")}),
                               classFile("Pet", "", {method("+load")})}));
  LoadOrder Order(App.Classes);
  std::vector<Definition> Loads;
  for (const LoadCall &Call : Order.calls())
    Loads.push_back(Call.Load);
  EXPECT_THAT(spellAll(Loads), ElementsAre("+[Pet load]", "+[Dog load]", "+[Pet(A) load]"));
  EXPECT_EQ(Order.calls().front().Reason, Clause(diag::SuperclassOf, Name("Dog")));
}

TEST(Initializer, RunsAnInheritedMethodAgainAndEachClassOnce) {
  LinkedProgram App(
      projectOf({classFile("Pet", "", {method("+initialize", {send("Vet", "class")})}),
                 classFile("Dog", "Pet"), classFile("Vet", "", {method("+initialize")})}));
  CallGraph Calls(App.Classes);
  Initializer Process(Calls);
  std::vector<InitializeCall> Run = Process.message(*App.Classes.find("Dog"));
  ASSERT_EQ(Run.size(), 2U);
  EXPECT_EQ(Run[0].During.at(0).Receiver->name(), "Vet");
  EXPECT_EQ(Run[1].Receiver->name(), "Dog");
  EXPECT_EQ(Run[1].Runs, Run[0].Runs);
  EXPECT_EQ(Run[1].During.size(), 0U);
  EXPECT_EQ(Process.message(*App.Classes.find("Vet")).size(), 0U);
}

TEST(CallGraph, KeepsAFilesOwnFunctionsToItself) {
  Action Call{.Operand = "setUp", .Kind = ActionKind::Call, .Scope = NameScope::Unit};
  Unit Dog = classFile("Dog", "", {method("+load", {Call})});
  Dog.Code.Functions = {{.Identifier = "setUp", .Scope = NameScope::Unit}};
  LinkedProgram App(projectOf({Dog, classFile("Cat", "", {method("+load", {Call})})}));
  CallGraph Calls(App.Classes);
  auto Follows = [&](Name Class) {
    return Calls.follow(*Calls.start(*App.Classes.find(Class), "load"), Call).has_value();
  };
  EXPECT_TRUE(Follows("Dog"));
  EXPECT_FALSE(Follows("Cat"));
}

} // namespace
} // namespace catscan
