#include "Extract/Clang/FrontEndFlags.h"

#include "Extract/Clang/Invocation.h"
#include "Support/Files.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SetVector.h"

namespace catscan {

/// The arguments of `clang -cc1` that bear on parsing, in a form that can be compared.
static std::vector<std::string> essence(ArrayRef<std::string> Arguments, Path Directory) {
  using namespace clang::options;
  llvm::opt::InputArgList Args = parseArguments(argvOf(Arguments), CC1Option);

  CompileStep Shared{.Arguments = {"clang"}};
  std::vector<std::string> Own;
  llvm::SetVector<Name> Prefixes;
  for (const llvm::opt::Arg *A : Args) {
    auto Is = [&](auto... Ids) { return (A->getOption().matches(Ids) || ...); };
    StringRef Value = A->getNumValues() > 0 ? A->getValue() : "";
    if (Is(OPT_include)) {
      Prefixes.insert(absolutePath(Value, Directory));
    } else if (Is(OPT_internal_isystem, OPT_internal_externc_isystem, OPT_internal_iframework)) {
      // Each Clang has its own built-in headers, and its own way to spell the other folders.
      llvm::SmallString<128> Real;
      if (!llvm::sys::fs::exists(Value + "/__stddef_size_t.h") &&
          !llvm::sys::fs::real_path(Value, Real))
        Own.emplace_back(Real);
    } else if (Is(OPT_triple, OPT_target_cpu, OPT_target_feature, OPT_pic_level,
                  OPT_stack_protector, OPT_x, OPT_fno_signed_char, OPT_fwchar_type_EQ,
                  OPT_fsigned_wchar, OPT_fno_signed_wchar, OPT_fconstant_string_class,
                  OPT_nostdsysteminc, OPT_c_isystem, OPT_cxx_isystem, OPT_objc_isystem,
                  OPT_objcxx_isystem)) {
      Own.push_back(A->getAsString(Args));
    } else if (A->getOption().hasVisibilityFlag(ClangOption) &&
               !Is(OPT_m_Group, OPT_fmodules_cache_path, OPT_fbuild_session_timestamp) &&
               // The driver defines this for debugging flags, which catscan drops.
               !Value.starts_with("__GCC_HAVE_DWARF2_CFI_ASM")) {
      llvm::opt::ArgStringList Rendered;
      A->render(Args, Rendered);
      llvm::append_range(Shared.Arguments, Rendered);
    }
  }
  llvm::append_range(Own, parseFlags(Shared));
  for (Name Prefix : Prefixes)
    Own.push_back(Prefix.string());
  return Own;
}

bool FrontEndFlags::match(const CompileStep &Step, ArrayRef<std::string> Arguments) {
  Words Flags = parseFlags(Step);
  auto [Entry, New] = ByFlags.try_emplace({Step.Directory, Step.Lang, Flags});
  if (New) {
    clang::IgnoringDiagConsumer Quiet;
    if (auto Invocation = makeInvocation(Step, Flags, {.ResourceDir = "/built-in"}, Quiet))
      Entry->second = essence(Invocation->getCodeGenOpts().CommandLineArgs, Step.Directory);
  }
  return !Entry->second.empty() && Entry->second == essence(Arguments, Step.Directory);
}

} // namespace catscan
