#include "Checks/Registry.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace catscan {

ArrayRef<CheckInfo> allChecks() {
  using namespace need;
  static const CheckInfo Checks[] = {
#define CHECK(Function, Id, OnByDefault, Summary, First, ...)                                      \
  {Id, OnByDefault, Summary, Function, {First, __VA_ARGS__}},
#include "Checks/Checks.def"
#undef CHECK
  };
  return Checks;
}

// A contest stays the same defect when its class gains or loses the method.
StringRef familyOf(StringRef Check) {
  return Check == "objc-category-shadows-method" ? "objc-category-clash" : Check;
}

static llvm::SmallVector<StringRef> splitGlobs(StringRef Globs) {
  llvm::SmallVector<StringRef> Each;
  llvm::SplitString(Globs, Each, ", \t\r\n");
  return Each;
}

static bool matches(StringRef Glob, StringRef Check) {
  std::optional<llvm::GlobPattern> Pattern =
      llvm::expectedToOptional(llvm::GlobPattern::create(Glob));
  return Pattern && Pattern->match(Check);
}

bool matchesGlobs(StringRef Globs, StringRef Check, bool Default) {
  for (StringRef Glob : splitGlobs(Globs))
    if (bool Negative = Glob.consume_front("-"); matches(Glob, Check))
      Default = !Negative;
  return Default;
}

Error validateGlobs(StringRef Globs) {
  std::vector<std::string> Names;
  for (const CheckInfo &Check : allChecks())
    Names.push_back(Check.Id.str());
  for (StringRef Glob : splitGlobs(Globs)) {
    Glob.consume_front("-");
    if (llvm::none_of(Names, [&](StringRef Check) { return matches(Glob, Check); }))
      return makeError("'{0}' names no check{1}", Glob, didYouMean(Glob, Names));
  }
  return Error::success();
}

std::vector<const CheckInfo *> selectChecks(StringRef Globs) {
  std::vector<const CheckInfo *> Chosen;
  for (const CheckInfo &Check : allChecks())
    if (matchesGlobs(Globs, Check.Id, Check.OnByDefault))
      Chosen.push_back(&Check);
  return Chosen;
}

} // namespace catscan
