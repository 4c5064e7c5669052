#include "passes/parse_hlsl/parse/pieces.h"

namespace weft::hlsl {
namespace {

const Token* SkipBalanced(const Token* token, const Token* last) {
  int depth = 0;
  do {
    depth += DepthChange(token++->kind);
  } while (depth > 0 && token != last);
  return token;
}

const Token* EndOfDeclaration(const Token* token, const Token* last) {
  bool has_body = false;  // so that its braces end it, unlike those of a struct or an initializer
  while (token != last && token->kind != Tok::kRightBrace) {
    const Tok kind = token->kind;
    has_body |= kind == Tok::kCbuffer || kind == Tok::kTbuffer || kind == Tok::kLeftParen;
    if (kind == Tok::kEqual) has_body = false;
    token = SkipBalanced(token, last);
    if (kind == Tok::kSemicolon || (kind == Tok::kLeftBrace && has_body)) break;
  }
  while (token->kind == Tok::kSemicolon) ++token;
  return token;
}

// Null if it is none.
const Token* EndOfOpening(const Token* token) {
  if (token->kind != Tok::kNamespace) return nullptr;
  do {
    ++token;
  } while (token->kind == Tok::kIdentifier || token->kind == Tok::kColonColon);
  return token->kind == Tok::kLeftBrace ? token + 1 : nullptr;
}

}  // namespace

std::vector<Piece> CutIntoPieces(llvm::ArrayRef<Token> tokens) {
  std::vector<Piece> pieces;
  for (const Token* token = tokens.begin(); token != &tokens.back();) {
    Piece piece = {.begin = static_cast<TokenIndex>(token - tokens.begin())};
    if (token->kind == Tok::kRightBrace) {
      piece.kind = Piece::Kind::kClosing;
      do {
        ++token;
      } while (token->kind == Tok::kSemicolon);
    } else if (const Token* end = EndOfOpening(token)) {
      piece.kind = Piece::Kind::kOpening;
      token = end;
    } else {
      token = EndOfDeclaration(token, &tokens.back());
    }
    piece.end = token - tokens.begin();
    pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace weft::hlsl
