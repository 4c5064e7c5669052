// Cuts tokens into the declarations of namespaces, by brackets and semicolons alone. That is a
// guess, which the parser has to confirm.

#ifndef PASSES_PARSE_HLSL_PARSE_PIECES_H_
#define PASSES_PARSE_HLSL_PARSE_PIECES_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

struct Piece {
  enum class Kind : uint8_t {
    kDeclaration,
    kOpening,  // `namespace A {`
    kClosing,  // its `}`
  };

  Kind kind = Kind::kDeclaration;
  TokenIndex begin = 0;
  TokenIndex end = 0;
};

// The pieces cover all but the last token, which is Tok::kEnd.
std::vector<Piece> CutIntoPieces(llvm::ArrayRef<Token> tokens);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PIECES_H_
