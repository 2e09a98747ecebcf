// Plain records that can list their fields, and so be compared, printed and stored.
#pragma once

#include "Support/Name.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <optional>
#include <tuple>
#include <vector>

namespace catscan {

/// Lists a struct's fields, in the order in which they are stored. It does not compile unless it
/// names each field once. Put a new field at the end of the list: files that lack it then still
/// open, and give it its default. An enum in a record ends with `Last`, and grows only at its end.
#define CATSCAN_RECORD(Type, ...)                                                                  \
  auto fields() { return std::tie(__VA_ARGS__); }                                                  \
  auto fields() const { return std::tie(__VA_ARGS__); }                                            \
  static StringRef fieldNames() { return #__VA_ARGS__; }                                           \
  void requireEveryField() const { [[maybe_unused]] const auto &[__VA_ARGS__] = *this; }           \
  bool operator==(const Type &) const = default

template <typename T>
concept Record = requires(const T &Value) { Value.fields(); };

template <Record T> constexpr size_t FieldCount = std::tuple_size_v<decltype(T().fields())>;

/// Calls `Visit` with each field's name, and then its value in each of the records.
template <Record T> void forEachField(auto Visit, const T &First, const auto &...Others) {
  llvm::SmallVector<StringRef, 24> Names;
  T::fieldNames().split(Names, ", ");
  auto One = [&]<size_t I>() {
    Visit(Names[I], std::get<I>(First.fields()), std::get<I>(Others.fields())...);
  };
  [&]<size_t... I>(std::index_sequence<I...>) {
    (One.template operator()<I>(), ...);
  }(std::make_index_sequence<FieldCount<T>>());
}

/// Replaces every `Path` in a value, at any depth. Empty paths stay.
template <typename T> void mapPaths(T &Value, llvm::function_ref<Path(Path)> Map) {
  if constexpr (std::is_same_v<T, Path>) {
    Value = Value.empty() ? Value : Map(Value);
  } else if constexpr (Record<T>) {
    std::apply([&](auto &...Field) { (mapPaths(Field, Map), ...); }, Value.fields());
  } else if constexpr (requires { Value.has_value(); }) {
    if (Value)
      mapPaths(*Value, Map);
  } else if constexpr (requires { Value.emplace_back(); }) {
    for (auto &Item : Value)
      mapPaths(Item, Map);
  }
}

template <auto Value> StringRef enumeratorName() {
  return StringRef(__PRETTY_FUNCTION__).rsplit("::").second.drop_back();
}

/// Prints a value for a developer, as in `{File: "Dog.m", Line: 4}`. A field that has its default
/// is left out.
template <typename T> void printValue(llvm::raw_ostream &OS, const T &Value) {
  llvm::ListSeparator Comma;
  if constexpr (Record<T>) {
    OS << '{';
    forEachField(
        [&](StringRef Field, const auto &Is, const auto &Default) {
          if (Is != Default)
            printValue(OS << Comma << Field << ": ", Is);
        },
        Value, T());
    OS << '}';
  } else if constexpr (std::is_enum_v<T>) {
    [&]<size_t... I>(std::index_sequence<I...>) {
      OS << std::array{enumeratorName<static_cast<T>(I)>()...}[static_cast<size_t>(Value)];
    }(std::make_index_sequence<static_cast<size_t>(T::Last) + 1>());
  } else if constexpr (std::is_same_v<T, bool>) {
    OS << (Value ? "true" : "false");
  } else if constexpr (std::is_scalar_v<T>) {
    OS << static_cast<uint64_t>(Value);
  } else if constexpr (std::is_convertible_v<T, Name>) {
    OS << '"' << Value << '"';
  } else if constexpr (requires { Value.has_value(); }) {
    Value ? printValue(OS, *Value) : void(OS << "none");
  } else {
    OS << '[';
    for (const auto &Item : Value)
      printValue(OS << Comma, Item);
    OS << ']';
  }
}

template <Record T> llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const T &Value) {
  printValue(OS, Value);
  return OS;
}

} // namespace catscan
