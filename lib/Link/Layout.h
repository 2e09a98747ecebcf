// How linkers order and merge the classes and categories of one image.
#pragma once

#include "Link/Program.h"

namespace catscan {

/// The layouts that an image with these parts and this linker may have; see `LinkedImage::Layouts`.
std::vector<Layout> layOut(const LinkedImage &Linked);

} // namespace catscan
