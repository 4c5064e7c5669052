#include "passes/parse_hlsl/syntax/symbol_map.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/bit.h"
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

// A list has room up to the next power of two. To fill that changes none of its earlier lengths.
void SymbolMap::Add(Arena& arena, const Name* name, Symbol* symbol) {
  Overloads& known = EntryOf(arena, name).symbols;
  auto* room = const_cast<Symbol**>(known.data());
  if (known.empty() || llvm::has_single_bit(known.size())) {
    room = arena.NewArray<Symbol*>(std::max<size_t>(2 * known.size(), 1)).data();
    std::ranges::copy(known, room);
  }
  room[known.size()] = symbol;
  known = {room, known.size() + 1};
}

void SymbolMap::Set(Arena& arena, const Name* name, llvm::ArrayRef<Symbol*> symbols) {
  EntryOf(arena, name).symbols = {};
  for (Symbol* symbol : symbols) Add(arena, name, symbol);
}

}  // namespace weft::hlsl
