// Parameter packs. A template is read anew for each instance, and so is what `...` follows, once
// for each element of the packs in it:
//
//   f(g(values)...)      reads `g(values)` with `values` as the first element, then as the second

#ifndef PASSES_PARSE_HLSL_PARSE_PACKS_H_
#define PASSES_PARSE_HLSL_PARSE_PACKS_H_

#include <cstddef>
#include <cstdint>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {

enum class Item : uint8_t {
  kSingle,
  kExpanded,  // to any number of items
  kPattern,   // one item that `...` follows, in a signature whose packs are not known yet
};

// `read` reads an item and keeps it, and `forget` drops the last that was kept.
Item ExpandItem(Parser& p, llvm::function_ref<void()> read, llvm::function_ref<void()> forget);

// Appends to `items` what `read` gives for the next item of a list.
template <typename Items, typename Read>
Item ParseItem(Parser& p, Items& items, Read read) {
  if (p.Has(kHlsl202y)) {
    return ExpandItem(p, [&] { items.push_back(read()); }, [&] { items.pop_back(); });
  }
  items.push_back(read());
  return Item::kSingle;
}

// What follows `sizeof` in `sizeof...(pack)`.
Expr* ParsePackSize(Parser& p);

// Whether the parentheses at the cursor hold a fold, such as `(values + ...)`.
bool AtFold(Parser& p);
Expr* ParseFold(Parser& p);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PACKS_H_
