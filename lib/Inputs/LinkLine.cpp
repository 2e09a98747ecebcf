#include "Inputs/LinkLine.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;
using Form = LinkInputKind;

std::optional<LibraryOption> libraryOption(StringRef Word) {
  if (Word == "-framework")
    return LibraryOption{{.Kind = Form::Framework}};
  if (Word == "-load_hidden")
    return LibraryOption{{.Hidden = true}};
  for (StringRef Manner : {"-weak", "-reexport", "-upward", "-needed", "-lazy", "-merge",
                           "-no_merge", "-hidden", "-delay", "-assert-weak", "-assert_weak"}) {
    StringRef Rest = Word;
    if (!Rest.consume_front(Manner))
      continue;
    LinkageKind As = llvm::StringSwitch<LinkageKind>(Manner)
                         .Case("-upward", LinkageKind::Upward)
                         .Case("-reexport", LinkageKind::Reexport)
                         .Case("-needed", LinkageKind::Needed)
                         .Case("-delay", LinkageKind::Delayed)
                         .Case("-merge", LinkageKind::Merged)
                         .Default(LinkageKind::Plain);
    if (Rest == "_framework" || Rest == "_library")
      return LibraryOption{{.Kind = Rest == "_library" ? Form::File : Form::Framework,
                            .Linkage = As,
                            .Hidden = Manner == "-hidden"}};
    if (Rest.consume_front("-l"))
      return LibraryOption{{.Kind = Form::Library, .Linkage = As, .Hidden = Manner == "-hidden"},
                           Rest};
  }
  if (!llvm::is_contained({"-ld_classic", "-ld64", "-ld_new", "-ld_prime", "-lto_library"}, Word) &&
      Word.consume_front("-l"))
    return LibraryOption{{.Kind = Form::Library}, Word};
  return std::nullopt;
}

bool looksLinkable(StringRef File) {
  return llvm::is_contained({".o", ".obj", ".bc", ".lo", ".a", ".dylib", ".tbd", ".so"},
                            path::extension(File)) ||
         File.contains(".so.") || File.contains(".framework/");
}

Linker linkerNamed(StringRef Program) {
  StringRef File = path::filename(Program);
  if (File.contains("lld"))
    return Linker::Lld;
  return File.ends_with("ld64") || File.ends_with("ld-classic") ? Linker::Ld64 : Linker::Unknown;
}

/// How many words follow an option. Options with one value are listed only if catscan uses it, or
/// if it could pass for an input: the value of any other is told by its name.
static unsigned valueCount(StringRef Option) {
  return llvm::StringSwitch<unsigned>(Option)
      .Cases({"-o", "-L", "-F", "-filelist", "-force_load", "-syslibroot", "-bundle_loader"}, 1)
      .Cases({"-u", "-e", "-init", "-exported_symbol", "-exported_symbols_list"}, 1)
      .Cases({"-unexported_symbol", "-unexported_symbols_list"}, 1)
      .Cases({"-arch", "-arch_only", "-macosx_version_min", "-macos_version_min"}, 1)
      .Cases({"-ios_version_min", "-iphoneos_version_min", "-ios_simulator_version_min"}, 1)
      .Cases({"-install_name", "-dylib_install_name", "-dylinker_install_name", "-final_output"}, 1)
      .Cases({"-object_path_lto", "-lto_library", "-dylib_file", "-rpath", "-add_ast_path"}, 1)
      .Cases({"-soname", "--soname", "-h", "-rpath-link", "-plugin", "-dynamic-linker"}, 1)
      .Cases({"--exclude-libs", "--out-implib", "-mllvm", "-dependency_info", "-map"}, 1)
      .Cases({"-alias", "-segaddr", "-rename_segment", "-add_empty_section", "-section_order"}, 2)
      .Cases({"-move_to_ro_segment", "-move_to_rw_segment", "-seg_page_size"}, 2)
      .Case("-sectobjectsymbols", 2)
      .Cases({"-platform_version", "-sectcreate", "-segcreate", "-sectalign", "-sectorder"}, 3)
      .Case("-segprot", 3)
      .Case("-rename_section", 4)
      .Default(0);
}

