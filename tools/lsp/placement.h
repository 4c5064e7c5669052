// Where a declaration ends up in the module, in words: its binding, its offset or its location.

#ifndef TOOLS_LSP_PLACEMENT_H_
#define TOOLS_LSP_PLACEMENT_H_

#include <string>
#include <vector>

#include "passes/parse_hlsl/syntax/symbols.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

// A line for each fact.
std::vector<std::string> PlacementOf(Query& query, hlsl::Symbol& symbol);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_PLACEMENT_H_
