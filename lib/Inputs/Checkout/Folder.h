#pragma once

#include "Inputs/Checkout/CheckoutContext.h"

namespace catscan {

/// Reads the sources and binaries below `Root` as one program with no order.
void readFolder(Path Root, Reading &R);

} // namespace catscan
