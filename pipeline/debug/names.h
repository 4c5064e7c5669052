// The numbered names in a text of LLVM IR or SPIR-V: %12, !7, #3 and @0. One deletion renumbers all
// that follows, so a number says nothing by itself, and stands for its definition.

#ifndef PIPELINE_DEBUG_NAMES_H_
#define PIPELINE_DEBUG_NAMES_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace weft {

// Definitions are numbered from 0, in the order of the text.
using Definition = uint32_t;

struct NamedLine {
  uint64_t shape = 0;  // a hash of the line without its numbers
  llvm::SmallVector<Definition, 1> defines;
  llvm::SmallVector<Definition, 3> uses;
};

struct NamedText {
  std::vector<NamedLine> lines;
  std::vector<size_t> defining_lines;  // by definition
};

// A value that the text does not define is a part of the shape, number and all.
NamedText ResolveNames(llvm::ArrayRef<llvm::StringRef> lines);

// For each line, a hash of its own and of those of the lines that define what it uses. Repeating
// this tells lines apart by ever more of what they are computed from.
std::vector<uint64_t> WithOperands(const NamedText& text, llvm::ArrayRef<uint64_t> hashes);

}  // namespace weft

#endif  // PIPELINE_DEBUG_NAMES_H_
