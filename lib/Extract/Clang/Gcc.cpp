#include "Extract/Clang/Gcc.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace catscan {
namespace {

struct Installation {
  std::string Headers;
  unsigned Version = 0;
};

const Installation &newestGcc() {
  static const Installation Newest = [] {
    Installation Best;
    std::error_code Code;
    using Listing = llvm::sys::fs::directory_iterator;
    for (Listing Target("/usr/lib/gcc", Code); !Code && Target != Listing(); Target.increment(Code))
      for (Listing Gcc(Target->path(), Code); !Code && Gcc != Listing(); Gcc.increment(Code)) {
        unsigned Version = 0;
        llvm::sys::path::filename(Gcc->path()).split('.').first.getAsInteger(10, Version);
        if (Version > Best.Version && llvm::sys::fs::exists(Gcc->path() + "/include/objc/objc.h"))
          Best = {Gcc->path() + "/include", Version};
      }
    return Best;
  }();
  return Newest;
}

} // namespace

void addGnuRuntimeHeaders(clang::CompilerInvocation &Invocation) {
  const std::string &Folder = newestGcc().Headers;
  if (Folder.empty())
    return;
  Invocation.getHeaderSearchOpts().AddPath(Folder, clang::frontend::After, false,
                                           /*IgnoreSysRoot=*/true);
  // A hosted Clang's <stdatomic.h> yields to any later one. The one in this folder needs GCC's
  // built-ins, so it is made to hand back.
  static const std::unique_ptr<llvm::MemoryBuffer> HandBack =
      llvm::MemoryBuffer::getMemBuffer("#undef __CLANG_STDATOMIC_H\n"
                                       "#undef __STDC_HOSTED__\n"
                                       "#include <stdatomic.h>\n"
                                       "#define __STDC_HOSTED__ 1\n");
  clang::PreprocessorOptions &Preprocessor = Invocation.getPreprocessorOpts();
  Preprocessor.RetainRemappedFileBuffers = true;
  Preprocessor.addRemappedFile(Folder + "/stdatomic.h", HandBack.get());
}

void imitateGcc(const CompileStep &Step, std::vector<std::string> &Flags) {
  StringRef Compiler = Step.Arguments.empty() ? "" : llvm::sys::path::filename(Step.Arguments[0]);
  // On a Mac, "gcc" is another name for Clang.
  bool Apple = llvm::any_of(Flags, [](StringRef Flag) {
    return Flag.contains("-apple-") || Flag == "-arch" || Flag == "-isysroot";
  });
  if (Apple || !isObjC(Step.Lang) || Compiler.contains("clang") ||
      (!Compiler.contains("gcc") && !Compiler.contains("g++")))
    return;
  unsigned Version = newestGcc().Version;
  Compiler.rsplit('-').second.getAsInteger(10, Version);
  // Before GCC 14 there is no __has_feature, and portable code defines it as 0.
  if (Version < 14)
    Flags.insert(Flags.begin(), {"-U__has_feature", "-D__has_feature(x)=0"});
  // GCC's runtime has the fragile ABI, and so synthesises no property by default.
  Flags.insert(Flags.begin(), "-fobjc-runtime=gcc");
}

} // namespace catscan
