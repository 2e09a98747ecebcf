#include "Extract/Replay/Outline.h"

namespace catscan::replay {

namespace tok = clang::tok;

void Outline::seeKeyword(tok::ObjCKeywordKind Keyword) {
  switch (Keyword) {
  case tok::objc_class:
    Want = Expecting::ClassList;
    break;
  case tok::objc_protocol:
    Want = Expecting::ProtocolList;
    break;
  case tok::objc_interface:
    Want = Expecting::Class;
    InContainer = true;
    break;
  case tok::objc_implementation:
    Clang.requireAll();
    InContainer = true;
    break;
  case tok::objc_end:
    InContainer = false;
    Last = tok::semi;
    break;
  default:
    break;
  }
}

void Outline::seeInList(const clang::Token &Next) {
  if (Want == Expecting::ClassList) {
    Angles += Next.is(tok::less) - Next.is(tok::greater) - (2 * Next.is(tok::greatergreater));
    if (Next.is(tok::identifier) && Angles == 0)
      Known.declaresClass(*Next.getIdentifierInfo());
    else if (Next.is(tok::semi))
      Want = Expecting::Nothing;
  } else if (Next.is(tok::identifier)) {
    Known.declaresProtocol(*Next.getIdentifierInfo());
  } else if (Next.isNot(tok::comma)) {
    // Neither `@protocol A;` nor `@protocol(A)` has an @end.
    InContainer |= !Next.isOneOf(tok::semi, tok::l_paren);
    Want = Expecting::Nothing;
  }
}

void Outline::see(const clang::Token &Next) {
  if (Next.isAnnotation())
    return;
  if (Want == Expecting::ClassList || Want == Expecting::ProtocolList)
    seeInList(Next);
  else if (Expecting What = std::exchange(Want, Expecting::Nothing);
           What != Expecting::Nothing && Next.is(tok::identifier))
    What == Expecting::Tag ? Known.namesTag(*Next.getIdentifierInfo())
                           : Known.declaresClass(*Next.getIdentifierInfo());

  if (std::exchange(Last, Next.getKind()) == tok::at)
    seeKeyword(Next.getObjCKeywordID());
  else if (Next.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum))
    Want = Expecting::Tag;
  // A message or a property may resolve to a method from any module.
  else if (Depth > 0 && Next.isOneOf(tok::l_square, tok::period))
    Clang.requireAll();
  Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
}

bool Outline::isBetweenDeclarations() const {
  return Depth == 0 && !InContainer &&
         (Last == tok::semi ||
          (Last == tok::r_brace && Clang.getSema().CurContext->isFunctionOrMethod()));
}

} // namespace catscan::replay
