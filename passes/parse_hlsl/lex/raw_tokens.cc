#include "passes/parse_hlsl/lex/raw_tokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace weft::hlsl {
namespace {

RawToken::Kind KindOf(const clang::Token& token, llvm::StringRef text) {
  using enum RawToken::Kind;
  if (token.is(clang::tok::raw_identifier)) return kWord;
  if (token.is(clang::tok::numeric_constant)) return kNumber;
  if (token.is(clang::tok::comment) || text.starts_with("/*")) return kComment;
  // One that is not closed is of no kind to Clang.
  return token.isLiteral() || text.starts_with("\"") || text.starts_with("'") ? kString
                                                                              : kPunctuator;
}

}  // namespace

std::vector<RawToken> RawTokens(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = true;
  language.LineComment = true;
  // A raw lexer needs no file, so a location is simply an offset from this one.
  const auto start = clang::SourceLocation::getFromRawEncoding(1);
  clang::Lexer lexer(start, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  std::vector<RawToken> tokens;
  bool in_directive = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const unsigned offset = token.getLocation().getRawEncoding() - start.getRawEncoding();
    const llvm::StringRef spelled = llvm::StringRef(text).substr(offset, token.getLength());
    if (token.isAtStartOfLine()) in_directive = token.is(clang::tok::hash);
    tokens.push_back(
        {KindOf(token, spelled), token.isAtStartOfLine(), in_directive, offset, spelled});
  }
  return tokens;
}

}  // namespace weft::hlsl
