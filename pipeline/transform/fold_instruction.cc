#include "pipeline/transform/fold_instruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

using Operands = llvm::ArrayRef<llvm::Constant*>;

// An insertion copies the constant, so longer arrays are left as chains of insertions.
constexpr uint64_t kMaxCopiedMembers = 64;

llvm::Constant* FoldLoad(const llvm::LoadInst& load, llvm::Value* address) {
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(RootOf(address));
  if (global == nullptr || !global->isConstant() || !global->hasDefinitiveInitializer() ||
      !load.isSimple()) {
    return nullptr;
  }
  const TypedPath path = PathOf(address, load.getType());
  if (path.type == nullptr) return nullptr;
  llvm::Constant* value = global->getInitializer();
  for (const llvm::Value* index : path.indices) {
    const std::optional<unsigned> member = ConstantIndex(index, value->getType());
    if (!member) return nullptr;
    value = value->getAggregateElement(*member);
    if (value == nullptr) return nullptr;
  }
  return value;
}

llvm::Constant* FoldCall(const llvm::CallInst& call, Operands operands) {
  if (call.getType()->isVoidTy() || call.isConvergent() || !call.doesNotAccessMemory()) {
    return nullptr;
  }
  const IrOp operation = OperationOf(&call).id;
  if (operation == IrOp::kNonUniform || operation == IrOp::kPrecise) return operands[0];
  if (llvm::any_of(operands, [](const llvm::Constant* operand) {
        return llvm::isa<llvm::UndefValue>(operand) || operand->containsUndefOrPoisonElement();
      })) {
    return nullptr;
  }
  return FoldOperation(operation, call.getType(), operands);
}

// LLVM folds arithmetic on an uninitialized float to NaN. Zero is as right, and what drivers give.
llvm::Constant* Defined(llvm::Constant* operand) {
  if (llvm::isa<llvm::UndefValue>(operand)) return llvm::Constant::getNullValue(operand->getType());
  if (!operand->containsUndefOrPoisonElement()) return operand;
  return llvm::Constant::replaceUndefsWith(
      operand, llvm::Constant::getNullValue(operand->getType()->getScalarType()));
}

llvm::Constant* FoldArithmetic(const llvm::Instruction& instruction, Operands operands) {
  const unsigned opcode = instruction.getOpcode();
  if (instruction.isBinaryOp()) {
    return llvm::ConstantFoldBinaryInstruction(opcode, Defined(operands[0]), Defined(operands[1]));
  }
  if (instruction.isUnaryOp()) return llvm::ConstantFoldUnaryInstruction(opcode, operands[0]);
  if (instruction.isCast()) {
    return llvm::ConstantFoldCastInstruction(opcode, operands[0], instruction.getType());
  }
  if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
    return llvm::ConstantFoldCompareInstruction(compare->getPredicate(), operands[0], operands[1]);
  }
  if (opcode == llvm::Instruction::Select) {
    return llvm::ConstantFoldSelectInstruction(operands[0], operands[1], operands[2]);
  }
  return nullptr;
}

}  // namespace

llvm::Constant* FoldInstruction(const llvm::Instruction& instruction, Operands operands) {
  switch (instruction.getOpcode()) {
    case llvm::Instruction::Load:
      return FoldLoad(llvm::cast<llvm::LoadInst>(instruction), operands[0]);
    case llvm::Instruction::Call:
      return FoldCall(llvm::cast<llvm::CallInst>(instruction), operands);
    case llvm::Instruction::GetElementPtr:
      return llvm::ConstantExpr::getGetElementPtr(
          llvm::cast<llvm::GetElementPtrInst>(instruction).getSourceElementType(), operands[0],
          operands.drop_front());
    case llvm::Instruction::ExtractValue:
      return llvm::ConstantFoldExtractValueInstruction(
          operands[0], llvm::cast<llvm::ExtractValueInst>(instruction).getIndices());
    case llvm::Instruction::InsertValue:
      if (PartCount(instruction.getType()) > kMaxCopiedMembers) return nullptr;
      return llvm::ConstantFoldInsertValueInstruction(
          operands[0], operands[1], llvm::cast<llvm::InsertValueInst>(instruction).getIndices());
    case llvm::Instruction::ExtractElement:
      if (!ConstantIndex(operands[1], operands[0]->getType())) return nullptr;
      return llvm::ConstantFoldExtractElementInstruction(operands[0], operands[1]);
    case llvm::Instruction::InsertElement:
      if (!ConstantIndex(operands[2], operands[0]->getType())) return nullptr;
      return llvm::ConstantFoldInsertElementInstruction(operands[0], operands[1], operands[2]);
    case llvm::Instruction::ShuffleVector:
      return llvm::ConstantFoldShuffleVectorInstruction(
          operands[0], operands[1],
          llvm::cast<llvm::ShuffleVectorInst>(instruction).getShuffleMask());
    default:
      break;
  }
  llvm::Constant* result = FoldArithmetic(instruction, operands);
  if (result == nullptr || llvm::isa<llvm::PoisonValue, llvm::ConstantExpr>(result) ||
      result->containsPoisonElement() || result->containsConstantExpression()) {
    return nullptr;
  }
  return result;
}

llvm::Constant* FoldInstruction(llvm::Instruction& instruction) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return FoldLoad(*load, load->getPointerOperand());
  }
  // An address stays an instruction, which keeps its path as written.
  if (llvm::isa<llvm::GetElementPtrInst>(instruction)) return nullptr;
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::SmallVector<llvm::Constant*, 4> operands;
  for (llvm::Value* operand : call != nullptr ? call->args() : instruction.operands()) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(operand);
    if (constant == nullptr) return nullptr;
    operands.push_back(constant);
  }
  return operands.empty() ? nullptr : FoldInstruction(instruction, operands);
}

}  // namespace weft
