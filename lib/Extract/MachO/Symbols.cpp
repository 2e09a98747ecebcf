#include "Extract/MachO/Symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace catscan::macho {
namespace {

constexpr llvm::StringLiteral ClassPrefix = "_OBJC_CLASS_$_";
constexpr llvm::StringLiteral SwiftPrefix = "_$s";

/// Reads the identifiers of a Swift symbol, as docs/ABI/Mangling.rst in Swift's source has them.
class SwiftIdentifiers {
public:
  explicit SwiftIdentifiers(StringRef &Rest) : Rest(Rest) {}

  /// Empty if no plain identifier comes next.
  std::string next() {
    // The first identifier again, as in a class that is named after its module.
    if (Rest.consume_front("AA"))
      return First.str();
    std::string Result;
    if (!Rest.consume_front("0"))
      return literal(Result) ? Result : "";
    // Letters stand for earlier words. The last one is a capital, and a 0 says that no text
    // follows.
    for (bool Last = false; !Last;) {
      while (!Last && !Rest.empty() && llvm::isAlpha(Rest.front())) {
        Last = llvm::isUpper(Rest.front());
        size_t Index = llvm::toLower(Rest.front()) - 'a';
        if (Index >= Words.size())
          return "";
        Result += Words[Index];
        Rest = Rest.drop_front();
      }
      if (Rest.consume_front("0"))
        return Last ? Result : "";
      if (!literal(Result))
        return "";
    }
    return Result;
  }

private:
  bool literal(std::string &Result) {
    size_t Length = 0;
    if (Rest.consumeInteger(10, Length) || Length > Rest.size())
      return false;
    StringRef Text = Rest.take_front(Length);
    Rest = Rest.drop_front(Length);
    Result += Text;
    if (First.empty())
      First = Text;
    while (!(Text = Text.ltrim("_0123456789")).empty()) {
      size_t End = 1;
      while (End < Text.size() && Text[End] != '_' &&
             (!llvm::isUpper(Text[End]) || llvm::isUpper(Text[End - 1])))
        ++End;
      if (End > 1)
        Words.push_back(Text.take_front(End));
      Text = Text.drop_front(End);
    }
    return true;
  }

  StringRef &Rest;
  StringRef First;
  std::vector<StringRef> Words;
};

/// `_TtCV4Pets5Outer3Dog` for `4Pets5OuterV3DogC`.
Name swiftRuntimeName(StringRef Mangled) {
  SwiftIdentifiers Identifiers(Mangled);
  std::string Kinds;
  std::string Names;
  auto Append = [&] {
    std::string Identifier = Identifiers.next();
    Names += std::to_string(Identifier.size()) + Identifier;
    return !Identifier.empty();
  };
  if (!Append())
    return {};
  while (!Mangled.empty()) {
    if (!Append() || Mangled.empty() || !StringRef("CVO").contains(Mangled.front()))
      return {};
    Kinds.insert(Kinds.begin(), Mangled.front());
    Mangled = Mangled.drop_front();
  }
  return Kinds.starts_with('C') ? "_Tt" + Kinds + Names : "";
}

} // namespace

bool mayNameClass(StringRef Symbol) {
  // Word substitutions could make a long symbol's name quadratic.
  constexpr size_t MaxSwiftLength = 512;
  return Symbol.starts_with(ClassPrefix) ||
         (Symbol.starts_with(SwiftPrefix) && Symbol.size() < MaxSwiftLength &&
          (Symbol.ends_with("CN") || Symbol.ends_with("CMs")));
}

Name classOfSymbol(StringRef Symbol) {
  if (!mayNameClass(Symbol))
    return {};
  if (Symbol.consume_front(ClassPrefix))
    return Symbol;
  return swiftRuntimeName(Symbol.slice(SwiftPrefix.size(), Symbol.rfind('C') + 1));
}

MethodOrigins::MethodOrigins(ArrayRef<Symbol> Symbols) {
  Origins.reserve(Symbols.size());
  for (const Symbol &S : Symbols) {
    auto [Owner, Rest] = S.Spelling.drop_front(2).split(' ');
    auto [Class, Category] = Owner.split('(');
    Origins.push_back({S.At, S.Spelling[0], Rest.split(']').first, Class, Category.rtrim(')')});
  }
  llvm::sort(Origins, [](const Origin &A, const Origin &B) { return A.owner() < B.owner(); });
}

StringRef MethodOrigins::category(Address Code, MethodSide On, StringRef Class,
                                  StringRef Selector) const {
  // A linker that folds equal functions leaves several symbols at one address. The class's name
  // only settles such ties, since symbols keep the source's name under objc_runtime_name.
  Origin Wanted{Code, sign(On), Selector, Class, {}};
  auto Found = std::ranges::equal_range(Origins, Wanted.method(), {}, &Origin::method);
  if (Found.size() > 1)
    Found = std::ranges::equal_range(Found, Wanted.owner(), {}, &Origin::owner);
  return Found.size() == 1 ? Found.front().Category : "";
}

} // namespace catscan::macho
