// The local identities that Simplify() applies. A rule returns the value that replaces an
// instruction, the instruction itself if it changed it in place, or null. It inserts what it needs
// before the instruction and erases nothing.

#ifndef PIPELINE_TRANSFORM_RULES_H_
#define PIPELINE_TRANSFORM_RULES_H_

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/relaxed.h"

namespace weft {

// The kinds of the metadata that says how exact a result must be.
struct Precision {
  explicit Precision(llvm::LLVMContext& context)
      : precise(context.getMDKindID("weft.precise")),
        relaxed(context.getMDKindID(kRelaxedMetadata)) {}

  bool IsPrecise(const llvm::Instruction& instruction) const {
    return instruction.getMetadata(precise) != nullptr;
  }
  // Whether it takes, at minimum precision, the result of arithmetic in full precision.
  bool Narrows(const llvm::Instruction& instruction) const {
    return instruction.hasMetadata(relaxed) &&
           llvm::any_of(instruction.operand_values(), [&](const llvm::Value* operand) {
             return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst>(operand) &&
                    !llvm::cast<llvm::Instruction>(operand)->hasMetadata(relaxed);
           });
  }
  // Lets `kept` stand for `other` as well.
  void Merge(llvm::Instruction& kept, const llvm::Instruction& other) const {
    if (llvm::MDNode* mark = other.getMetadata(precise)) kept.setMetadata(precise, mark);
    if (other.getMetadata(relaxed) != kept.getMetadata(relaxed)) kept.setMetadata(relaxed, nullptr);
  }

  unsigned precise;
  unsigned relaxed;
};

// Integer and boolean operators, comparisons, casts and selects.
llvm::Value* SimplifyExact(llvm::Instruction& instruction, llvm::IRBuilderBase& builder);
// Floating-point operators, as HLSL allows where nothing is `precise`.
llvm::Value* SimplifyFloat(llvm::Instruction& instruction, llvm::IRBuilderBase& builder,
                           const Precision& precision);
llvm::Value* SimplifyFloatCall(llvm::CallInst& call, const Precision& precision);
// `extractelement`, `insertelement` and `shufflevector`.
llvm::Value* SimplifyVector(llvm::Instruction& instruction, llvm::IRBuilderBase& builder);
// `insertvalue`.
llvm::Value* SimplifyInsertion(llvm::InsertValueInst& insert);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_RULES_H_
