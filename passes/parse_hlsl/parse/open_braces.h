// A brace that is not closed yet would take in the rest of the file. For an editor, the indentation
// says where it was meant to end:
//
//   float f(bool b) {
//     if (b) {
//       return 1;
//     return 0;      <- a `}` goes before this line
//   }

#ifndef PASSES_PARSE_HLSL_PARSE_OPEN_BRACES_H_
#define PASSES_PARSE_HLSL_PARSE_OPEN_BRACES_H_

#include <vector>

#include "passes/parse_hlsl/lex/reporter.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

// Reports each brace that it closes. It changes nothing unless some brace is never closed.
void CloseOpenBraces(std::vector<Token>& tokens, Reporter& reporter);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_OPEN_BRACES_H_
