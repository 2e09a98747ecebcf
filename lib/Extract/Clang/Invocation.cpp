#include "Extract/Clang/Invocation.h"

#include "Extract/Clang/Confinement.h"
#include "Extract/Clang/Gcc.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"

namespace catscan {
namespace {

/// Clang's stack runs out before its own default of 2048 is reached.
constexpr unsigned MaxBracketDepth = 512;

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
                                                     clang::DiagnosticConsumer &Errors) {
  std::vector<const char *> Argv = {"clang", "--no-default-config"};
  for (size_t I = 0; I < Flags.size(); ++I) {
    // The driver would swap the header for a `.gch` beside it, which another compiler wrote.
    if (Flags[I] == "-include" && I + 1 < Flags.size())
      llvm::append_values(Argv, "-Xclang", Flags[I++].c_str(), "-Xclang");
    Argv.push_back(Flags[I].c_str());
  }
  // The driver takes its mode from the last word that names one, even if that is a flag's value.
  // In another mode, it would read other values as flags.
  Argv.push_back("--driver-mode=gcc");
  // -w leaves the warnings that are errors by default, such as those about old C.
  llvm::append_values(Argv, "-w", "-Wno-everything", "-resource-dir",
                      Options.ResourceDir.str().data(), languageFlag(Step.Lang),
                      Step.Source.str().data());
  clang::CreateInvocationOptions Driver;
  clang::DiagnosticOptions Defaults;
  Driver.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), Defaults, &Errors, /*ShouldOwnClient=*/false);
  Driver.VFS = createDisk();
  Driver.RecoverOnError = true;
  std::ignore = Driver.VFS->setCurrentWorkingDirectory(Step.Directory.str());
  return clang::createInvocation(Argv, Driver);
}

} // namespace

std::unique_ptr<clang::CompilerInvocation> makeInvocation(const CompileStep &Step,
                                                          ArrayRef<std::string> Flags,
                                                          const ParseOptions &Options,
                                                          clang::DiagnosticConsumer &Errors) {
  std::unique_ptr<clang::CompilerInvocation> Invocation = runDriver(Step, Flags, Options, Errors);
  if (!Invocation)
    return nullptr;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDependencyOutputOpts() = {};
  Invocation->getDiagnosticOpts().ShowCarets = false;
  clang::LangOptions &Language = Invocation->getLangOpts();
  Language.SpellChecking = false;
  if (llvm::none_of(Flags, [](StringRef Flag) { return Flag.starts_with("-fbracket-depth"); }))
    Language.BracketDepth = MaxBracketDepth;
  clang::HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
  Search.ModuleCachePath = Options.ModuleCache.string();
  if (!llvm::Triple(Invocation->getTargetOpts().Triple).isOSDarwin() &&
      Search.UseStandardSystemIncludes)
    addGnuRuntimeHeaders(*Invocation);
  return Invocation;
}

} // namespace catscan
