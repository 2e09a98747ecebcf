#include "Inputs/Checkout/TargetSteps.h"

#include "Inputs/Checkout/FolderWalk.h"
#include "Inputs/Checkout/Pods.h"
#include "Inputs/Commands.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "System/SystemPaths.h"

#include "llvm/Support/SaveAndRestore.h"

namespace catscan {
namespace path = llvm::sys::path;

static constexpr unsigned MaxDepth = 200;

bool TargetSteps::covers(const ListedTarget &Listed, const PlatformInfo &On) {
  std::vector<TargetSource> Sources =
      XcodeTarget(*Listed.Owner, Listed.Node, Space.Configuration, &On, R).sources();
  size_t Known =
      llvm::count_if(Sources, [&](const TargetSource &S) { return Compiled.contains(S.File); });
  return 2 * Known > Sources.size();
}

Words TargetSteps::commonFlags(XcodeTarget &T, Language Lang) {
  Words Flags = T.compilerFlags(Lang);
  if (Error Failed = Lists.expand(Flags, T.Owner.Folder))
    R.fail(T.Owner.Bundle, text("the flags of target '{0}' are unusable: {1}", T.name(),
                                llvm::toString(std::move(Failed))));
  if (std::string Spelt = T.Values.string("GCC_PREFIX_HEADER"); !Spelt.empty()) {
    Path Prefix = absolutePath(Spelt, T.Owner.Folder);
    Path Found = onDisk(Prefix);
    // Xcode hands the name to the compiler, which also searches for it.
    if (Found.empty() && !path::is_absolute(Spelt) && !comesFromPods(Prefix))
      Found = R.Headers->find(Spelt, /*Angled=*/false, T.Owner.Folder);
    if (!Found.empty())
      llvm::append_values(Flags, "-include", Found.string());
    else if (!T.isGenerated(Prefix) && !isSystemPath(Prefix.str()))
      Space.lose(Prefix, T.Owner);
  }
  return Flags;
}

void TargetSteps::addCompiles(XcodeTarget &T, LinkStep &Step) {
  std::vector<LinkInput> Objects, SwiftObjects;
  std::map<Language, Words> Common;
  for (const TargetSource &S : T.sources()) {
    Path Source = onDisk(S.File);
    if (Source.empty() && isObjC(S.Lang)) {
      if (T.isGenerated(S.File)) {
        std::string Reason = text("did not read {0}, which only a build makes", fileName(S.File));
        R.note(Reason);
        R.Out.Log.add({S.File, Reason, GapKind::Unseen});
      } else {
        Space.lose(S.File, T.Owner);
      }
    }
    if (Source.empty() && S.Lang != Language::Swift)
      continue;
    if (!T.isTest())
      Compiled.insert(S.File);
    Words Flags;
    if (S.Lang != Language::Swift) {
      if (!Common.contains(S.Lang))
        Common[S.Lang] = commonFlags(T, S.Lang);
      Flags = Common[S.Lang];
      llvm::append_range(Flags, T.Values.words(S.Flags));
    }
    CompileStep &Compile = R.compile(Source.empty() ? S.File : Source, S.Lang, T.For, Flags);
    Compile.Directory = T.Owner.Folder;
    Compile.Target = T.name();
    Compile.Listed = S.Synchronized ? OrderEvidence::Unordered : OrderEvidence::Recorded;
    Compile.Object = text("{0}.objects/{1}/{2}.o", Step.Output,
                          Objects.size() + SwiftObjects.size(), path::stem(S.File.str()));
    Step.Unordered |= S.Synchronized && isObjC(S.Lang);
    // Swift Build lists Swift's objects after the others, wherever the sources stand.
    (S.Lang == Language::Swift ? SwiftObjects : Objects).push_back({.File = Compile.Object});
  }
  llvm::append_range(Objects, SwiftObjects);
  Step.Inputs.insert(Step.Inputs.begin(), Objects.begin(), Objects.end());
}

LinkStep TargetSteps::readLinkSettings(XcodeTarget &T, BinaryKind Kind) {
  bool Archive = Kind == BinaryKind::Archive;
  Words Argv = Archive ? Words{"libtool", "-static"} : Words{"clang"};
  llvm::append_range(Argv, T.Values.list(Archive ? "OTHER_LIBTOOLFLAGS" : "OTHER_LDFLAGS"));
  for (auto [Setting, Flag] : {std::pair("EXPORTED_SYMBOLS_FILE", "-exported_symbols_list"),
                               std::pair("UNEXPORTED_SYMBOLS_FILE", "-unexported_symbols_list")})
    if (Path List = absolutePath(T.Values.string(Setting), T.Owner.Folder);
        !Archive && isFile(List))
      llvm::append_values(Argv, Flag, List.string());
  llvm::append_values(Argv, "-o", T.output().string());
  PlannedBuild Parsed;
  addCommand(Parsed, std::move(Argv), T.Owner.Folder);
  for (Gap &F : Parsed.Log.Failures)
    R.fail(T.Owner.Bundle, std::move(F.Reason));

  LinkStep Step = Parsed.Plan.Links.empty() ? LinkStep() : std::move(Parsed.Plan.Links.front());
  Step.Output = T.output();
  Step.Kind = Kind;
  Step.Target = T.name();
  Step.SysRoot = T.For.Sdk;
  Step.Triple = T.For.Triple;
  Step.Inferred = true;
  Step.FlagsUnknown =
      !T.MissingConfigs.empty() || !T.Failures.empty() || !Parsed.Log.Failures.empty();
  for (auto [Setting, Paths] : {std::pair("LIBRARY_SEARCH_PATHS", &Step.LibraryPaths),
                                std::pair("FRAMEWORK_SEARCH_PATHS", &Step.FrameworkPaths)}) {
    std::vector<Path> Listed = T.searchPaths(Setting);
    Paths->insert(Paths->begin(), Listed.begin(), Listed.end());
  }
  return Step;
}

const ListedTarget *TargetSteps::chooseMaker(XcodeTarget &T, StringRef Product,
                                             ArrayRef<Path> Searched) {
  const ListedTarget *Best = nullptr;
  // CocoaPods builds each variant of a pod into a folder that bears its target's name.
  auto Rank = [&](const ListedTarget *Maker) {
    return std::tuple(
        Maker->supports(T.For.On),
        llvm::any_of(Searched, [&](Path Folder) { return fileName(Folder) == Maker->name(); }),
        llvm::any_of(T.Node.objects("dependencies"),
                     [&](XcodeObject Use) { return Space.targetOf(T.Owner, Use) == Maker; }),
        Maker->Owner == &T.Owner);
  };
  for (const ListedTarget *Maker : Space.makersOf(Product))
    if (Maker->Node != T.Node && (!Best || Rank(Maker) > Rank(Best)))
      Best = Maker;
  return Best;
}

/// The file that a search path has under one of these names.
static Path findIn(ArrayRef<Path> Folders, ArrayRef<std::string> Names) {
  for (Path Folder : Folders)
    for (const std::string &File : Names)
      if (Path Found = absolutePath(File, Folder); llvm::sys::fs::exists(Found.str()))
        return Found;
  return {};
}

/// `Kit.framework` for `a/Kit.framework/Kit`, and `libKit.a` for `a/libKit.a`.
static StringRef productIn(Path File) {
  for (StringRef Part : llvm::make_range(path::rbegin(File.str()), path::rend(File.str())))
    if (Part.ends_with(".framework") || Part.ends_with(".app"))
      return Part;
  return fileName(File);
}

/// A framework's binary; any other library as it is.
static Path binaryIn(Path Library) {
  if (extensionOf(Library) != ".framework")
    return Library;
  StringRef Title = path::stem(Library.str());
  // Archives and some checkouts lose the links at a framework's top, and SDKs ship only stubs.
  Path Found = findIn(Library, {Title.str(), "Versions/A/" + Title.str(), Title.str() + ".tbd"});
  return Found.empty() ? absolutePath(Title, Library) : Found;
}

void TargetSteps::resolve(XcodeTarget &T, const LinkStep &Step, LinkInput &Input) {
  if (!Input.File.empty() && isFile(Input.File))
    return;
  std::string Title = Input.Library.string();
  bool Framework = Input.Kind == LinkInputKind::Framework;
  Words Products = !Input.File.empty() ? Words{productIn(Input.File).str()}
                   : Framework         ? Words{Title + ".framework"}
                                       : Words{"lib" + Title + ".dylib", "lib" + Title + ".a"};
  ArrayRef<Path> Searched = Framework ? Step.FrameworkPaths : Step.LibraryPaths;
  Path Found;
  for (StringRef Product : Products)
    if (const ListedTarget *Maker = chooseMaker(T, Product, Searched); Maker && Found.empty())
      Found = add(*Maker, *T.For.On);
  if (Found.empty() && Input.File.empty()) {
    // A build copies the right slice of an xcframework to where the linker looks.
    Products.push_back(Title + ".xcframework");
    Path Library = findIn(Searched, Products);
    for (StringRef Product : Products)
      if (Path Listed = Space.listedLibrary(Product); Library.empty() && comesFromPods(Listed))
        Library = Listed;
    if (!Library.empty())
      Found = binaryIn(Library);
  }
  if (!Found.empty())
    Input = {.File = Found,
             .ForceLoad = Input.ForceLoad,
             .Linkage = Input.Linkage,
             .Hidden = Input.Hidden};
}

void TargetSteps::addLinkedFile(XcodeTarget &T, XcodeObject Item, LinkStep &Step) {
  StringRef Product = path::filename(Item.string("path"));
  if (Product.empty())
    return;
  bool Framework = Product.ends_with("framework");
  bool Merges = Step.Kind == BinaryKind::Archive;
  ArrayRef<Path> Searched = Framework ? Step.FrameworkPaths : Step.LibraryPaths;
  Path File = T.pathOf(Item);
  bool Built = T.Owner.whereIs(Item).Tree == "BUILT_PRODUCTS_DIR";

  const ListedTarget *Maker = Space.targetOf(T.Owner, Item);
  Path Found = Maker ? Path() : onDisk(File);
  if (!Built && !Maker && (File.empty() || isSystemPath(File.str()))) {
    StringRef Title = path::stem(Product);
    if (!Merges && (Framework || Title.consume_front("lib")))
      Step.Inputs.push_back({.Kind = Framework ? LinkInputKind::Framework : LinkInputKind::Library,
                             .Library = Title,
                             .System = true});
    return;
  }
  // Xcode links by name, so the file may really be a product or lie in a search path.
  if (Found.empty() && !Maker)
    Maker = chooseMaker(T, Product, Searched);
  if (Maker)
    Found = add(*Maker, *T.For.On);
  if (Found.empty())
    Found = findIn(Searched, {Product.str()});
  if (Found.empty()) {
    // A nested project that is missing has been reported under its own name.
    if (!Item.is("PBXReferenceProxy"))
      Space.lose(File.empty() ? absolutePath(Product, T.Owner.Folder) : File, T.Owner);
    return;
  }
  if (Framework && !Maker) {
    R.addHeadersBelow(Found, /*Used=*/true, path::stem(Product));
    Found = binaryIn(Found);
  }
  // libtool merges the static libraries of a link phase, and leaves the rest to the final link.
  LinkInput Input{.File = Found};
  if (Merges && !Found.str().ends_with(".a") && !Found.str().ends_with(".o"))
    return;
  if (!llvm::is_contained(Step.Inputs, Input))
    Step.Inputs.push_back(Input);
}

void TargetSteps::addLinkPhase(XcodeTarget &T, LinkStep &Step) {
  std::vector<XcodeObject> Products = T.Node.objects("packageProductDependencies");
  for (XcodeObject File : T.buildFiles("PBXFrameworksBuildPhase")) {
    if (XcodeObject Product = File.object("productRef"))
      Products.push_back(Product);
    else
      addLinkedFile(T, File.object("fileRef"), Step);
  }
  std::vector<LinkInput> Packaged;
  for (XcodeObject Product : Products)
    if (!Product.string("productName").starts_with("plugin:"))
      Space.Swift.link(Product.string("productName"),
                       Product.object("package").string("repositoryURL"), T.For, Packaged);
  for (const LinkInput &Input : Step.Inputs)
    for (const LinkInput &Needed : Deferred.lookup(Input.File))
      if (!llvm::is_contained(Packaged, Needed))
        Packaged.push_back(Needed);
  if (Step.Kind == BinaryKind::Archive)
    Deferred[Step.Output] = std::move(Packaged);
  else
    Step.Inputs.insert(Step.Inputs.begin(), Packaged.begin(), Packaged.end());
}

/// Importing a framework's module links it, so projects often only depend on it or embed it.
void TargetSteps::addImportedFrameworks(XcodeTarget &T, LinkStep &Step) {
  std::vector<XcodeObject> Uses = T.Node.objects("dependencies");
  for (XcodeObject File : T.buildFiles("PBXCopyFilesBuildPhase"))
    Uses.push_back(File.object("fileRef"));
  for (XcodeObject Use : Uses) {
    const ListedTarget *Maker = Space.targetOf(T.Owner, Use);
    if (!Maker || Maker->Kind != BinaryKind::Dylib || !Maker->supports(T.For.On))
      continue;
    if (LinkInput Input{.File = add(*Maker, *T.For.On)};
        Step.Kind != BinaryKind::Archive && !llvm::is_contained(Step.Inputs, Input))
      Step.Inputs.push_back(Input);
  }
}

/// A debug build re-exports what a release build merges, and the winner may differ between them.
void TargetSteps::markMerged(XcodeTarget &T, LinkStep &Step) {
  std::string Merges = T.Values.string("MERGED_BINARY_TYPE");
  for (LinkInput &Input : Step.Inputs)
    if ((Merges == "automatic" && Made.contains(Input.File)) ||
        (Merges == "manual" && Mergeable.contains(Input.File)))
      Input.Linkage = LinkageKind::Merged;
  if (T.Values.isOn("MERGEABLE_LIBRARY"))
    Mergeable.insert(Step.Output);
}

void TargetSteps::addHost(XcodeTarget &T, LinkStep &Step) {
  std::string Host = T.Values.expand("$(TEST_HOST:default=$(BUNDLE_LOADER))");
  if (Host.empty())
    Host = Step.Host.string();
  if (const ListedTarget *Maker = Host.empty() ? nullptr : chooseMaker(T, productIn(Host), {}))
    Step.Host = add(*Maker, *T.For.On);
}

Path TargetSteps::add(const ListedTarget &Listed, const PlatformInfo &On) {
  if (auto Known = Outputs.find({&Listed, &On}); Known != Outputs.end())
    return Known->second;
  XcodeTarget T(*Listed.Owner, Listed.Node, Space.Configuration, &On, R);
  Outputs[{&Listed, &On}] = T.output();
  Added.insert(&Listed);
  Made.insert(T.output());
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth) {
    R.fail(T.Owner.Bundle, text("the targets of {0} are nested more than {1} deep",
                                displayPath(T.Owner.Bundle), MaxDepth));
    return T.output();
  }

