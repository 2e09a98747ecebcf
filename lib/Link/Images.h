// Makes the images of a project.
#pragma once

#include "Link/Limits.h"
#include "Link/Program.h"
#include "Model/Catalog.h"

namespace catscan {

class ImageMaker {
public:
  ImageMaker(const Catalog &Files, Linker LinkedBy, LinkLimits &Limits,
             std::deque<LinkedImage> &Images)
      : Files(Files), LinkedBy(LinkedBy), Limits(Limits), Images(Images) {}

  /// The image of a link step or a linked file, with its libraries. Each is made once. For an
  /// archive or an object, a stand-in that holds all of it.
  const LinkedImage &of(const Artefact &File);

  /// A stand-in for units that no step links.
  const LinkedImage &standIn(std::vector<Member> Members, bool MayBeSeveral);

private:
  void fill(LinkedImage &Made, const Artefact &File);
  void finish(LinkedImage &Made) const;

  const Catalog &Files;
  Linker LinkedBy;
  LinkLimits &Limits;
  std::deque<LinkedImage> &Images;
  llvm::DenseMap<const Artefact *, const LinkedImage *> Known;
};

} // namespace catscan
