// Takes all that a run of the preprocessor gives, as weft's tokens.

#ifndef PASSES_PARSE_HLSL_LEX_TOKENIZER_H_
#define PASSES_PARSE_HLSL_LEX_TOKENIZER_H_

#include <vector>

#include "passes/parse_hlsl/lex/preprocessor_run.h"
#include "passes/parse_hlsl/lex/token.h"
#include "pipeline/core/unit.h"

namespace weft::hlsl {

// The tokens end with Tok::kEnd. With a memo in the unit, headers are read only once.
std::vector<Token> Tokenize(Unit& unit, PreprocessorRun& run, NameTable& names);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_TOKENIZER_H_
