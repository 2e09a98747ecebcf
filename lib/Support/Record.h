// What all stored records share.
#pragma once

#include "Support/Name.h"

#include <cstdint>
#include <tuple>
#include <vector>

/// Makes a plain struct comparable and storable (see Facts/Storage.h). List every field. A stored
/// enum ends with `Last`, so that the reader can refuse other values.
#define CATSCAN_RECORD(Type, ...)                                                                  \
  auto fields() { return std::tie(__VA_ARGS__); }                                                  \
  auto fields() const { return std::tie(__VA_ARGS__); }                                            \
  bool operator==(const Type &) const = default

namespace catscan {

/// A place in a source file, counted from 1, with the column in bytes. A place in a binary has only
/// its file; an archive member is spelt `libPod.a(Dog.o)`.
struct Location {
  Path File;
  uint32_t Line = 0;
  uint32_t Column = 0;

  CATSCAN_RECORD(Location, File, Line, Column);
  auto operator<=>(const Location &) const = default;
};

/// `-` methods and `+` methods live in separate lists and never meet.
enum class MethodSide : uint8_t { Instance, Class, Last = Class };

inline char sign(MethodSide S) { return S == MethodSide::Class ? '+' : '-'; }

} // namespace catscan
