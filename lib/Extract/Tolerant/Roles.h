// Guesses what an undeclared name is, from the tokens around it.
#pragma once

#include "Extract/Tolerant/Tokens.h"

namespace catscan {

enum class Role : uint8_t { Class, Type, Function, Value, Namespace };

/// `IsType` says that the name is known to be a class or another type.
Role roleAt(const Tokens &In, size_t I, bool IsType);

} // namespace catscan
