#include "passes/parse_hlsl/syntax/symbol_map.h"

#include <algorithm>
#include <utility>

#include "passes/parse_hlsl/syntax/arena.h"

namespace weft::hlsl {

SymbolMap::Entry& SymbolMap::EntryOf(Arena& arena, const Name* name) {
  ++changes_;
  if (2 * size_ == slots_.size()) {
    const size_t count = std::max<size_t>(4 * slots_.size(), 8);
    for (Entry* entry : std::exchange(slots_, arena.NewArray<Entry*>(count))) {
      if (entry != nullptr) SlotOf(entry->name) = entry;
    }
  }
  Entry*& slot = SlotOf(name);
  if (slot == nullptr) {
    slot = arena.NewArray<Entry>(1).data();
    slot->name = name;
    filter_ |= BitOf(name);
    ++size_;
  }
  return *slot;
}

void SymbolMap::Add(Arena& arena, const Name* name, Symbol* symbol) {
  arena.Append(EntryOf(arena, name).symbols, symbol);
}

void SymbolMap::Set(Arena& arena, const Name* name, llvm::ArrayRef<Symbol*> symbols) {
  EntryOf(arena, name).symbols = {};
  for (Symbol* symbol : symbols) Add(arena, name, symbol);
}

}  // namespace weft::hlsl
