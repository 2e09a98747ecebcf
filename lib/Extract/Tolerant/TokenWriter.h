// Copies tokens for token repair, leaving out the unknown macros inside one declaration or body.
#pragma once

#include "Extract/Tolerant/Tokens.h"

#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace catscan {

/// Stands where a type was written that cannot be understood.
inline constexpr llvm::StringLiteral UnknownTypeName = "__catscan_unknown_type";

class TokenWriter {
public:
  TokenWriter(const Tokens &In, clang::Preprocessor &PP, std::vector<clang::Token> &Out)
      : In(In), PP(PP), Out(Out) {}

  /// Copies tokens as they are, and returns `End`.
  size_t copy(size_t Begin, size_t End);

  /// Adds punctuation, in the place of the last token.
  void add(tok::TokenKind Kind);
  /// Adds `@end`.
  void addEnd();

  /// A C declaration without its semicolon, or a function without its body.
  void declaration(TokenRange Range);

  /// The type of a method's result or parameter or, if `Named`, the type and names of a property or
  /// an instance variable.
  void memberType(TokenRange Range, bool Named);

  /// A property's attributes, with their parentheses. Returns the place after them.
  size_t propertyAttributes(TokenRange Range);

  /// A block of statements, with its braces. False if they do not balance; it is then left empty.
  bool body(TokenRange Range);

  /// The names that stood where only a type can.
  llvm::DenseSet<const clang::IdentifierInfo *> TypeNames;
  /// Those of them that a member has without a `*`.
  llvm::DenseSet<const clang::IdentifierInfo *> ValueTypes;

private:
  struct Progress {
    bool HasType = false;
    bool HasName = false;
  };

  void addWord(StringRef Word, clang::SourceLocation Where);
  void declarator(TokenRange Range, bool Named, bool Member);
  size_t identifier(size_t I, size_t End, bool Named, bool Member, Progress &Seen);
  size_t qualifiedName(size_t I, bool Member);
  size_t wordsFrom(size_t I, size_t End, bool Named) const;
  size_t group(size_t I);

  const Tokens &In;
  clang::Preprocessor &PP;
  std::vector<clang::Token> &Out;
};

} // namespace catscan
