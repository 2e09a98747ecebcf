#pragma once

#include "Inputs/Checkout/CheckoutContext.h"

namespace catscan {

/// Reads the sources and binaries below `Root` as one program with no order.
void readFolder(Path Root, CheckoutContext &R);

} // namespace catscan
