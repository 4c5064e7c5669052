#include "passes/parse_hlsl/syntax/symbol_map.h"

#include <algorithm>
#include <utility>

#include "passes/parse_hlsl/syntax/arena.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

SymbolMap::Entry& SymbolMap::EntryOf(Arena& arena, const Name* name) {
  ++changes_;
  if (2 * size_ == slots_.size()) {
    const size_t count = std::max<size_t>(4 * slots_.size(), 8);
    for (const Entry& entry : std::exchange(slots_, arena.NewArray<Entry>(count))) {
      if (entry.name != nullptr) SlotOf(entry.name) = entry;
    }
  }
  Entry& slot = SlotOf(name);
  if (slot.name == nullptr) {
    slot.name = name;
    filter_ |= BitOf(name);
    ++size_;
  }
  return slot;
}

void SymbolMap::Add(Arena& arena, const Name* name, Symbol* symbol) {
  Overloads& symbols = EntryOf(arena, name).symbols;
  if (symbols.empty() && symbol->self == symbol) {
    symbols = Overloads(&symbol->self, 1);
  } else {
    arena.Append(symbols, symbol);
  }
}

void SymbolMap::Set(Arena& arena, const Name* name, llvm::ArrayRef<Symbol*> symbols) {
  EntryOf(arena, name).symbols = {};
  for (Symbol* symbol : symbols) Add(arena, name, symbol);
}

}  // namespace weft::hlsl
