#include "Extract/Bodies.h"

#include "clang/AST/DeclObjC.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace catscan {

/// A hash of the tokens as written, without spaces and comments. 0 for code that a macro wrote.
static uint64_t hashTokens(clang::SourceRange Range, const clang::ASTContext &Context) {
  if (Range.isInvalid() || Range.getBegin().isMacroID() || Range.getEnd().isMacroID())
    return 0;
  const clang::SourceManager &Sources = Context.getSourceManager();
  auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  StringRef Text = Sources.getBufferData(File);
  clang::Lexer Lex(Sources.getLocForStartOfFile(File), Context.getLangOpts(), Text.begin(),
                   Text.begin() + Begin, Text.end());
  std::string Tokens;
  for (clang::Token Token; !Lex.LexFromRawLexer(Token) && Token.getLocation() < Range.getEnd();)
    Tokens.append(Lex.getBufferLocation() - Token.getLength(), Token.getLength()).push_back(' ');
  return llvm::xxh3_64bits(Tokens) | 1;
}

Body BodyReader::read(const clang::ObjCMethodDecl &Method) {
  // Only categories' bodies are ever compared.
  if (!Method.hasBody() || !llvm::isa<clang::ObjCCategoryImplDecl>(Method.getDeclContext()))
    return {};
  return {hashTokens(Method.getBody()->getSourceRange(), File.context())};
}

UnitCode BodyReader::finish(ArrayRef<const clang::Decl *> /*Decls*/) { return {}; }

} // namespace catscan
