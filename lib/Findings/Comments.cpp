#include "Findings/Comments.h"

#include "Findings/Identity.h"
#include "Support/Text.h"

#include <set>

namespace catscan {
namespace {

class Comments {
public:
  explicit Comments(const Project &Steps) {
    for (const CompileStep &Step : Steps.Plan.Compiles)
      if (const Unit *Facts = Steps.Facts.find(Step))
        All.insert(Facts->Suppressions.begin(), Facts->Suppressions.end());
    for (const Suppression &S : All)
      if (!S.From.File.empty())
        (S.From.Line == S.To.Line ? ByLine[{S.From.File, S.From.Line}] : Blocks[S.From.File])
            .push_back(&S);
  }

  bool empty() const { return All.empty(); }

  bool cover(const Location &Place, Name Check) {
    bool Covered = false;
    for (const auto &Near : {ByLine.lookup({Place.File, Place.Line}), Blocks.lookup(Place.File)})
      for (const Suppression *S : Near)
        if (S->covers(Place) && matchesGlobs(S->Checks.str(), Check.str())) {
          Covered = true;
          Met.insert(S->Where);
        }
    return Covered;
  }

  /// One per comment, though a macro's covers many places.
  std::vector<Suppression> takeUnused() {
    std::vector<Suppression> Unused;
    llvm::copy_if(All, std::back_inserter(Unused),
                  [&](const Suppression &S) { return Met.insert(S.Where).second; });
    return Unused;
  }

private:
  std::set<Suppression> All;
  llvm::DenseMap<std::pair<Name, uint32_t>, llvm::SmallVector<const Suppression *, 1>> ByLine;
  llvm::DenseMap<Name, llvm::SmallVector<const Suppression *, 1>> Blocks;
  std::set<Location> Met;
};

/// Adds a note to a finding that stays in spite of a comment.
bool isSilenced(Finding &F, Comments &Written) {
  bool Asked = Written.cover(F.Where, F.Check);
  std::vector<CodeRef> Rivals;
  for (const Participant &P : participantsOf(F)) {
    if (Written.cover(P.Where, F.Check))
      Asked = true;
    else if (P.Code == F.Subject || P.Code.withoutCategory() == F.Subject)
      Rivals.push_back(P.Code);
  }
  if (Asked && Rivals.size() > 1)
    F.Related.push_back({{}, {diag::RivalsRemain, Rivals}});
  return Asked && Rivals.size() <= 1;
}

} // namespace

std::vector<Suppression> applyComments(std::vector<Finding> &Findings, const Project &Steps) {
  Comments Written(Steps);
  if (!Written.empty())
    llvm::erase_if(Findings, [&](Finding &F) { return isSilenced(F, Written); });
  return Written.takeUnused();
}

bool allRan(StringRef Globs, ArrayRef<const CheckInfo *> Ran) {
  auto Named = [&](const CheckInfo *Check) { return matchesGlobs(Globs, Check->Id); };
  return llvm::any_of(Ran, Named) && llvm::none_of(allChecks(), [&](const CheckInfo &Check) {
           return Check.OnByDefault && Named(&Check) && !llvm::is_contained(Ran, &Check);
         });
}

bool isNeedless(const Suppression &Comment, ArrayRef<const CheckInfo *> Ran) {
  return llvm::all_of(llvm::split(Comment.Checks.str(), ','), [&](StringRef Glob) {
    // clang-tidy has objc- checks too.
    return Glob.split('*').first.size() > StringRef("objc-").size() && allRan(Glob, Ran);
  });
}

Finding describeUnused(const Suppression &Comment) {
  return unusedSuppression(Comment.Where, text("NOLINT({0})", Comment.Checks),
                           Comment.From.File.empty() ? diag::UnpairedComment : diag::UnusedComment);
}

} // namespace catscan
