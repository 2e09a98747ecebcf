#include "Extract/Clang/Flags.h"

#include "Extract/Clang/Gcc.h"
#include "Model/AppleOptions.h"
#include "Model/HeaderTable.h"
#include "Support/Files.h"

#include "clang/Options/Options.h"
#include "llvm/Support/FileSystem.h"

namespace catscan {
namespace {

using namespace clang::options;
using llvm::opt::Arg;

/// How often a flag may be wrapped in another, as `-DX` is twice in `-Xarch_arm64 -Wp,-DX`.
constexpr unsigned MaxWrappings = 4;

bool matchesAny(const Arg &A, std::initializer_list<ID> Options) {
  return llvm::any_of(Options, [&](ID Option) { return A.getOption().matches(Option); });
}

/// Only flags that can change what a file means are kept, so a new flag of another compiler, or one
/// that names an output or a program, is dropped without being known.
bool bearsOnParsing(const Arg &A) {
  if (A.getOption().hasFlag(Unsupported) ||
      matchesAny(A, {OPT_M_Group, OPT_d_Group, OPT_include_pch, OPT_fmodule_file,
                     OPT_fprebuilt_module_path, OPT_fprebuilt_implicit_modules,
                     OPT_fno_implicit_modules, OPT_mllvm}))
    return false;
  // For a graphics target, the driver starts a program to learn which processor is "native".
  if (A.getOption().matches(OPT_m_Group) && A.containsValue("native"))
    return false;
  if (matchesAny(A, {OPT_Preprocessor_Group,
                     OPT_O_Group,
                     OPT_m_Group,
                     OPT_std_EQ,
                     OPT_stdlib_EQ,
                     OPT_ansi,
                     OPT_target,
                     OPT_arch,
                     OPT__sysroot_EQ,
                     OPT_isysroot,
                     OPT_pthread,
                     OPT_nostdinc,
                     OPT_nostdincxx,
                     OPT_nostdlibinc,
                     OPT_nobuiltininc,
                     OPT_F,
                     OPT_undef,
                     OPT_trigraphs,
                     OPT_gcc_toolchain,
                     OPT_gcc_install_dir_EQ}))
    return true;
  // Of the -f flags, the families that set language options, predefine macros or hide symbols.
  StringRef Flag = A.getOption().getUnaliasedOption().getName();
  if (!Flag.consume_front("f") || A.getOption().hasFlag(LinkerInput))
    return false;
  Flag.consume_front("no-");
  static constexpr StringRef Families[] = {"objc-",
                                           "gnu",
                                           "next-runtime",
                                           "constant-",
                                           "blocks",
                                           "exceptions",
                                           "cxx-",
                                           "rtti",
                                           "ms-",
                                           "declspec",
                                           "pascal-strings",
                                           "asm",
                                           "application-extension",
                                           "short-",
                                           "signed-char",
                                           "unsigned-char",
                                           "char8_t",
                                           "dollars-in-",
                                           "freestanding",
                                           "hosted",
                                           "builtin",
                                           "fast-math",
                                           "finite-math-only",
                                           "stack-protector",
                                           "openmp-simd",
                                           "coroutines",
                                           "permissive",
                                           "operator-names",
                                           "template-depth",
                                           "constexpr-",
                                           "bracket-depth",
                                           "pack-struct",
                                           "sized-deallocation",
                                           "aligned-",
                                           "enable-matrix",
                                           "lax-vector-",
                                           "define-target-os-macros",
                                           "module-name=",
                                           "module-map-file=",
                                           "modules-ignore-macro",
                                           "implicit-module-maps",
                                           "autolink",
                                           "visibility=",
                                           "lto",
                                           "pic",
                                           "PIC",
                                           "pie",
                                           "PIE",
                                           "ptrauth-",
                                           "experimental-library"};
  return Flag == "modules" || Flag == "sanitize=" ||
         llvm::any_of(Families, [&](StringRef Family) { return Flag.starts_with(Family); });
}

/// Adds the flags that bear on parsing, and then those that others pass on to the front end.
void keepUseful(ArrayRef<const char *> Argv, std::vector<std::string> &Kept, unsigned Depth = 0) {
  llvm::opt::InputArgList Args = parseArguments(Argv, ClangOption);
  // Of several architectures, the first is parsed.
  auto Architectures = Args.filtered(OPT_arch);
  const Arg *Arch = Architectures.empty() ? nullptr : *Architectures.begin();
  std::vector<const char *> Passed;
  for (const Arg *A : Args) {
    if (matchesAny(*A, {OPT_Xclang, OPT_Xpreprocessor, OPT_Wp_COMMA})) {
      llvm::append_range(Passed, A->getValues());
    } else if (A->getOption().matches(OPT_Xarch__)) {
      if (Arch && Arch->containsValue(A->getValue(0)))
        Passed.push_back(A->getValue(1));
    } else if (bearsOnParsing(*A) && (A == Arch || !A->getOption().matches(OPT_arch))) {
      llvm::opt::ArgStringList Rendered;
      A->render(Args, Rendered);
      llvm::append_range(Kept, Rendered);
    }
  }
  if (!Passed.empty() && Depth < MaxWrappings)
    keepUseful(Passed, Kept, Depth + 1);
}

} // namespace

llvm::opt::InputArgList parseArguments(ArrayRef<const char *> Argv, unsigned Visibility) {
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  return clang::getDriverOptTable().ParseArgs(Argv, MissingIndex, MissingCount,
                                              llvm::opt::Visibility(Visibility));
}

std::vector<const char *> argvOf(ArrayRef<std::string> Words) {
  std::vector<const char *> Argv(Words.size());
  llvm::transform(Words, Argv.begin(), [](const std::string &Word) { return Word.c_str(); });
  return Argv;
}

std::vector<std::string> parseFlags(const CompileStep &Step, const HeaderTable &Headers) {
  std::vector<const char *> Argv;
  for (size_t I = 1; I < Step.Arguments.size(); ++I) {
    if (isAppleOptionWithValue(Step.Arguments[I]))
      ++I;
    else
      Argv.push_back(Step.Arguments[I].c_str());
  }
  std::vector<std::string> Flags;
  keepUseful(Argv, Flags);
  imitateGcc(Step, Flags);
  if (Step.Origin == StepOrigin::Checkout)
    llvm::append_range(Flags, Headers.searchFlags(Step.Source));
  return Flags;
}

Path missingBuildProduct(const CompileStep &Step) {
  StringRef Previous;
  for (StringRef Word : Step.Arguments) {
    bool Overlay = std::exchange(Previous, Word) == "-ivfsoverlay";
    if (!Overlay && !Word.consume_front("-fmodule-map-file=") && !Word.ends_with(".hmap"))
      continue;
    for (StringRef Option : {"-iquote", "-I"})
      Word.consume_front(Option);
    if (Path File = absolutePath(Word, Step.Directory); !llvm::sys::fs::exists(File.str()))
      return File;
  }
  return {};
}

} // namespace catscan
