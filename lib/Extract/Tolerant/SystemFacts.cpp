#include "Extract/Tolerant/SystemFacts.h"

#include "System/SystemList.h"

namespace catscan {
namespace {

using Listing = SystemClass::Listing;

class Completer {
public:
  Completer(Unit &Facts, const llvm::Triple &Target) : Target(Target) {
    llvm::DenseSet<Name> Implemented;
    for (const Implementation &Impl : Facts.Implementations)
      if (!Impl.IsCategory)
        Implemented.insert(Impl.Class);
    for (ClassInfo &Info : Facts.Classes) {
      if (Info.Where.Line == 0) {
        std::optional<SystemClass> Known = findSystemClass(Info.Class.str());
        bool System = Known && Known->existsOn(Target) && !Implemented.contains(Info.Class);
        Info = {.Class = Info.Class,
                .Superclass = System ? Known->Superclass : "",
                .Opaque = !System,
                .System = System};
      }
      Classes[Info.Class] = &Info;
    }
  }

  /// Rewrites the declarations that a category on `Class` meets, for the class and its ancestors.
  void complete(std::vector<Declaration> &Met, Name Class, MethodSide On, Name Selector,
                Listing Least) const {
    std::vector<Declaration> All;
    llvm::erase_if(Met, [](const Declaration &D) { return D.Where.Line == 0; });
    for (const ClassInfo *Info : chain(Class)) {
      if (std::optional<SystemClass> Known = indexed(*Info);
          Known && Known->lists(On, Selector.str(), Target) >= Least)
        All.push_back({.Class = Info->Class, .Kind = DeclarationKind::SystemList, .System = true});
      llvm::copy_if(Met, std::back_inserter(All),
                    [&](const Declaration &D) { return D.Class == Info->Class; });
    }
    // Beyond an opaque class there is only NSObject, which nearly every class descends from.
    llvm::copy_if(Met, std::back_inserter(All),
                  [&](const Declaration &D) { return !llvm::is_contained(All, D); });
    Met = std::move(All);
  }

  /// Clang synthesises nothing by default for a property that a superclass has, but it could not
  /// see the system's.
  void dropInheritedAccessors(Implementation &Class) const {
    for (const Property &P : Class.Properties)
      if (inherits(Class.Class, P.Side, P.Getter))
        llvm::erase_if(Class.Methods, [&](const Method &M) {
          return M.Synthesised && M.Where == P.Where &&
                 (M.Selector == P.Getter || M.Selector == P.Setter);
        });
  }

  /// False if no system superclass has the property, so that its accessors cannot be named.
  bool addAccessors(Implementation &Class, const LostProperty &P) const {
    std::string Capital = P.Identifier.string();
    Capital.front() = llvm::toUpper(Capital.front());
    Name Getter = "is" + Capital;
    if (!inherits(Class.Class, MethodSide::Instance, Getter))
      Getter = P.Identifier;
    for (Name Accessor : {Getter, Name("set" + Capital + ":")})
      if (inherits(Class.Class, MethodSide::Instance, Accessor) &&
          llvm::none_of(Class.Methods, [&](const Method &M) {
            return M.Side == MethodSide::Instance && M.Selector == Accessor;
          }))
        Class.Methods.push_back({.Selector = Accessor, .Where = P.Where, .Synthesised = true});
    return inherits(Class.Class, MethodSide::Instance, Getter);
  }

private:
  bool inherits(Name Class, MethodSide On, Name Selector) const {
    return llvm::any_of(chain(Class), [&](const ClassInfo *Info) {
      std::optional<SystemClass> Known = indexed(*Info);
      return Known && Known->lists(On, Selector.str(), Target) != Listing::No;
    });
  }

  static std::optional<SystemClass> indexed(const ClassInfo &Info) {
    return Info.System && Info.Where.Line == 0 ? findSystemClass(Info.Class.str()) : std::nullopt;
  }

  llvm::SmallSetVector<const ClassInfo *, 8> chain(Name Class) const {
    llvm::SmallSetVector<const ClassInfo *, 8> Chain;
    for (const ClassInfo *Info = Classes.lookup(Class); Info && Chain.insert(Info);)
      Info = Classes.lookup(Info->Superclass);
    return Chain;
  }

  const llvm::Triple &Target;
  llvm::DenseMap<Name, const ClassInfo *> Classes;
};

} // namespace

void addSystemFacts(Unit &Facts, ArrayRef<LostProperty> Lost, const llvm::Triple &Target) {
  Completer System(Facts, Target);
  for (Implementation &Impl : Facts.Implementations) {
    if (!Impl.IsCategory) {
      System.dropInheritedAccessors(Impl);
      for (const LostProperty &P : Lost)
        if (P.Class == Impl.Class && !System.addAccessors(Impl, P))
          Facts.Partial = true;
      continue;
    }
    llvm::DenseSet<std::pair<Name, unsigned>> Written;
    for (Method &M : Impl.Methods) {
      System.complete(M.Declared, Impl.Class, M.Side, M.Selector, Listing::Yes);
      Written.insert({M.Selector, static_cast<unsigned>(M.Side)});
    }
    // A declaration only excuses a missing accessor, so a possible one is enough.
    for (Property &P : Impl.Properties)
      for (auto [Selector, Met] :
           {std::pair(P.Getter, &P.GetterDeclared), std::pair(P.Setter, &P.SetterDeclared)})
        if (!Selector.empty() && !Written.contains({Selector, static_cast<unsigned>(P.Side)}))
          System.complete(*Met, Impl.Class, P.Side, Selector, Listing::Perhaps);
  }
}

} // namespace catscan
