#include "Model/Gaps.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {

static Gap excluded(Path File) {
  return {File, text("{0} is left out by the configuration", displayPath(File)), GapKind::LeftOut};
}

static std::string causeOf(const Omission &Lost) {
  std::string Word = Lost.Word.empty() ? "" : text(" '{0}'", Lost.Word);
  switch (Lost.Kind) {
  case OmissionKind::UnknownMacro:
    return text("the unknown macro{0} may write methods", Word);
  case OmissionKind::UnknownCondition:
    return text("a condition leaves methods out, and a missing header may set its macro{0}", Word);
  case OmissionKind::UndeclaredProperty:
    return text("no header in view declares the synthesised property{0}", Word);
  default:
    return "some of it could not be parsed";
  }
}

static Gap partial(const Unit &Facts) {
  const Omission &First = Facts.Omissions.front();
  if (First.Kind == OmissionKind::Excluded)
    return excluded(Facts.File);
  Gap Result{Facts.File,
             text("{0} is only partly understood: {1}{2}", displayPath(Facts.File), causeOf(First),
                  First.Where.hasLine()
                      ? text(" ({0}:{1})", fileName(First.Where.File), First.Where.Line)
                      : ""),
             GapKind::Partial, Reach::NamedClasses};
  for (const Omission &Lost : Facts.Omissions)
    if (Lost.Class)
      Result.Classes.push_back(*Lost.Class);
    else
      Result.Affects = Reach::Anything;
  if (Result.Affects == Reach::Anything)
    for (const Implementation &Impl : Facts.Implementations)
      Result.Classes.push_back(Impl.Class);
  return Result;
}

std::vector<Gap> caveatsOf(const Project &Loaded) {
  std::vector<Gap> All = Loaded.Log.Caveats;
  llvm::DenseSet<Name> Listed;
  for (const Gap &Failed : Loaded.Log.Failures)
    Listed.insert(Failed.File);
  for (const CompileStep &Step : Loaded.Plan.Compiles) {
    bool Swift = Step.Lang == Language::Swift;
    if (Loaded.Facts.find(Step) || (!Swift && !isObjC(Step.Lang)) ||
        !Listed.insert(Step.Source).second)
      continue;
    // Only the configuration leaves Objective-C unread without a failure.
    All.push_back(Swift && !Step.Excluded
                      ? Gap{Step.Source,
                            text("{0} is Swift, which is read only from a build's objects",
                                 displayPath(Step.Source)),
                            GapKind::Unseen}
                      : excluded(Step.Source));
    if (Swift)
      All.back().Affects = Step.MayExtend ? Reach::SwiftExtensions : Reach::SwiftClasses;
  }
  for (const Unit *Facts : unitsOf(Loaded))
    if (Facts->isPartial() && Listed.insert(Facts->File).second)
      All.push_back(partial(*Facts));
  return All;
}

} // namespace catscan
