#include "Store/Version1.h"

#include "System/SystemPaths.h"

namespace catscan {

namespace {

/// Version 1 has no counts of fields. Each function here lists a record as that version wrote it,
/// and must not follow later changes to the record.
class Version1Reader {
public:
  explicit Version1Reader(Decoder &In) : In(In) {}

  void get(IndexFile &R) {
    all(R.Sources, R.Links, R.NamedBinaries, R.Binaries, R.Listed, R.Log.Failures, R.Log.Notes);
  }

private:
  void all(auto &...Fields) { (get(Fields), ...); }

  template <typename T> void get(T &Plain) {
    static_assert(!Record<T>, "each record has a function of its own");
    In.get(Plain);
  }
  template <typename T> void get(std::vector<T> &List) {
    In.getList(List, [this](T &Item) { this->get(Item); });
  }
  template <typename T> T next() {
    T Value{};
    get(Value);
    return Value;
  }

  void get(Location &R) { all(R.File, R.Line, R.Column); }
  void get(Signature &R) { all(R.Encoding, R.Spelled); }
  void get(Declaration &R) { all(R.Class, R.Kind, R.Container, R.Types, R.Where, R.System); }
  /// The built-in list's answers were stored too.
  void get(std::vector<Declaration> &List) {
    In.getList(List, [this](Declaration &Item) { get(Item); });
    llvm::erase_if(List,
                   [](const Declaration &D) { return D.Kind == DeclarationKind::SystemList; });
  }
  void get(Suppression &R) { all(R.Where, R.From, R.To, R.Checks); }
  void get(Edit &R) { all(R.For, R.Offset, R.Length, R.Text, R.FileHash); }
  void get(Body &R) { all(R.Hash, R.Actions, R.Guards, R.Complete, R.PassesSelf, R.MeetsProtocol); }
  void get(LinkInput &R) { all(R.Kind, R.File, R.Library, R.ForceLoad, R.Linkage); }
  void get(ClassInfo &R) { all(R.Class, R.Superclass, R.Opaque, R.Where, R.System, R.Swift); }
  void get(Method &R) {
    all(R.Side, R.Selector, R.Types, R.Where, R.Synthesised, R.Deliberate, R.MergedFrom, R.Declared,
        R.Code);
  }
  void get(Property &R) {
    all(R.Side, R.Identifier, R.Getter, R.Setter, R.Where, R.Dynamic, R.GetterDeclared,
        R.SetterDeclared);
  }
  void get(Implementation &R) {
    all(R.Class, R.IsCategory, R.Category, R.Where, R.LoadRank, R.OnSwiftStub, R.Methods,
        R.Protocols, R.Properties);
  }
  void get(LinkStep &R) {
    all(R.Output, R.Aliases, R.Kind, R.Target, R.Inputs, R.LibraryPaths, R.FrameworkPaths,
        R.SysRoot, R.Triple, R.Host, R.Roots, R.LinkedBy, R.ObjC, R.AllLoad, R.DeadStripDylibs,
        R.DylibsFirst, R.MergeCategories, R.RelativeMethodLists, R.SortedSymbols, R.Unordered,
        R.Inferred);
  }

  /// It had a flag for both of the local scopes.
  NameScope scopeOf(Name Operand) {
    if (!next<bool>())
      return NameScope::Program;
    return Operand.str().rtrim("0123456789").ends_with(":") ? NameScope::Function : NameScope::Unit;
  }

  void get(Condition &R) {
    all(R.Kind, R.Operand);
    R.Scope = scopeOf(R.Operand);
    get(R.OfArgument);
  }

  void get(Action &R) {
    all(R.Operand, R.Class, R.Line, R.Column, R.Guard, R.Kind, R.Receiver, R.Side, R.Timing,
        R.StoredValue, R.UsesSelf, R.UsesArguments);
    R.Scope = scopeOf(R.Operand);
  }

  void get(Function &R) {
    get(R.Identifier);
    R.Scope = scopeOf(R.Identifier);
    all(R.Where, R.Code);
    StringRef Symbol = R.Identifier.str();
    if (auto [Class, Selector] = Symbol.substr(2).split(' ');
        Symbol.starts_with("-[") || Symbol.starts_with("+["))
      R.Direct = {Symbol[0] == '+' ? MethodSide::Class : MethodSide::Instance, Class,
                  Selector.rtrim(']')};
  }

  void get(AutoLink &R) {
    StringRef Option = next<Name>().str();
    R.IsFramework = Option.consume_front("-framework ");
    R.Library = R.IsFramework ? Option : Option.substr(2);
  }

  void get(Platform &R) {
    Name Spelt = next<Name>();
    R = Spelt == "maccatalyst" ? Platform::MacCatalyst
                               : platformOf(llvm::Triple("arm64", "apple", Spelt.str()));
  }

  void get(Unit &R) {
    all(R.File, R.Platform, R.GnuRuntime, R.Bitcode, R.Swift);
    if (next<bool>())
      R.Omissions.emplace_back();
    all(R.Classes, R.Implementations, R.Defines, R.References, R.AutoLinkedLibraries,
        R.Suppressions, R.Code.Functions, R.Code.Edits);
  }

  void get(LibraryUse &R) {
    all(R.InstallName, R.Linkage);
    R.System = isSystemPath(R.InstallName.str());
  }

  void get(Binary &R) {
    all(R.File, R.Kind, R.Units, R.SortedSymbols, R.InstallName, R.Libraries, R.System, R.Host);
    for (Unit &Facts : R.Units)
      Facts.Origin = UnitOrigin::Binary;
  }

  void get(StepAndFacts &R) {
    CompileStep &Step = R.Step;
    all(Step.Directory, Step.Source, Step.Object, Step.Lang, Step.Arguments, Step.Target,
        Step.Listed, Step.WithoutSdk);
    Step.Origin = StepOrigin::Index;
    if (Step.Lang == Language::Swift || Step.Source == Step.Object)
      Step.CompiledBy = Step.Lang == Language::Swift ? Compiler::Swift : Compiler::Unknown;
    if (!next<bool>())
      return;
    get(R.Facts.emplace());
    // Only the lack of lines told that facts came from the step's object.
    if (Step.CompiledBy != Compiler::Clang ||
        llvm::any_of(R.Facts->Implementations,
                     [](const Implementation &I) { return !I.Where.hasLine(); }))
      R.Facts->Origin = UnitOrigin::Binary;
    for (ClassInfo &Info : R.Facts->Classes)
      if (!Info.Opaque && Info.System && Info.Where.File.empty())
        Info = {.Class = Info.Class, .Opaque = true};
  }

  void get(Gap &R) {
    all(R.File, R.Reason);
    R.Kind = R.Reason.empty() ? GapKind::InOtherIndex : GapKind::Failed;
  }

  Decoder &In;
};

} // namespace

IndexFile migrateVersion1(Decoder &In) {
  IndexFile Stored;
  Version1Reader(In).get(Stored);
  return Stored;
}

} // namespace catscan
