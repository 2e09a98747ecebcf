#include "Model/Unit.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

namespace catscan {

Name withoutOffsets(StringRef Encoding) {
  llvm::SmallString<64> Result;
  int Depth = 0;
  bool Quoted = false;
  for (char C : Encoding) {
    Quoted ^= C == '"';
    if (!Quoted)
      Depth += StringRef("{([").contains(C) - StringRef("})]").contains(C);
    if (Depth > 0 || Quoted || !StringRef("0123456789+-").contains(C))
      Result += C;
  }
  return Result.str();
}

/// Keeps of an encoding what decides how values are passed: one letter per type, and the name of a
/// structure. Qualifiers, signedness, pointees and the kind of object go.
static std::string callingShape(StringRef Encoding) {
  std::string Shape;
  bool Pointee = false;
  while (!Encoding.empty()) {
    char Type = Encoding.front();
    size_t Length = 1;
    if (StringRef("{([").contains(Type)) {
      for (int Depth = 1; Depth > 0 && Length < Encoding.size(); ++Length)
        Depth += StringRef("{([").contains(Encoding[Length]) -
                 StringRef("})]").contains(Encoding[Length]);
    } else if (Encoding.starts_with("@?")) {
      Length = 2;
    } else if (Encoding.starts_with("@\"")) {
      Length = std::min(Encoding.find('"', 2), Encoding.size() - 1) + 1;
    }
    StringRef Whole = Encoding.take_front(Length);
    Encoding = Encoding.drop_front(Length);
    if (StringRef("rnNoORVA").contains(Type) || std::exchange(Pointee, Type == '^'))
      continue;
    if (Type == '{')
      Shape += Whole.take_until([](char C) { return C == '=' || C == '}'; });
    else if (Type == '#' || Type == '*')
      Shape += Type == '#' ? '@' : '^';
    else
      Shape += Type == 'B' ? 'c' : llvm::toLower(Type);
  }
  return Shape;
}

bool encodingsDiffer(const Signature &A, const Signature &B) {
  return !A.Encoding.empty() && !B.Encoding.empty() && A.Encoding != B.Encoding &&
         callingShape(A.Encoding.str()) != callingShape(B.Encoding.str());
}

static std::string spellOwner(Name Class, Name Category, bool IsCategory) {
  return IsCategory ? (Class.str() + "(" + Category.str() + ")").str() : Class.string();
}

static std::string spellMethod(MethodSide Side, StringRef Owner, Name Selector) {
  return (llvm::Twine(sign(Side)) + "[" + Owner + " " + Selector.str() + "]").str();
}

std::string spell(const Implementation &I) { return spellOwner(I.Class, I.Category, I.IsCategory); }

std::string spell(MethodSide Side, Name Class, Name Selector, Name Category) {
  return spellMethod(Side, spellOwner(Class, Category, !Category.empty()), Selector);
}

std::string spell(const Implementation &I, const Method &M) {
  return M.MergedFrom.empty() ? spellMethod(M.Side, spell(I), M.Selector)
                              : spell(M.Side, I.Class, M.Selector, M.MergedFrom);
}

Name classSymbol(Name Class) { return ("_OBJC_CLASS_$_" + Class.str()).str(); }

} // namespace catscan
