// The parts of `lower-generic-ir`, by what they lower. Each gets a builder in front of an
// instruction, and returns its replacement: the instruction itself if it has no value and is to go,
// or null if it stays. What they build is lowered in turn.

#ifndef PASSES_LOWER_GENERIC_IR_LOWERINGS_H_
#define PASSES_LOWER_GENERIC_IR_LOWERINGS_H_

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace weft::lower_generic_ir {

using Builder = llvm::IRBuilderBase;

// What speaks to an optimizer, a profiler or a debugger, and not to the device.
llvm::Value* LowerNote(Builder& builder, llvm::IntrinsicInst& call);

// Constrained arithmetic, and rounding to an integer.
llvm::Value* LowerFloats(Builder& builder, llvm::IntrinsicInst& call);

// Fixed point, and intrinsics at widths that SPIR-V has no instructions for.
llvm::Value* LowerIntegers(Builder& builder, llvm::IntrinsicInst& call);

// Permutations, matrices and long reductions.
llvm::Value* LowerVectors(Builder& builder, llvm::IntrinsicInst& call);

// A bitcast that regroups the bits of a vector that SPIR-V cannot cast, such as <128 x i1>.
llvm::Value* LowerBitCast(Builder& builder, llvm::BitCastInst& cast);

// A `switch` on an integer of more than 64 bits, its rotation, and its conversion to or from a
// float.
bool NeedsWideLowering(const llvm::Instruction& instruction);
llvm::Value* LowerWide(Builder& builder, llvm::Instruction& instruction);

// Masked accesses, copies and fills that need a loop, the rarer atomic operations, and one of a
// vector of pointers.
llvm::Value* LowerMemory(Builder& builder, llvm::Instruction& instruction);

// The vector of `element(0)`, `element(1)` and so on.
llvm::Value* BuildVector(Builder& builder, llvm::Type* type,
                         llvm::function_ref<llvm::Value*(unsigned)> element);

}  // namespace weft::lower_generic_ir

#endif  // PASSES_LOWER_GENERIC_IR_LOWERINGS_H_
