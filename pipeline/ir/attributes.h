// The table of attributes, whose rows are in attributes.def. Passes name an attribute by its
// `Attr`; its spelling is only for text.

#ifndef PIPELINE_IR_ATTRIBUTES_H_
#define PIPELINE_IR_ATTRIBUTES_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/ir/declaration.h"

namespace weft {

enum class Attr : uint8_t {
#define ATTRIBUTE(id, ...) k##id,
#include "pipeline/ir/attributes.def"
};

struct AttributeRow {
  // Who may give the attribute.
  enum Origin : uint8_t {
    kBrackets,     // the source, as `[name(...)]` or `[[name(...)]]`
    kVulkan,       // the same, and it means nothing to other targets
    kInlineSpirv,  // the same, and other targets cannot express it
    kModifier,     // the source, as a word before a type, or in brackets
    kSyntax,       // the front end, for a piece of the source's syntax
    kWeft,         // a pass, for any target
    kSpirv,        // a pass, for SPIR-V only
  };

  enum Places : uint16_t {
    kOnGlobal = 1 << 0,  // a `cbuffer` too
    kOnLocal = 1 << 1,
    kOnParameter = 1 << 2,
    kOnField = 1 << 3,
    kOnFunction = 1 << 4,
    kOnType = 1 << 5,
    kOnIf = 1 << 6,
    kOnSwitch = 1 << 7,
    kOnLoop = 1 << 8,

    kOnVariable = kOnGlobal | kOnLocal | kOnParameter | kOnField,
    kOnStageValue = kOnFunction | kOnParameter | kOnField,
    kOnLeaf = kOnParameter | kOnField,  // of a port; see ports.h
    kOnAnything = kOnVariable | kOnFunction | kOnType,
  };

  bool IsWritten() const { return origin <= kModifier; }
  // The letter for an argument, or 0 if there can be none at `index`.
  char ArgumentAt(unsigned index) const;
  unsigned RequiredArguments() const;

  Attr id;
  llvm::StringLiteral name;
  Origin origin;
  uint16_t places;
  // A letter for each: `i` an integer, `s` a string, `c` any constant or a global, `*` anything.
  // Those in `[]` may be left out, and the one before a `.` stands for any number.
  llvm::StringLiteral arguments;
  llvm::StringLiteral meaning;  // empty for one that weft accepts and that changes nothing
};

llvm::ArrayRef<AttributeRow> AttributeTable();
const AttributeRow& RowOf(Attr attribute);

// The row with this name, or null.
const AttributeRow* FindAttribute(llvm::StringRef name);
// The same for `[name]` in a shader, which cannot reach the attributes that are weft's own.
const AttributeRow* FindWrittenAttribute(llvm::StringRef name);

}  // namespace weft

#endif  // PIPELINE_IR_ATTRIBUTES_H_
