// Follows the tokens on their way to the parser, to know when it is between declarations.
#pragma once

#include "Extract/Replay/Names.h"

namespace catscan::replay {

class Outline {
public:
  Outline(ModuleGate &Clang, Names &Known) : Clang(Clang), Known(Known) {}

  /// Also tells `Names` what an identifier is about to be used for.
  void see(const clang::Token &Next);

  /// Whether the last token ended a file-scope declaration.
  bool isBetweenDeclarations() const;

  /// The parser has finished that declaration.
  void settle() { Last = clang::tok::semi; }

private:
  /// What the next identifier would name.
  enum class Expecting : uint8_t { Nothing, Tag, Class, ClassList, ProtocolList };

  void seeKeyword(clang::tok::ObjCKeywordKind Keyword);
  void seeInList(const clang::Token &Next);

  ModuleGate &Clang;
  Names &Known;
  clang::tok::TokenKind Last = clang::tok::semi;
  Expecting Want = Expecting::Nothing;
  int Depth = 0;
  int Angles = 0;
  bool InContainer = false;
};

} // namespace catscan::replay
