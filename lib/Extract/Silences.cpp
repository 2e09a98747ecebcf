#include "Extract/Silences.h"

#include "clang/Lex/Preprocessor.h"

namespace catscan {

class Silences::Watcher : public clang::PPCallbacks {
public:
  explicit Watcher(std::shared_ptr<std::vector<Change>> Changes) : Changes(std::move(Changes)) {}

  void PragmaDiagnosticPush(clang::SourceLocation /*Where*/, StringRef /*Namespace*/) override {
    Saved.push_back(ignored());
  }

  void PragmaDiagnosticPop(clang::SourceLocation Where, StringRef /*Namespace*/) override {
    if (!Saved.empty())
      set(Where, Saved.pop_back_val());
  }

  void PragmaDiagnostic(clang::SourceLocation Where, StringRef /*Namespace*/,
                        clang::diag::Severity Severity, StringRef Flag) override {
    if (Flag == "-Wobjc-protocol-method-implementation")
      set(Where, Severity == clang::diag::Severity::Ignored);
  }

private:
  bool ignored() const { return !Changes->empty() && Changes->back().Ignored; }

  void set(clang::SourceLocation Where, bool Ignored) {
    if (Ignored != ignored())
      Changes->push_back({Where, Ignored});
  }

  std::shared_ptr<std::vector<Change>> Changes;
  llvm::SmallVector<bool> Saved;
};

Silences::Silences(clang::Preprocessor &PP) : Sources(PP.getSourceManager()) {
  PP.addPPCallbacks(std::make_unique<Watcher>(Changes));
}

bool Silences::allowsOverride(clang::SourceLocation Where) const {
  auto After = llvm::partition_point(
      *Changes, [&](const Change &C) { return Sources.isBeforeInTranslationUnit(C.Where, Where); });
  return After != Changes->begin() && std::prev(After)->Ignored;
}

} // namespace catscan
