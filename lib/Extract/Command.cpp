#include "Extract/Command.h"

#include "Build/Checkout/Headers.h"
#include "Extract/Gcc.h"

#include "Build/DriverLine.h"
#include "Support/Files.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace catscan {
namespace {

using namespace clang::options;
using llvm::opt::Arg;

bool matchesAny(const Arg &A, std::initializer_list<ID> Options) {
  return llvm::any_of(Options, [&](ID Option) { return A.getOption().matches(Option); });
}

/// Only flags that can change what a file means are kept, so a new flag of another compiler, or one
/// that names an output or a program, is dropped without being known.
bool bearsOnParsing(const Arg &A) {
  if (A.getOption().hasFlag(Unsupported) ||
      matchesAny(A, {OPT_M_Group, OPT_include_pch, OPT_fmodule_file, OPT_fprebuilt_module_path,
                     OPT_fprebuilt_implicit_modules, OPT_fno_implicit_modules, OPT_mllvm}))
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
  // Of the -f flags, the families that set language options or predefine macros.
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

/// The parts of a command: driver flags, and the words that they pass on to the front end.
struct Parts {
  std::vector<std::string> Flags;
  std::vector<const char *> Passed;
};

void keepUseful(ArrayRef<const char *> Argv, Parts &Kept) {
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  llvm::opt::InputArgList Args = clang::getDriverOptTable().ParseArgs(
      Argv, MissingIndex, MissingCount, llvm::opt::Visibility(ClangOption));
  bool SeenArch = false;
  for (const Arg *A : Args) {
    if (matchesAny(*A, {OPT_Xclang, OPT_Xpreprocessor, OPT_Wp_COMMA})) {
      llvm::append_range(Kept.Passed, A->getValues());
    } else if (A->getOption().matches(OPT_Xarch__)) {
      if (const Arg *Arch = Args.getLastArg(OPT_arch); Arch && Arch->containsValue(A->getValue(0)))
        Kept.Passed.push_back(A->getValue(1));
    } else if (bearsOnParsing(*A) &&
               !(A->getOption().matches(OPT_arch) && std::exchange(SeenArch, true))) {
      llvm::opt::ArgStringList Rendered;
      A->render(Args, Rendered);
      llvm::append_range(Kept.Flags, Rendered);
    }
  }
  // These words point into Args, so they are read before it goes.
  if (std::vector<const char *> Passed = std::exchange(Kept.Passed, {}); !Passed.empty())
    keepUseful(Passed, Kept);
}

const char *languageFlag(Language Lang) {
  switch (Lang) {
  case Language::ObjCXX:
    return "-xobjective-c++";
  case Language::CXX:
    return "-xc++";
  case Language::C:
    return "-xc";
  default:
    return "-xobjective-c";
  }
}

/// The driver's view of the step, or null if it rejects the flags.
std::unique_ptr<clang::CompilerInvocation> runDriver(const CompileStep &Step,
                                                     ArrayRef<std::string> Flags,
                                                     const ParseOptions &Options,
                                                     clang::DiagnosticsEngine &Diagnostics) {
  std::vector<const char *> Argv = {"clang", "--no-default-config"};
  for (size_t I = 0; I < Flags.size(); ++I) {
    // The driver would swap the header for a `.gch` beside it, which another compiler wrote.
    if (Flags[I] == "-include" && I + 1 < Flags.size())
      llvm::append_values(Argv, "-Xclang", Flags[I++].c_str(), "-Xclang");
    Argv.push_back(Flags[I].c_str());
  }
  // -w leaves the warnings that are errors by default, such as those about old C.
  llvm::append_values(Argv, "-w", "-Wno-everything", "-resource-dir",
                      Options.ResourceDir.str().data(), languageFlag(Step.Lang),
                      Step.Source.str().data());
  clang::CreateInvocationOptions Driver;
  Driver.Diags = &Diagnostics;
  Driver.VFS = llvm::vfs::createPhysicalFileSystem();
  Driver.RecoverOnError = true;
  std::ignore = Driver.VFS->setCurrentWorkingDirectory(Step.Directory.str());
  return clang::createInvocation(Argv, Driver);
}

} // namespace

std::vector<std::string> parseFlags(const CompileStep &Step) {
  std::vector<const char *> Argv;
  for (size_t I = 1; I < Step.Arguments.size(); ++I) {
    if (isAppleOptionWithValue(Step.Arguments[I]))
      ++I;
    else
      Argv.push_back(Step.Arguments[I].c_str());
  }
  Parts Kept;
  keepUseful(Argv, Kept);
  imitateGcc(Step, Kept.Flags);
  if (Step.Headers)
    llvm::append_range(Kept.Flags, Step.Headers->searchFlags(Step.Source));
  return std::move(Kept.Flags);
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

std::unique_ptr<clang::CompilerInvocation> makeInvocation(const CompileStep &Step,
                                                          ArrayRef<std::string> Flags,
                                                          const ParseOptions &Options,
                                                          clang::DiagnosticsEngine &Diagnostics) {
  std::unique_ptr<clang::CompilerInvocation> Invocation =
      runDriver(Step, Flags, Options, Diagnostics);
  if (!Invocation)
    return nullptr;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getLangOpts().SpellChecking = false;
  clang::HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
  Search.ModuleCachePath = Options.ModuleCache.string();
  if (!llvm::Triple(Invocation->getTargetOpts().Triple).isOSDarwin() &&
      Search.UseStandardSystemIncludes)
    addGnuRuntimeHeaders(*Invocation);
  return Invocation;
}

} // namespace catscan
