#include "Extract/Tolerant/TokenWriter.h"

#include "clang/Lex/Preprocessor.h"

namespace catscan {
namespace {

bool isTypeKeyword(const clang::Token &Token) {
  return Token.isOneOf(tok::kw_void, tok::kw_char, tok::kw_short, tok::kw_int, tok::kw_long,
                       tok::kw_float, tok::kw_double, tok::kw_signed, tok::kw_unsigned,
                       tok::kw_bool, tok::kw__Bool, tok::kw_wchar_t, tok::kw_char16_t,
                       tok::kw_char32_t, tok::kw___int128, tok::kw__Float16, tok::kw_typeof,
                       tok::kw_decltype, tok::kw_auto, tok::kw___auto_type, tok::kw__Atomic);
}

/// The words that Objective-C allows in front of a method's type.
bool isMethodQualifier(StringRef Word) {
  return llvm::is_contained({"nullable", "nonnull", "null_unspecified", "in", "out", "inout",
                             "oneway", "bycopy", "byref"},
                            Word);
}

} // namespace

size_t TokenWriter::copy(size_t Begin, size_t End) {
  End = std::min(End, In.end());
  if (Begin < End)
    llvm::append_range(Out, In.all().slice(Begin, End - Begin));
  return End;
}

void TokenWriter::add(tok::TokenKind Kind) {
  clang::Token Added;
  Added.startToken();
  Added.setKind(Kind);
  Added.setLocation((Out.empty() ? In[0] : Out.back()).getLocation());
  Out.push_back(Added);
}

void TokenWriter::addWord(StringRef Word, clang::SourceLocation Where) {
  add(tok::identifier);
  Out.back().setIdentifierInfo(PP.getIdentifierInfo(Word));
  Out.back().setLocation(Where);
}

void TokenWriter::addEnd() {
  add(tok::at);
  addWord("end", Out.back().getLocation());
}

void TokenWriter::declaration(TokenRange Range) {
  bool IsPlainC = !PP.getSourceManager().isInSystemHeader(In[Range.Begin].getLocation());
  for (size_t I = Range.Begin; IsPlainC && I < Range.End; I = In.after(I))
    IsPlainC = !In.is(I, tok::kw_template, tok::kw_using, tok::kw_class, tok::kw_operator,
                      tok::kw_namespace, tok::coloncolon, tok::arrow);
  if (IsPlainC)
    declarator(Range, /*Named=*/true, /*Member=*/false);
  else
    copy(Range.Begin, Range.End);
}

void TokenWriter::memberType(TokenRange Range, bool Named) {
  while (!Named && Range.Begin < Range.End && isMethodQualifier(In.word(Range.Begin)))
    Range.Begin = copy(Range.Begin, Range.Begin + 1);
  declarator(Range, Named, /*Member=*/true);
}

void TokenWriter::declarator(TokenRange Range, bool Named, bool Member) {
  Progress Seen;
  size_t I = Range.Begin;
  while (I < Range.End && !In.is(I, tok::equal)) {
    if (In.is(I, tok::kw___attribute, tok::kw_asm, tok::kw_alignas) || isTypeKeyword(In[I])) {
      bool Operand = In.is(I, tok::kw___attribute, tok::kw_asm, tok::kw_alignas, tok::kw_typeof,
                           tok::kw_decltype, tok::kw__Atomic) &&
                     In.is(I + 1, tok::l_paren);
      Seen.HasType |= isTypeKeyword(In[I]) && (Operand || !In.is(I, tok::kw__Atomic));
      I = copy(I, Operand ? In.after(I + 1) : I + 1);
    } else if (In.is(I, tok::identifier, tok::coloncolon)) {
      I = identifier(I, Range.End, Named, Member, Seen);
    } else if (In.is(I, tok::colon)) {
      // The width of a bit-field, or the type under an enumeration.
      size_t End = I;
      while (End < Range.End && !In.is(End, tok::l_brace, tok::comma) &&
             (End < I + 2 || !In.is(End, tok::identifier)))
        End = In.after(End);
      Seen.HasType = true;
      I = copy(I, End);
    } else {
      Seen.HasType |= In.is(I, tok::l_brace);
      Seen.HasName = (Seen.HasName || In.is(I, tok::l_paren)) && !In.is(I, tok::comma);
      I = group(I);
    }
  }
  copy(I, Range.End);
}

/// Counts the words from `I` that could be the type or the name of a declaration.
size_t TokenWriter::wordsFrom(size_t I, size_t End, bool Named) const {
  // Real declarations are far shorter. The limit keeps the work linear.
  End = std::min(End, I + 1000);
  size_t Count = 0;
  for (; I < End && !In.is(I, tok::equal, tok::comma, tok::colon); I = In.after(I)) {
    if (size_t Next = In.afterAngles(I); Next != I)
      I = Next - 1;
    else if (In.is(I, tok::coloncolon))
      ++I;
    else if (isTypeKeyword(In[I]) || In.is(I, tok::kw_struct, tok::kw_enum, tok::kw_union))
      Count += 2;
    else if (In.is(I, tok::identifier))
      Count += !looksLikeMacro(In.word(I));
    else if (In.is(I, tok::l_paren))
      Count += Named && In.opensPointer(I);
  }
  return Count;
}

size_t TokenWriter::identifier(size_t I, size_t End, bool Named, bool Member, Progress &Seen) {
  bool Called = In.is(I + 1, tok::l_paren) && !In.opensPointer(I + 1);
  size_t Next = Called ? In.after(I + 1) : I + 1;
  if (!Seen.HasType) {
    // A declaration has one type and one name, so a word with both of them behind it is neither.
    bool Tag = In.is(I - 1, tok::kw_struct, tok::kw_enum, tok::kw_union);
    if (Tag && In.is(Next, tok::identifier) && In.is(Next + 1, tok::l_brace, tok::colon) &&
        looksLikeMacro(In.word(I))) {
      Seen.HasType = true;
      return copy(Next, Next + 1);
    }
    if (!Tag && !In.is(I + 1, tok::coloncolon, tok::less, tok::star) &&
        !In.is(I, tok::coloncolon) && wordsFrom(Next, End, Named) > (Named ? 1 : 0))
      return Next;
    Seen.HasType = true;
    size_t Star = I;
    while (Member && Star < End && !In.is(Star, tok::star))
      Star = In.after(Star);
    if (Member && Star >= End && !Tag && !In.is(I + 1, tok::less, tok::coloncolon))
      ValueTypes.insert(In[I].getIdentifierInfo());
    if (!Called || !(Member || looksLikeMacro(In.word(I))))
      return qualifiedName(I, Member);
    addWord(UnknownTypeName, In[I].getLocation());
    return Next;
  }
  if (Seen.HasName || !Named ||
      (looksLikeMacro(In.word(I)) &&
       ((Called && In.is(I - 1, tok::r_brace)) || wordsFrom(Next, End, Named) > 0)))
    return Next;
  Seen.HasName = true;
  return copy(I, I + 1);
}

size_t TokenWriter::qualifiedName(size_t I, bool Member) {
  size_t End = In.is(I, tok::coloncolon) ? I : In.afterAngles(I + 1);
  while (In.is(End, tok::coloncolon))
    End = In.afterAngles(End + 2);
  // The namespace may be in a missing header, and Clang gives up a property of such a type.
  if (!Member ||
      llvm::none_of(llvm::seq(I, End), [&](size_t At) { return In.is(At, tok::coloncolon); })) {
    TypeNames.insert(In[I].getIdentifierInfo());
    return copy(I, End);
  }
  addWord(UnknownTypeName, In[I].getLocation());
  return End;
}

/// Copies a token or what it opens, without the macros around a block's `^` and after enumerators.
size_t TokenWriter::group(size_t Begin) {
  size_t End = In.after(Begin);
  for (size_t I = Begin; I < End; ++I) {
    bool BeforeCaret = In.is(I - 1, tok::l_paren) && In.is(I + 1, tok::caret);
    bool AfterCaret = In.is(I - 1, tok::caret) && In.is(I - 2, tok::l_paren, tok::identifier) &&
                      In.is(I + 1, tok::identifier);
    bool AfterEnumerator = In.is(Begin, tok::l_brace) && In.is(I - 1, tok::identifier) &&
                           In.is(I - 2, tok::comma, tok::l_brace) &&
                           !In.is(I + 1, tok::semi, tok::l_square);
    bool Macro = (BeforeCaret || AfterCaret || AfterEnumerator) && In.is(I, tok::identifier) &&
                 looksLikeMacro(In.word(I));
    if (In.is(Begin, tok::l_paren) && In.is(I, tok::identifier) && In.is(I + 1, tok::star) &&
        In.is(I - 1, tok::l_paren, tok::comma))
      TypeNames.insert(In[I].getIdentifierInfo());
    if (!Macro)
      Out.push_back(In[I]);
    else if (In.is(I + 1, tok::l_paren))
      I = In.after(I + 1) - 1;
  }
  return End;
}

size_t TokenWriter::propertyAttributes(TokenRange Range) {
  // Ownership changes no method, while Clang rejects it on a type that is not known as an object.
  for (size_t I = Range.Begin; I < Range.End; ++I) {
    StringRef Word = In.is(I - 1, tok::equal) ? "" : In.word(I);
    if (llvm::is_contained({"copy", "strong", "retain", "weak"}, Word) ||
        (!Word.empty() && !llvm::isLower(Word.front())) ||
        (Word.contains('_') && !Word.starts_with("null_")))
      addWord("assign", In[I].getLocation());
    else
      Out.push_back(In[I]);
  }
  return Range.End;
}

bool TokenWriter::body(TokenRange Range) {
  size_t Start = Out.size();
  int Depth = 0;
  for (size_t I = Range.Begin; I < Range.End; ++I) {
    Depth += In.is(I, tok::l_brace) - In.is(I, tok::r_brace);
    // Such as @weakify(self), from a header that is missing.
    if (In.is(I, tok::at) && In.is(I + 1, tok::identifier) && In.is(I + 2, tok::l_paren) &&
        In.directive(I) == tok::objc_not_keyword &&
        In.is(I - 1, tok::semi, tok::l_brace, tok::r_brace, tok::r_paren)) {
      // Any other may do anything, so its name stays as a statement for the audit to find.
      StringRef Word = In.word(I + 1);
      if (!Word.ends_with("ify") && !Word.contains_insensitive("weak") &&
          !Word.contains_insensitive("strong")) {
        Out.push_back(In[I + 1]);
        add(tok::semi);
      }
      I = In.after(I + 2) - 1;
    } else {
      Out.push_back(In[I]);
    }
  }
  if (Depth == 0)
    return true;
  Out.resize(Start + 1);
  add(tok::r_brace);
  return false;
}

} // namespace catscan
