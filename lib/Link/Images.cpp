#include "Link/Images.h"

#include "Link/Layout.h"
#include "Link/Members.h"
#include "Link/Product.h"

namespace catscan {

static std::optional<Clause> assumptionOf(const LinkedImage &Made) {
  if (llvm::any_of(Made.Members, [](const Member &M) { return M.Facts && M.Facts->GnuRuntime; }))
    return Made.Step ? diag::GnuOrder : diag::ListedAndGnuOrder;
  if (!Made.Step && !Made.Product)
    return diag::ListedOrder;
  if (Made.Step && Made.Step->Inferred)
    return diag::ProjectOrder;
  if (Made.Step && Made.LinkedBy == Linker::Unknown)
    return diag::LinkerKeepsOrder;
  return std::nullopt;
}

void ImageMaker::finish(LinkedImage &Made) const {
  Made.LinkedBy = LinkedBy == Linker::Unknown && Made.Step ? Made.Step->LinkedBy : LinkedBy;
  Made.Assumption = assumptionOf(Made);
  for (const Member &M : Made.Members)
    if (M.Facts)
      for (const Implementation &Impl : M.Facts->Implementations)
        Made.Impls.push_back({&Impl, &M, &Made});
  std::optional<Layout> Real;
  if (Made.Step && Made.Product && Made.Product->Units.size() == 1)
    Real = layoutInProduct(Made.Impls, Made.Product->Units.front());
  if (!Real) {
    Made.Layouts = layOut(Made);
    return;
  }
  // The linker has spoken, so nothing rests on a prediction.
  Made.Layouts = {std::move(*Real)};
  Made.Assumption.reset();
  for (Member &M : Made.Members)
    M.Unordered = M.Doubtful = false;
}

const LinkedImage &ImageMaker::of(const Artefact &File) {
  if (const LinkedImage *Found = Known.lookup(&File))
    return *Found;
  LinkedImage &Made = Images.emplace_back(LinkedImage{.File = File.file(), .Kind = File.kind()});
  Known[&File] = &Made;
  Limits.within(Made.File, /*Copies=*/1, [&] { fill(Made, File); });
  return Made;
}

void ImageMaker::fill(LinkedImage &Made, const Artefact &File) {
  std::vector<std::pair<const Artefact *, LinkageKind>> Libraries;
  if (Made.Kind == BinaryKind::Object || Made.Kind == BinaryKind::Archive) {
    Made.Members = allMembers(File, Files, Limits);
  } else if (File.Link) {
    Selection Chosen = selectMembers(
        *File.Link, Files, LinkedBy,
        [&](const Artefact &Other) -> const LinkedImage & { return of(Other); }, Limits);
    Made.Step = File.Link;
    Made.Product = File.Read;
    Made.Members = std::move(Chosen.Members);
    Made.Dropped = std::move(Chosen.Dropped);
    Libraries = std::move(Chosen.Libraries);
  } else {
    Made.Product = File.Read;
    Made.System = File.Read->System;
    for (const Unit &U : File.Read->Units)
      Made.Members.push_back(memberOf(*File.Read, U));
    // Which of the system's libraries load which does not matter: all lose to the program.
    for (const LibraryUse &Use : File.Read->Libraries)
      if (const Artefact *Library = Made.System ? nullptr : Files.findLibrary(Use))
        Libraries.emplace_back(Library, Use.Linkage);
  }
  finish(Made);
  for (auto [Library, As] : Libraries)
    Made.Libraries.push_back({&of(*Library), As});
}

const LinkedImage &ImageMaker::standIn(std::vector<Member> Members, bool MayBeSeveral) {
  LinkedImage &Made =
      Images.emplace_back(LinkedImage{.MayBeSeveral = MayBeSeveral, .Members = std::move(Members)});
  finish(Made);
  return Made;
}

} // namespace catscan
