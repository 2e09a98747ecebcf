// Makes the images of a project.
#pragma once

#include "Link/Catalog.h"
#include "Link/Program.h"

namespace catscan {

class ImageMaker {
public:
  ImageMaker(const Catalog &Files, Linker LinkedBy, std::deque<Image> &Images)
      : Files(Files), LinkedBy(LinkedBy), Images(Images) {}

  /// The image of a link step or a linked file, with its libraries. Each is made once. For an
  /// archive or an object, a stand-in that holds all of it.
  const Image &of(const Artefact &File);

  /// A stand-in for units that no step links.
  const Image &standIn(std::vector<Member> Members, bool MayBeSeveral);

private:
  void finish(Image &Made) const;

  const Catalog &Files;
  Linker LinkedBy;
  std::deque<Image> &Images;
  llvm::DenseMap<const Artefact *, const Image *> Known;
};

} // namespace catscan
