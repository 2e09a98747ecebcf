// Guesses what an undeclared name is, from the tokens around it.
#pragma once

#include "Extract/NoSdk/Tokens.h"

namespace catscan {

enum class Role : uint8_t { Class, Type, Function, Value, Namespace };

Role roleAt(const Tokens &In, size_t I);

} // namespace catscan
