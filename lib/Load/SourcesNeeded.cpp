#include "Load/SourcesNeeded.h"

#include "Model/Catalog.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

namespace catscan {
namespace {

bool hasClassMethod(const Implementation &Impl, Name Selector) {
  return llvm::any_of(Impl.Methods, [&](const Method &M) {
    return M.Side == MethodSide::Class && M.Selector == Selector;
  });
}

class Needs {
public:
  explicit Needs(const Project &Steps) {
    for (const CompileStep &Step : Steps.Compiles)
      if (Step.Facts)
        add(*Step.Facts, &Step);
    addSharedSteps(Steps);
    for (const Binary &File : Steps.Binaries)
      for (const Unit &Facts : File.Units)
        add(Facts, nullptr);
  }

  std::optional<llvm::DenseSet<const CompileStep *>> steps(const ObjectSends &Objects) {
    // Objects do not say which of the system's classes inherit from one that a category
    // initialises.
    if (llvm::any_of(Initialised, [&](Name Class) { return !Classes[Class].Definitions; }))
      return std::nullopt;
    // Each of these sets grows while it is walked.
    for (size_t I = 0; I < Extended.size(); ++I) {
      const ClassEntry &Class = Classes[Extended[I]];
      Needed.insert_range(Class.Steps);
      Extended.insert_range(Class.Superclasses);
    }
    for (size_t I = 0; I < Initialised.size(); ++I) {
      const ClassEntry &Class = Classes[Initialised[I]];
      Running.insert_range(Class.Steps);
      Initialised.insert_range(Class.Subclasses);
    }
    for (size_t I = 0; I < Running.size(); ++I)
      for (Name Symbol : Running[I]->Facts->References)
        Running.insert_range(Definers.lookup(Symbol));
    Needed.insert_range(Running);
    // What that code does is harmful or not by who else uses its classes, functions and variables.
    auto IsRunning = [&](Name Symbol) {
      return llvm::any_of(Definers.lookup(Symbol),
                          [&](const CompileStep *Step) { return Running.contains(Step); });
    };
    for (const auto &[Step, Sent] : Objects)
      if (Sent.Load || (!Initialised.empty() &&
                        (Sent.Initialize || llvm::any_of(Step->Facts->References, IsRunning))))
        Needed.insert(Step);
    return std::move(Needed);
  }

private:
  struct ClassEntry {
    unsigned Definitions = 0;
    std::vector<const CompileStep *> Steps;
    /// Two programs may give one name different superclasses.
    llvm::SmallVector<Name, 1> Superclasses;
    std::vector<Name> Subclasses;
  };

  /// An object that goes into two images may be defined twice in one process.
  void addSharedSteps(const Project &Steps) {
    Catalog Files(Steps);
    llvm::DenseSet<const Artefact *> Once;
    llvm::SetVector<const Artefact *> Twice;
    auto HeldBy = [&](const LinkStep &Step) {
      llvm::SetVector<const Artefact *> Held;
      for (const LinkInput &Input : Step.Inputs)
        if (const Artefact *File = Files.resolve(Input, Step);
            File && (File->kind() == BinaryKind::Object || File->kind() == BinaryKind::Archive))
          Held.insert(File);
      return Held;
    };
    for (const LinkStep &Step : Steps.Links)
      for (const Artefact *File : HeldBy(Step))
        if (!Once.insert(File).second)
          Twice.insert(File);
    for (size_t I = 0; I < Twice.size(); ++I) {
      if (Twice[I]->Link)
        Twice.insert_range(HeldBy(*Twice[I]->Link));
      else if (Twice[I]->Compile)
        Needed.insert(Twice[I]->Compile);
    }
  }

  /// `Step` is null for the unit of a binary.
  void add(const Unit &Facts, const CompileStep *Step) {
    for (const ClassInfo &Info : Facts.Classes) {
      if (!Info.Superclass.empty() &&
          !llvm::is_contained(Classes[Info.Class].Superclasses, Info.Superclass)) {
        Classes[Info.Class].Superclasses.push_back(Info.Superclass);
        Classes[Info.Superclass].Subclasses.push_back(Info.Class);
      }
    }
    for (const Implementation &Impl : Facts.Implementations) {
      ClassEntry &Class = Classes[Impl.Class];
      if (Impl.IsCategory || ++Class.Definitions > 1)
        Extended.insert(Impl.Class);
      if (hasClassMethod(Impl, "initialize"))
        Initialised.insert(Impl.Class);
      if (!Step)
        continue;
      Class.Steps.push_back(Step);
      if (Impl.LoadRank != 0)
        Running.insert(Step);
    }
    if (Step)
      for (Name Symbol : Facts.Defines)
        Definers[Symbol].push_back(Step);
  }

  llvm::DenseMap<Name, ClassEntry> Classes;
  llvm::DenseMap<Name, llvm::SmallVector<const CompileStep *, 1>> Definers;
  /// Classes with a category or a second definition.
  llvm::SetVector<Name> Extended;
  /// Classes for which a `+initialize` of the program runs.
  llvm::SetVector<Name> Initialised;
  /// Steps with code that `+load` or `+initialize` may run.
  llvm::SetVector<const CompileStep *> Running;
  llvm::DenseSet<const CompileStep *> Needed;
};

} // namespace

Sends sendsOf(llvm::MemoryBufferRef Object, const Unit &Facts) {
  auto File = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(Object));
  // Bitcode and fat objects are not looked into.
  if (!File)
    return {true, true};
  Sends Sent;
  auto Note = [&](StringRef Selector) {
    Sent.Load |= Selector == "load";
    Sent.Initialize |= Selector == "initialize" || Selector.starts_with("addObserver:forKeyPath:");
  };
  for (const llvm::object::SectionRef &Section : (*File)->sections())
    if (llvm::expectedToOptional(Section.getName()) == "__objc_methname")
      for (StringRef Selector :
           llvm::split(llvm::expectedToOptional(Section.getContents()).value_or(""), '\0'))
        Note(Selector);
  // Apple's Clang leaves most selectors to the linker, which makes a stub for each.
  for (Name Symbol : Facts.References)
    if (StringRef Selector = Symbol.str(); Selector.consume_front("_objc_msgSend$"))
      Note(Selector);
  return Sent;
}

std::optional<llvm::DenseSet<const CompileStep *>> sourcesNeeded(const Project &Steps,
                                                                 const ObjectSends &Objects) {
  return Needs(Steps).steps(Objects);
}

} // namespace catscan
