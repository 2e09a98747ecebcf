#include "Extract/Replay/BoundaryTracker.h"

namespace catscan::replay {

namespace tok = clang::tok;

void BoundaryTracker::onObjCKeyword(tok::ObjCKeywordKind Keyword) {
  switch (Keyword) {
  case tok::objc_class:
    NextName = Expecting::ClassList;
    break;
  case tok::objc_protocol:
    NextName = Expecting::ProtocolList;
    break;
  case tok::objc_interface:
    NextName = Expecting::Class;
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

void BoundaryTracker::onListToken(const clang::Token &Next) {
  if (NextName == Expecting::ClassList) {
    Angles += Next.is(tok::less) - Next.is(tok::greater) - (2 * Next.is(tok::greatergreater));
    if (Next.is(tok::identifier) && Angles == 0)
      Identifiers.declaresClass(*Next.getIdentifierInfo());
    else if (Next.is(tok::semi))
      NextName = Expecting::Nothing;
  } else if (Next.is(tok::identifier)) {
    Identifiers.declaresProtocol(*Next.getIdentifierInfo());
  } else if (Next.isNot(tok::comma)) {
    // Neither `@protocol A;` nor `@protocol(A)` has an @end.
    InContainer |= !Next.isOneOf(tok::semi, tok::l_paren);
    NextName = Expecting::Nothing;
  }
}

void BoundaryTracker::onName(const clang::Token &Next) {
  if (Next.is(tok::identifier) && NextName == Expecting::Tag)
    Identifiers.namesTag(*Next.getIdentifierInfo());
  else if (Next.is(tok::identifier))
    Identifiers.declaresClass(*Next.getIdentifierInfo());
  NextName = Expecting::Nothing;
}

void BoundaryTracker::onToken(const clang::Token &Next) {
  if (Next.isAnnotation())
    return;
  if (NextName == Expecting::ClassList || NextName == Expecting::ProtocolList)
    onListToken(Next);
  else if (NextName != Expecting::Nothing)
    onName(Next);

  if (std::exchange(Last, Next.getKind()) == tok::at)
    onObjCKeyword(Next.getObjCKeywordID());
  else if (Next.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum))
    NextName = Expecting::Tag;
  // A message or a property may resolve to a method from any module.
  else if (Depth > 0 && Next.isOneOf(tok::l_square, tok::period))
    Clang.requireAll();
  Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
}

bool BoundaryTracker::isBetweenDeclarations() const {
  return Depth == 0 && !InContainer &&
         (Last == tok::semi ||
          (Last == tok::r_brace && Clang.getSema().CurContext->isFunctionOrMethod()));
}

} // namespace catscan::replay
