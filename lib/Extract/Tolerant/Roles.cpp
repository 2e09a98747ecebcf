#include "Extract/Tolerant/Roles.h"

#include "llvm/ADT/StringExtras.h"

namespace catscan {
namespace {

bool looksLikeClass(StringRef Word) {
  Word = Word.ltrim('_');
  return !Word.empty() && llvm::isUpper(Word.front()) && !looksLikeMacro(Word);
}

/// Whether only a type can follow the token before `I`.
bool followsSpecifier(const Tokens &In, size_t I) {
  return isQualifier(In[I - 1]) ||
         In.is(I - 1, tok::kw_typedef, tok::kw_static, tok::kw_extern, tok::kw_inline,
               tok::kw___bridge, tok::kw___bridge_transfer, tok::kw___bridge_retained) ||
         (In.is(I - 1, tok::colon) && (In.is(I - 2, tok::kw_enum) || In.is(I - 3, tok::kw_enum))) ||
         (In.is(I - 1, tok::caret) && In.is(I + 1, tok::l_paren, tok::l_brace)) ||
         In.directive(I - 3) == tok::objc_encode;
}

/// `(T)x`, as against `if (x) y`, `f(x)` and `[a b:(x) c:y]`.
bool isCast(const Tokens &In, size_t I) {
  size_t Open = I - 1 - In.is(I - 1, tok::identifier);
  return In.is(Open, tok::l_paren) && !In.is(Open - 1, tok::at) && !In.is(I + 3, tok::colon) &&
         In.is(I + 1, tok::r_paren) &&
         In.word(Open - 1).empty() != In.is(Open - 1, tok::kw_return) &&
         (!In.word(I + 2).empty() || In[I + 2].isLiteral() ||
          In.is(I + 2, tok::l_paren, tok::l_brace, tok::l_square, tok::at, tok::caret));
}

/// `T (^name)(...)` or `T (*)(...)`.
bool returnsFromBlock(const Tokens &In, size_t I) {
  return In.opensPointer(I + 1) && In.is(In.after(I + 1), tok::l_paren);
}

} // namespace

Role roleAt(const Tokens &In, size_t I, bool IsType) {
  size_t Next = In.afterAngles(I + 1);
  if (In.is(Next, tok::coloncolon))
    return Role::Namespace;
  bool Capital = looksLikeClass(In.word(I));
  bool Specified = IsType || followsSpecifier(In, I);
  if (In.is(I - 1, tok::l_square) && !In.word(Next).empty())
    return Capital ? Role::Class : Role::Value;

  while (isQualifier(In[Next]))
    ++Next;
  if (In.is(Next, tok::star)) {
    bool Declares = In.is(I - 1, tok::semi, tok::l_brace, tok::r_brace) ||
                    In.is(Next + 1, tok::r_paren, tok::star, tok::comma, tok::greater,
                          tok::greatergreater, tok::kw___attribute) ||
                    isQualifier(In[Next + 1]) || In.is(Next + 2, tok::equal);
    // After these, `A * b` is a parameter or a property more often than a product.
    bool Likely = Capital &&
                  In.is(I - 1, tok::l_paren, tok::r_paren, tok::comma, tok::identifier) &&
                  In.is(Next + 1, tok::identifier);
    if (Specified || Declares || Likely)
      return Capital ? Role::Class : Role::Type;
    return Role::Value;
  }
  // In `[a b:X c:d]`, a word follows a value.
  bool Named = In.is(Next, tok::identifier) && (!In.is(Next + 1, tok::colon, tok::r_square) ||
                                                In.is(I - 1, tok::semi, tok::l_brace));
  bool Referred = In.is(Next, tok::amp, tok::ampamp) && In.is(Next + 1, tok::r_paren, tok::comma);
  if (Specified || Named || Referred || In.is(Next, tok::kw___attribute) || isCast(In, I) ||
      returnsFromBlock(In, I) ||
      (In.is(I - 1, tok::less, tok::comma) && In.is(Next, tok::greater) &&
       In.is(Next + 1, tok::star, tok::l_paren)))
    return Role::Type;
  return In.is(I + 1, tok::l_paren) ? Role::Function : Role::Value;
}

} // namespace catscan
