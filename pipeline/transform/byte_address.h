// IR from other compilers treats memory as bytes. This reads a pointer as such: a root, a constant
// offset, and a sum of scaled indices. typed_memory.h turns that into a path again.

#ifndef PIPELINE_TRANSFORM_BYTE_ADDRESS_H_
#define PIPELINE_TRANSFORM_BYTE_ADDRESS_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/congruence.h"

namespace weft {

// The least and the most that a number of bytes can be.
struct Bounds {
  static constexpr int64_t kFar = int64_t{1} << 40;  // beyond any memory

  int64_t least = -kFar;
  int64_t most = kFar;
};

struct ByteOffset {
  struct Term {
    llvm::Value* index;
    int64_t scale;
    Bounds promised = {};  // of the product, by the `getelementptr` that it comes from
  };

  bool IsZero() const { return constant == 0 && terms.empty(); }
  ByteOffset Plus(uint64_t bytes) const { return {static_cast<int64_t>(constant + bytes), terms}; }

  int64_t constant = 0;
  llvm::SmallVector<Term, 2> terms = {};
};

struct ByteAddress {
  llvm::Value* root = nullptr;
  ByteOffset offset;
};

// Adds the offset of one `getelementptr` to that of those after it, unless it has none that can be
// known. An index into an array or a vector that the step names is within it, as in every language
// that has them.
bool AddStep(const llvm::GEPOperator& step, const llvm::DataLayout& layout, ByteOffset& offset);
ByteAddress ByteAddressOf(llvm::Value* pointer, const llvm::DataLayout& layout);

// Sees through the arithmetic that scales indices, so that they can select elements again.
void Unscale(ByteOffset& offset);

Bounds BoundsOf(const ByteOffset& offset, const llvm::DataLayout& layout);
Congruence CongruenceOf(const ByteOffset& offset);

// The same offset, in a form that shows it to be a multiple of `align`.
ByteOffset AssumeAligned(llvm::IRBuilderBase& builder, ByteOffset offset, llvm::Align align);

// The offset divided by `unit`, which must divide each of its parts, as a 32-bit integer.
llvm::Value* CountUnits(llvm::IRBuilderBase& builder, const ByteOffset& offset, int64_t unit);
// Takes the multiples of `stride` out of an offset, and gives their number.
llvm::Value* TakeIndex(llvm::IRBuilderBase& builder, ByteOffset& offset, int64_t stride);
// The same, but what is left is less than `stride` whatever its indices are.
llvm::Value* TakeElement(llvm::IRBuilderBase& builder, ByteOffset& offset, int64_t stride);

// `type` or its outermost first part that is `size` bytes long; or null.
llvm::Type* LeadingTypeOfSize(llvm::Type* type, uint64_t size, const llvm::DataLayout& layout);

// Whether a value of `type` carries every byte. The padding of one member of a union may be data
// of another.
bool IsDense(llvm::Type* type, const llvm::DataLayout& layout);

// Whether a transfer may move a value of `type` in place of its bytes. Where pointer arithmetic has
// made every one of its pointers, the memory may have data in that type's padding.
bool MayTransferAs(llvm::Type* type, llvm::MemIntrinsic& transfer);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_BYTE_ADDRESS_H_
