// The one file format of stored facts: cache entries, the plugin's files, indexes, and the replies
// of worker processes. docs/formats.md describes the bytes.
#pragma once

#include "Support/Record.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <type_traits>

namespace catscan {

/// Goes up when a released record changes, together with a migration for saved indexes.
inline constexpr uint32_t FormatVersion = 1;

/// Rewrites each `Path` on its way to or from a file.
using PathMap = llvm::function_ref<std::string(StringRef)>;

/// Whether the bytes start as a file of this format does, whatever its version.
bool looksStored(StringRef Bytes);

class Encoder {
public:
  explicit Encoder(PathMap Map) : Map(Map) {}

  void put(uint64_t Number);
  void put(Name Text);
  void put(Path File);
  void put(const std::string &Text);
  template <typename T> void put(const std::vector<T> &List) {
    put(uint64_t{List.size()});
    for (const T &Item : List)
      put(Item);
  }
  template <typename T> void put(const std::optional<T> &Maybe) {
    put(Maybe.has_value());
    if (Maybe)
      put(*Maybe);
  }
  template <typename T> void put(const T &Value) {
    if constexpr (std::is_scalar_v<T>)
      put(static_cast<uint64_t>(Value));
    else
      std::apply([this](const auto &...Field) { (this->put(Field), ...); }, Value.fields());
  }

  std::string finish(StringRef Kind) const;

private:
  PathMap Map;
  llvm::DenseMap<Name, uint32_t> Numbers;
  llvm::DenseMap<Name, Name> Mapped;
  std::string Strings;
  std::string Values;
};

/// After the first fault it yields zeros, so that callers check once, in `finish`.
class Decoder {
public:
  explicit Decoder(PathMap Map) : Map(Map) {}

  Error open(StringRef Bytes, StringRef Kind);

  void get(Name &Text);
  void get(Path &File);
  void get(std::string &Text);
  template <typename T> void get(std::vector<T> &List) {
    // Every item takes a byte or more, which bounds what a damaged count can allocate.
    uint64_t Count = number(Rest.size());
    List.reserve(std::min<uint64_t>(Count, 4096));
    while (Count-- > 0 && !Damaged)
      get(List.emplace_back());
  }
  template <typename T> void get(std::optional<T> &Maybe) {
    if (number(1))
      get(Maybe.emplace());
  }
  template <typename T> void get(T &Value) {
    if constexpr (std::is_enum_v<T>)
      Value = static_cast<T>(number(static_cast<uint64_t>(T::Last)));
    else if constexpr (std::is_unsigned_v<T>)
      Value = static_cast<T>(number(std::numeric_limits<T>::max()));
    else
      std::apply([this](auto &...Field) { (this->get(Field), ...); }, Value.fields());
  }

  Error finish() const;

private:
  uint64_t number(uint64_t Limit);
  StringRef bytes();

  PathMap Map;
  StringRef Rest;
  std::vector<Name> Names;
  llvm::DenseMap<Name, Path> Mapped;
  bool Damaged = false;
};

/// The bytes of a file that holds `Value`. `Kind` says what it is, such as "index". Equal values
/// give equal bytes.
template <typename T> std::string encode(StringRef Kind, const T &Value, PathMap Map = nullptr) {
  Encoder Out(Map);
  Out.put(Value);
  return Out.finish(Kind);
}

/// The inverse of `encode`. An error's text, such as "it is cut short", lacks the file's name.
template <typename T> Expected<T> decode(StringRef Kind, StringRef Bytes, PathMap Map = nullptr) {
  Decoder In(Map);
  if (Error Failed = In.open(Bytes, Kind))
    return Failed;
  T Value;
  In.get(Value);
  if (Error Failed = In.finish())
    return Failed;
  return Value;
}

} // namespace catscan
