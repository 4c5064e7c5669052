// The emitters that most rows share.

#include "passes/parse_hlsl/builtins/row.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Values = llvm::SmallVector<llvm::Value*, 8>;

Values OperandsOf(const BuiltinCall& call) {
  Values operands;
  if (call.object.ir != nullptr) operands.push_back(call.object.ir);
  for (const Value& argument : call.arguments) operands.push_back(argument.ir);
  if (call.variant() >= 0) operands.push_back(call.ir.getInt32(call.variant()));
  return operands;
}

}  // namespace

llvm::Value* BuiltinCall::Operation(llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands,
                                    Scalar scalar) const {
  llvm::Value* value = builder.Operation(row().lowering.operation.For(scalar), result, operands);
  return result->isVoidTy() ? nullptr : builder.Relax(value, signature.result);
}

llvm::Value* BuiltinCall::Error(const llvm::Twine& message) const {
  builder.Error("'" + llvm::Twine(row().name) + "' " + message);
  return nullptr;
}

llvm::Value* EmitDirectly(const BuiltinCall& call) {
  return call.Operation(call.result(), OperandsOf(call),
                        call.arguments.empty() ? Scalar::kUint : call.scalar());
}

llvm::Value* EmitByRows(const BuiltinCall& call) {
  if (!call[0]->getType()->isArrayTy()) return EmitDirectly(call);
  Values operands = OperandsOf(call);
  const size_t shaped = llvm::count_if(call.row().form.parameters(), [](const Slot& slot) {
    return slot.shape == Slot::Shape::kAny;
  });
  const Values matrices(operands.begin(), operands.begin() + shaped);
  return call.builder.ByRows(matrices, [&](llvm::ArrayRef<llvm::Value*> rows) {
    llvm::copy(rows, operands.begin());
    return call.Operation(call.result()->getArrayElementType(), operands, call.scalar());
  });
}

llvm::Value* EmitRefusal(const BuiltinCall& call) {
  return call.Error(call.row().lowering.refusal);
}

llvm::Value* SplitIntoWords(llvm::IRBuilder<>& ir, llvm::Value* value) {
  llvm::Type* words = llvm::FixedVectorType::get(ir.getInt32Ty(), 2);
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (constant == nullptr) return ir.CreateBitCast(value, words);
  // The builder does not know the byte order, and would leave a constant expression.
  return llvm::ConstantFoldCastOperand(llvm::Instruction::BitCast, constant, words,
                                       ir.GetInsertBlock()->getDataLayout());
}

void OrderAccess(ValueBuilder& builder, const Type* object) {
  if (!TraitsOf(object).Has(kOrdered)) return;
  builder.Operation(IrOp::kInterlock, builder.ir().getVoidTy(), {});
}

llvm::SmallVector<Slot, 8> ParametersOf(const Form& form, ObjectTraits traits) {
  llvm::SmallVector<Slot, 8> slots;
  for (Slot slot : form.parameters()) {
    unsigned repeats = 1;
    if (slot.word >= Slot::Word::kSampler && slot.word <= Slot::Word::kAnySampler) {
      repeats = traits.Has(kCombined) ? 0 : 1;
    } else if (slot.word == Slot::Word::kOffset) {
      repeats = traits.Has(kCube) ? 0 : 1;
    } else if (slot.word == Slot::Word::kSize) {
      repeats = traits.sizes();
    }
    if (slot.shape >= Slot::Shape::kDimensions) {
      slot.columns = slot.shape == Slot::Shape::kDimensions ? traits.dimensions
                     : slot.shape == Slot::Shape::kLayered  ? traits.coordinates()
                                                            : traits.coordinates() + 1;
      slot.shape = slot.columns == 1 ? Slot::Shape::kScalar : Slot::Shape::kVector;
    }
    slots.append(repeats, slot);
  }
  return slots;
}

}  // namespace weft::hlsl
