// The parentheses and square brackets of a statement that is half typed, and so has no tree.

#ifndef TOOLS_LSP_BRACKETS_H_
#define TOOLS_LSP_BRACKETS_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "tools/lsp/text.h"

namespace weft::lsp {

struct OpenBracket {
  const RawToken* token;
  const RawToken* callee;  // the name before a parenthesis, or null
  unsigned commas;         // that stand directly in it
};

// Those that the tokens' last statement leaves open, the innermost first. `is_template` tells
// whether a `<` after a name opens arguments, whose commas do not count.
std::vector<OpenBracket> OpenBrackets(
    llvm::ArrayRef<RawToken> tokens,
    llvm::function_ref<bool(const RawToken&)> is_template = nullptr);

// What the rest of the statement lacks to close them.
std::string MissingClosers(llvm::ArrayRef<OpenBracket> open, llvm::ArrayRef<RawToken> rest);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_BRACKETS_H_
