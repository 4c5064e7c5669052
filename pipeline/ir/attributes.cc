#include "pipeline/ir/attributes.h"

#include "pipeline/ir/name_index.h"

namespace weft {
namespace {

using enum AttributeRow::Origin;
using enum AttributeRow::Places;

constexpr AttributeRow kRows[] = {
#define ATTRIBUTE(id, ...) {Attr::k##id, __VA_ARGS__},
#include "pipeline/ir/attributes.def"
};

}  // namespace

char AttributeRow::ArgumentAt(unsigned index) const {
  char previous = 0;
  for (const char letter : arguments) {
    if (letter == '[' || letter == ']') continue;
    if (letter == '.') return previous;
    if (index-- == 0) return letter;
    previous = letter;
  }
  return 0;
}

unsigned AttributeRow::RequiredArguments() const {
  return arguments.ends_with(".") ? arguments.size() - 2 : arguments.split('[').first.size();
}

llvm::ArrayRef<AttributeRow> AttributeTable() { return kRows; }

const AttributeRow& RowOf(Attr attribute) { return kRows[static_cast<size_t>(attribute)]; }

const AttributeRow* FindAttribute(llvm::StringRef name) { return NameIndex<kRows>::Find(name); }

const AttributeRow* FindWrittenAttribute(llvm::StringRef name) {
  const AttributeRow* row = FindAttribute(name);
  return row != nullptr && row->IsWritten() ? row : nullptr;
}

}  // namespace weft
