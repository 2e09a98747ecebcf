#include "Load/CompareParses.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

/// The way to the first difference between unequal values, by the numbers of fields and items.
template <typename T> static std::string difference(const T &A, const T &B) {
  if constexpr (std::is_base_of_v<Name, T> || std::is_same_v<T, std::string>) {
    return text(": '{0}' or '{1}'", A, B);
  } else if constexpr (std::is_scalar_v<T>) {
    return text(": {0} or {1}", static_cast<uint64_t>(A), static_cast<uint64_t>(B));
  } else if constexpr (requires { A.size(); }) {
    auto [InA, InB] = std::ranges::mismatch(A, B);
    return InA == A.end() || InB == B.end()
               ? text(": {0} or {1} items", A.size(), B.size())
               : text("[{0}]{1}", InA - A.begin(), difference(*InA, *InB));
  } else if constexpr (requires { A.has_value(); }) {
    return A && B ? difference(*A, *B) : ": present or absent";
  } else {
    std::string Way;
    auto Try = [&](size_t Index, const auto &X, const auto &Y) {
      if (Way.empty() && X != Y)
        Way = text(".{0}{1}", Index, difference(X, Y));
    };
    [&]<size_t... I>(std::index_sequence<I...>) {
      (Try(I, std::get<I>(A.fields()), std::get<I>(B.fields())), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(A.fields())>>());
    return Way;
  }
}

Error compareParses(const Extraction &Fast, Expected<Extraction> Plain, bool Modules) {
  if (!Plain)
    return makeError("only the plain parser fails: {0}", llvm::toString(Plain.takeError()));
  if (Fast.Facts != Plain->Facts)
    return makeError("the fast and the plain parser differ at unit{0}",
                     difference(Fast.Facts, Plain->Facts));
  // Where Clang looks for a module depends on the order in which modules happen to load.
  auto MayBeModule = [&](Path File) {
    return Modules && llvm::is_contained({"", ".modulemap", ".map", ".framework"},
                                         llvm::sys::path::extension(File.str()));
  };
  for (auto List : {&Reads::Present, &Reads::Absent}) {
    llvm::DenseSet<Name> Noted;
    for (Path File : Fast.Files.*List)
      Noted.insert_range(std::array{File, absolutePath(File.str())});
    for (Path File : Plain->Files.*List)
      if (!Noted.contains(File) && (List == &Reads::Present || !MayBeModule(File)))
        return makeError("the fast parser does not depend on {0}", File);
  }
  return Error::success();
}

} // namespace catscan