namespace {

class LinkLineReader {
public:
  LinkLineReader(Path Directory, ListFiles &Lists, LinkStep &Step)
      : Directory(Directory), Lists(Lists), Step(Step) {}

  Error read(ArrayRef<std::string> Arguments) {
    while (!Arguments.empty()) {
      StringRef Word = Arguments.consume_front();
      if (!Word.starts_with("-")) {
        add({}, Word);
        continue;
      }
      std::optional<LibraryOption> Library = libraryOption(Word);
      unsigned Count = Library ? Library->Joined.empty() : valueCount(Word);
      if (Count > Arguments.size())
        return makeError("'{0}' lacks its value", Word);
      ArrayRef<std::string> Values = Arguments.take_front(Count);
      Arguments = Arguments.drop_front(Count);
      if (Library) {
        add(Library->Input, Count ? Values.front() : Library->Joined);
      } else if (Count) {
        if (Error Failed = readOption(Word, Values))
          return Failed;
      } else if (!readFlag(Word) && !Arguments.empty() && !Arguments.front().starts_with("-") &&
                 !looksLinkable(Arguments.front())) {
        Arguments.consume_front();
      }
    }
    finish();
    return Error::success();
  }

private:
  Path file(StringRef File) const { return absolutePath(File, Directory); }

  void add(LinkInput Input, StringRef Value) {
    if (Value.empty())
      return;
    if (Input.Kind == Form::File)
      Input.File = file(Value);
    else // `-framework Kit,_debug` prefers a variant of Kit.
      Input.Library = Input.Kind == Form::Framework ? Value.split(',').first : Value;
    Input.ForceLoad |= WholeArchive;
    Step.Inputs.push_back(Input);
  }

  Error readFileList(StringRef Value) {
    // `-filelist list,folder` puts the folder before each line, unless the comma is part of a name.
    auto [List, Folder] = Value.rsplit(',');
    if (Folder.ends_with("LinkFileList") || llvm::sys::fs::exists(file(Value).str()))
      std::tie(List, Folder) = std::pair(Value, "");
    Expected<Words> Lines = Lists.lines(file(List));
    if (!Lines)
      return Lines.takeError();
    for (const std::string &Line : *Lines)
      add({}, Folder.empty() ? Line : (Folder + "/" + Line).str());
    return Error::success();
  }

  Error readSymbolList(StringRef List, bool Exported) {
    Expected<Words> Lines = Lists.lines(file(List));
    if (!Lines)
      return Lines.takeError();
    if (Exported && !Step.Exported)
      Step.Exported.emplace();
    for (StringRef Line : *Lines)
      if (StringRef Symbol = Line.split('#').first.trim(); !Symbol.empty())
        addSymbol(Symbol, Exported);
    return Error::success();
  }

  void addSymbol(StringRef Symbol, bool Exported) {
    if (Exported && !Step.Exported)
      Step.Exported.emplace();
    (Exported ? *Step.Exported : Step.Unexported).emplace_back(Symbol);
    // A pattern only filters what is there; a plain name must be found.
    if (Exported && Symbol.find_first_of("*?[") == StringRef::npos)
      Step.Roots.emplace_back(Symbol);
  }

  Error readOption(StringRef Option, ArrayRef<std::string> Values) {
    StringRef Value = Values.front();
    if (Option == "-filelist")
      return readFileList(Value);
    if (Option.ends_with("exported_symbols_list"))
      return readSymbolList(Value, Option.starts_with("-exported"));
    if (Option == "-o")
      Step.Output = file(Value);
    else if (Option == "-L")
      Step.LibraryPaths.push_back(file(Value));
    else if (Option == "-F")
      Step.FrameworkPaths.push_back(file(Value));
    else if (Option == "-force_load")
      add({.ForceLoad = true}, Value);
    else if (Option == "-syslibroot")
      Step.SysRoot = file(Value);
    else if (Option == "-bundle_loader")
      Step.Host = file(Value);
    else if (Option.ends_with("exported_symbol"))
      addSymbol(Value, Option.starts_with("-exported"));
    else if (llvm::is_contained({"-u", "-e", "-init", "-alias"}, Option))
      Step.Roots.emplace_back(Value);
    else if (Option == "-arch" || Option == "-arch_only")
      Arch = Value;
    else if (Option == "-platform_version")
      System = tripleSystem(Value, Values[1]);
    else if (Option.consume_back("_version_min"))
      System = tripleSystem(Option.drop_front(), Value);
    return Error::success();
  }