  for (Path Config : T.MissingConfigs)
    Space.lose(Config, T.Owner);
  for (const Gap &F : T.Failures)
    R.fail(F.File, F.Reason);
  T.addHeaders();

  // Swift Build's order: objects, packages, OTHER_LDFLAGS, then the link phase.
  LinkStep Step = readLinkSettings(T, T.kind().value_or(Listed.Kind));
  for (LinkInput &Input : Step.Inputs)
    resolve(T, Step, Input);
  addLinkPhase(T, Step);
  llvm::erase_if(Step.Inputs, [&](const LinkInput &Input) {
    bool Absent = !Input.File.empty() && !Made.contains(Input.File) &&
                  !Space.Swift.makes(Input.File) && onDisk(Input.File).empty();
    if (Absent && !T.isGenerated(Input.File) && !isSystemPath(Input.File.str()))
      Space.lose(Input.File, T.Owner);
    return Absent;
  });
  addImportedFrameworks(T, Step);
  markMerged(T, Step);
  if (Step.Kind == BinaryKind::Bundle)
    addHost(T, Step);
  addCompiles(T, Step);

  if (StringRef Setting = T.Values.runaway(); !Setting.empty())
    R.fail(T.Owner.Bundle, text("the setting {0} of target '{1}' in {2} expands without end",
                                Setting, T.name(), displayPath(T.Owner.Bundle)));
  if (Step.Kind == BinaryKind::Archive &&
      T.Values.expand("$(GENERATE_PRELINK_OBJECT_FILE:default=$(GENERATE_MASTER_OBJECT_FILE))") ==
          "YES") {
    // The archive has one member, made by `ld -r`, so a link takes all of it or none.
    LinkStep &Prelink = R.Out.Plan.Links.emplace_back(Step);
    Prelink.Kind = BinaryKind::Object;
    Prelink.Output = Step.Output.string() + "-prelink.o";
    Step.Inputs = {{.File = Prelink.Output}};
  }
  R.Out.Plan.Links.push_back(Step);
  return Step.Output;
}

} // namespace catscan
