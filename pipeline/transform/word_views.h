// A shader's variable has one type, where other compilers' IR has bytes. Where the two cannot
// agree, the variable becomes an array of words, and every access to it goes by bytes:
//
//   @u = global { i32, double }                 @u = global [4 x i32]
//   store i32 7, (gep i8, @u, 4)          =>    store i32 7, (gep i8, @u, 4)

#ifndef PIPELINE_TRANSFORM_WORD_VIEWS_H_
#define PIPELINE_TRANSFORM_WORD_VIEWS_H_

#include <cstdint>

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/access_paths.h"

namespace weft {

// The type of a variable that has no other than LLVM's, or null.
llvm::Type* PlainTypeOf(llvm::Value* root);

// Whether an access has no typed path, or one with a constant index past an array's end.
bool GoesByBytes(const MemoryOperand& memory);

// In bytes, of a struct's member or an array's element.
uint64_t OffsetOfPart(llvm::Type* whole, unsigned part, const llvm::DataLayout& layout);

// Gives a local or a defined global the type of words, unless its first value has more than
// numbers.
bool KeepInWords(llvm::Value& variable);

struct WordViews {
  bool changed = false;
  // The variables that are, or are copied to or from one that is, reached in ways that do not show
  // yet, as through a call. Their padding may hold data.
  llvm::DenseSet<const llvm::Value*> undecided;
};

// Makes words of a variable that has data in its padding, as a union may, and of those that it is
// copied to or from; of one with many members that an offset chooses among; and of a group's, if
// threads write parts of its scalars, since only a word's parts can be written atomically.
WordViews ViewAsWords(llvm::Module& module);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_WORD_VIEWS_H_
