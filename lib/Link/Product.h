// Takes an image's layout from the file that the linker really wrote.
#pragma once

#include "Link/Program.h"

#include <optional>

namespace catscan {

/// Where `Product` has each of `Impls`, which come from the sources. Nothing if it cannot say: it
/// is out of date, or categories were merged and their symbols stripped, or two share a name.
std::optional<Layout> layoutInProduct(ArrayRef<LinkedImpl> Impls, const Unit &Product);

} // namespace catscan