  /// False if the word is not one that catscan knows.
  bool readFlag(StringRef Flag) {
    if (Flag == "-ObjC")
      Step.ObjC = true;
    else if (Flag == "-all_load" || Flag == "-noall_load")
      Step.AllLoad = Flag == "-all_load";
    else if (Flag == "-no_exported_symbols")
      Step.Exported.emplace();
    else if (Flag == "-dead_strip_dylibs")
      Step.DeadStripDylibs = true;
    else if (Flag == "-search_dylibs_first" || Flag == "-search_paths_first")
      Step.DylibsFirst = Flag == "-search_dylibs_first";
    else if (Flag.ends_with("objc_category_merging"))
      Step.MergeCategories = !Flag.starts_with("-no_");
    else if (Flag.ends_with("objc_relative_method_lists"))
      Step.RelativeMethodLists = !Flag.starts_with("-no_");
    else if (Flag == "-ld_classic" || Flag == "-ld64")
      Step.LinkedBy = Step.LinkedBy == Linker::Lld ? Linker::Lld : Linker::Ld64;
    else if (llvm::is_contained({"-dylib", "-shared", "--shared", "-Bshareable"}, Flag))
      Step.Kind = BinaryKind::Dylib;
    else if (Flag == "-bundle")
      Step.Kind = BinaryKind::Bundle;
    else if (Flag == "-r" || Flag == "--relocatable")
      Step.Kind = BinaryKind::Object;
    else if (Flag.ends_with("-whole-archive"))
      WholeArchive = !Flag.ends_with("-no-whole-archive");
    else if (Flag == "--push-state")
      SavedWholeArchive.push_back(WholeArchive);
    else if (Flag == "--pop-state" && !SavedWholeArchive.empty())
      WholeArchive = SavedWholeArchive.pop_back_val();
    else if (Flag.consume_front("-L"))
      Step.LibraryPaths.push_back(file(Flag));
    else if (Flag.consume_front("-F"))
      Step.FrameworkPaths.push_back(file(Flag));
    else if (Flag.consume_front("--undefined=") || Flag.consume_front("--entry="))
      Step.Roots.emplace_back(Flag);
    else if (Flag.consume_front("--sysroot="))
      Step.SysRoot = file(Flag);
    else
      return Flag.contains('=');
    return true;
  }

  void finish() {
    if (Step.Triple.empty() && !Arch.empty() && Step.Kind != BinaryKind::Archive)
      Step.Triple = text("{0}-apple-{1}", Arch, System);
    if (Step.Output.empty())
      Step.Output = file("a.out");
    // A macOS framework is found through a symbolic link at its top.
    StringRef Output = Step.Output.str();
    if (size_t At = Output.rfind(".framework/Versions/"); At != StringRef::npos)
      Step.Aliases.emplace_back(
          text("{0}.framework/{1}", Output.take_front(At), path::filename(Output)));
  }

  Path Directory;
  ListFiles &Lists;
  LinkStep &Step;
  StringRef Arch;
  std::string System = "darwin";
  bool WholeArchive = false;
  llvm::SmallVector<bool> SavedWholeArchive;
};

} // namespace

Error readLinkLine(Words Arguments, Path Directory, ListFiles &Lists, LinkStep &Step) {
  if (Error Failed = Lists.expand(Arguments, Directory))
    return Failed;
  return LinkLineReader(Directory, Lists, Step).read(Arguments);
}

} // namespace catscan
