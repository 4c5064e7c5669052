// Most of a source is words, numbers, punctuation and comments that no macro touches. This reads
// such text at a third of the cost of asking Clang for each token. It knows only what is beyond
// doubt, and stops before anything else: a directive, a macro other than an alias, a string, a
// spliced line, or a cause for a warning.

#ifndef PASSES_PARSE_HLSL_LEX_PLAIN_TEXT_H_
#define PASSES_PARSE_HLSL_LEX_PLAIN_TEXT_H_

#include <cstddef>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/known_runs.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/lex/words.h"

namespace weft::hlsl {

// Appends the tokens at the start of `text`, which is the rest of a file and has a zero after it.
// `first` gives the position of `text` and the orientation of matrices. `known` is kept from call
// to call. `expand` gets each token that names a macro, and returns whether it has made it the
// macro's only token. Returns the number of bytes up to the end of the last token.
size_t ReadPlainText(llvm::StringRef text, const Token& first, Words& words, KnownRuns& known,
                     llvm::function_ref<bool(Token&)> expand, std::vector<Token>& tokens);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_PLAIN_TEXT_H_
