// What the names of one scope stand for. Most scopes hold a few names, and most searches pass
// through them without a find, so a search starts with one bit that says "certainly not here".

#ifndef PASSES_PARSE_HLSL_SYNTAX_SYMBOL_MAP_H_
#define PASSES_PARSE_HLSL_SYNTAX_SYMBOL_MAP_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

class Arena;
struct Symbol;

// Several only where they are functions or function templates. The list is in the arena and never
// changes, so it can be kept while the scope grows.
using Overloads = llvm::ArrayRef<Symbol*>;

class SymbolMap {
 public:
  struct Entry {
    const Name* name = nullptr;
    Overloads symbols;
  };

  // What has no name is never found.
  Overloads Find(const Name* name) const {
    return name != nullptr && (filter_ & BitOf(name)) != 0 ? SlotOf(name).symbols : Overloads();
  }
  // In no order.
  auto entries() const {
    return llvm::make_filter_range(llvm::ArrayRef<Entry>(slots_),
                                   [](const Entry& entry) { return !entry.symbols.empty(); });
  }

  void Add(Arena& arena, const Name* name, Symbol* symbol);
  // In place of what the name had.
  void Set(Arena& arena, const Name* name, llvm::ArrayRef<Symbol*> symbols);

 private:
  static uint64_t BitOf(const Name* name) { return uint64_t{1} << name->number % 64; }
  Entry& SlotOf(const Name* name) const {
    for (uint64_t i = name->digest;; ++i) {
      Entry& slot = slots_[i & (slots_.size() - 1)];
      if (slot.name == name || slot.name == nullptr) return slot;
    }
  }
  Entry& EntryOf(Arena& arena, const Name* name);

  uint64_t filter_ = 0;
  llvm::MutableArrayRef<Entry> slots_;  // a power of two of them, at most half of which are in use
  uint32_t size_ = 0;
  uint32_t changes_ = 0;  // so that the journal, whose copies are shallow, sees each
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_SYMBOL_MAP_H_
