// Follows the tokens on their way to the parser, to know when it is between declarations.
#pragma once

#include "Extract/Replay/BindingTable.h"

namespace catscan::replay {

class BoundaryTracker {
public:
  BoundaryTracker(ModuleGate &Clang, BindingTable &Identifiers)
      : Clang(Clang), Identifiers(Identifiers) {}

  /// Also tells `BindingTable` what an identifier is about to be used for.
  void onToken(const clang::Token &Next);

  /// Whether the last token ended a file-scope declaration.
  bool isBetweenDeclarations() const;

  /// The parser has finished that declaration.
  void finishDeclaration() { Last = clang::tok::semi; }

private:
  /// What the next identifier would name.
  enum class Expecting : uint8_t { Nothing, Tag, Class, ClassList, ProtocolList };

  void onObjCKeyword(clang::tok::ObjCKeywordKind Keyword);
  void onName(const clang::Token &Next);
  void onListToken(const clang::Token &Next);

  ModuleGate &Clang;
  BindingTable &Identifiers;
  clang::tok::TokenKind Last = clang::tok::semi;
  Expecting NextName = Expecting::Nothing;
  int Depth = 0;
  int Angles = 0;
  bool InContainer = false;
};

} // namespace catscan::replay
