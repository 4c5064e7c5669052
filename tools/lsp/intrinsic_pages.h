// An intrinsic has no source, and an editor can only go to a file. So it gets a page of comments
// with its meaning and its forms, in the user's cache folder.

#ifndef TOOLS_LSP_INTRINSIC_PAGES_H_
#define TOOLS_LSP_INTRINSIC_PAGES_H_

#include <optional>

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/types/type.h"
#include "tools/lsp/endpoint.h"

namespace weft::lsp {

// The location of its first form there; nothing if no page can be written. `object` is null unless
// it is a method.
std::optional<json::Value> PageOfIntrinsic(llvm::StringRef name, const hlsl::Type* object);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_INTRINSIC_PAGES_H_
