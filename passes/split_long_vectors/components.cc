#include "passes/split_long_vectors/components.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::split_long_vectors {
namespace {

using llvm::Instruction;
using llvm::Value;

// An operation that gives one result for a whole vector, from those of its components.
struct Reduction {
  IrOp operation;
  Instruction::BinaryOps join;
  // What gives a component's result, where that is not the operation itself.
  std::optional<Instruction::BinaryOps> product = std::nullopt;
};

constexpr Reduction kReductions[] = {
    {IrOp::kFdot, Instruction::FAdd, Instruction::FMul},
    {IrOp::kSdot, Instruction::Add, Instruction::Mul},
    {IrOp::kUdot, Instruction::Add, Instruction::Mul},
    {IrOp::kAll, Instruction::And},
    {IrOp::kAny, Instruction::Or},
    {IrOp::kWaveMatch, Instruction::And},
};

// They give a vector like their operands', but each of its components depends on the others.
constexpr IrOp kGeometric[] = {IrOp::kNormalize, IrOp::kCross, IrOp::kReflect, IrOp::kRefract,
                               IrOp::kFaceforward};

bool WorksByComponent(const OperationRow& row) {
  return row.IsNeutral() && (row.types.contains('=') || row.types.contains('~')) &&
         !llvm::is_contained(kGeometric, row.id);
}

// A vector, or the array that one has become.
bool HasComponents(const llvm::Type* type) { return type->isVectorTy() || type->isArrayTy(); }

// The scalar form of one of LLVM's generic intrinsics, or null.
llvm::Function* ScalarIntrinsic(llvm::CallInst& call, llvm::Type* result,
                                llvm::ArrayRef<Value*> operands) {
  if (!llvm::isa<llvm::IntrinsicInst>(call) || call.getCalledFunction()->isTargetIntrinsic() ||
      !call.doesNotAccessMemory()) {
    return nullptr;
  }
  llvm::SmallVector<llvm::Type*, 4> parameters;
  for (const Value* operand : operands) parameters.push_back(operand->getType());
  llvm::SmallVector<llvm::Type*, 2> overloads;
  if (!llvm::Intrinsic::getIntrinsicSignature(
          call.getIntrinsicID(), llvm::FunctionType::get(result, parameters, false), overloads)) {
    return nullptr;
  }
  return llvm::Intrinsic::getOrInsertDeclaration(call.getModule(), call.getIntrinsicID(),
                                                 overloads);
}

// With the precision of `original`.
Value* Like(const Instruction& original, Value* value) {
  if (auto* instruction = llvm::dyn_cast<Instruction>(value)) instruction->copyMetadata(original);
  return value;
}

}  // namespace

// A scalar stands for all components.
Value* Components::Part(Value* value, unsigned i) {
  if (!HasComponents(value->getType())) return value;
  const auto known = parts_.find(value);
  return known != parts_.end() ? known->second[i] : ExtractPart(builder_, value, i);
}

Value* Components::Choose(Value* index, unsigned i, Value* yes, Value* no) {
  Value* is_it = builder_.CreateICmpEQ(builder_.CreateZExtOrTrunc(index, builder_.getInt32Ty()),
                                       builder_.getInt32(i));
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(is_it)) return known->isOne() ? yes : no;
  return builder_.CreateSelect(is_it, yes, no);
}

Value* Components::Gather(llvm::Type* type, llvm::ArrayRef<Value*> parts) {
  Value* whole = llvm::PoisonValue::get(types_.Of(type));
  for (const auto [i, part] : llvm::enumerate(parts)) whole = InsertPart(builder_, whole, part, i);
  return whole;
}

// One component of the result, or null if there is no such thing.
Value* Components::Compute(Instruction& instruction, unsigned i) {
  llvm::Type* type = instruction.getType();
  llvm::Type* scalar = type->getScalarType();
  if (llvm::isa<llvm::PHINode>(instruction))
    return Like(instruction, builder_.CreatePHI(scalar, 2));
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const OperationRow& row = OperationOf(call);
    return row.id == IrOp::kNone || WorksByComponent(row) ? ComputeCall(*call, scalar, i) : nullptr;
  }
  if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    return Choose(instruction.getOperand(2), i, instruction.getOperand(1),
                  Part(instruction.getOperand(0), i));
  }
  if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    const int from = shuffle->getMaskValue(i);
    if (from < 0) return llvm::PoisonValue::get(scalar);
    const uint64_t length = PartCount(shuffle->getOperand(0)->getType());
    return Part(shuffle->getOperand(from / length), from % length);
  }
  llvm::Type* source = instruction.getOperand(0)->getType();
  const bool is_by_component =
      instruction.isCast() ? HasComponents(source) && PartCount(source) == PartCount(type)
                           : llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst,
                                       llvm::SelectInst, llvm::FreezeInst>(instruction);
  if (!is_by_component) return nullptr;
  Instruction* copy = instruction.clone();
  copy->mutateType(scalar);
  for (llvm::Use& operand : copy->operands()) operand.set(Part(operand, i));
  return builder_.Insert(copy);
}

// A short vector among the operands, such as a mask of lanes, is for all components.
Value* Components::ComputeCall(llvm::CallInst& call, llvm::Type* result, unsigned i) {
  llvm::SmallVector<Value*, 4> operands;
  for (Value* operand : call.args()) {
    const bool is_long = operand->getType()->isArrayTy() || types_.Splits(operand->getType());
    operands.push_back(is_long ? Part(operand, i) : operand);
  }
  if (const IrOp operation = OperationOf(&call).id; operation != IrOp::kNone) {
    return Like(call, CallOperation(builder_, operation, result, operands, ConvergenceToken(call)));
  }
  llvm::Function* callee = ScalarIntrinsic(call, result, operands);
  return callee != nullptr ? Like(call, builder_.CreateCall(callee, operands)) : nullptr;
}

Value* Components::Reduce(llvm::CallInst& call) {
  const Reduction* row =
      std::ranges::find(kReductions, OperationOf(&call).id, &Reduction::operation);
  if (row == std::end(kReductions)) return nullptr;
  Value* total = nullptr;
  for (unsigned i = 0; i < PartCount(call.getArgOperand(0)->getType()); ++i) {
    Value* term = nullptr;
    if (row->product) {
      Value* left = Part(call.getArgOperand(0), i);
      term = Like(call, builder_.CreateBinOp(*row->product, left, Part(call.getArgOperand(1), i)));
    } else {
      term = ComputeCall(call, call.getType(), i);
    }
    total = total != nullptr ? Like(call, builder_.CreateBinOp(row->join, total, term)) : term;
  }
  return total;
}

// `modf` and `frexp` give two vectors.
Value* Components::ComputePair(llvm::CallInst& call) {
  llvm::Type* first = PartType(call.getType(), 0);
  llvm::Type* second = PartType(call.getType(), 1);
  llvm::Type* pair = llvm::StructType::get(first->getScalarType(), second->getScalarType());
  Parts firsts;
  Parts seconds;
  for (unsigned i = 0; i < PartCount(first); ++i) {
    Value* both = ComputeCall(call, pair, i);
    firsts.push_back(builder_.CreateExtractValue(both, 0));
    seconds.push_back(builder_.CreateExtractValue(both, 1));
  }
  return Gather(call.getType(), {Gather(first, firsts), Gather(second, seconds)});
}

// The result of an instruction that gives no long vector, or null.
Value* Components::ComputeWhole(Instruction& instruction) {
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const bool gives_pair = (IsOperation(call, IrOp::kModf) || IsOperation(call, IrOp::kFrexp)) &&
                            call->getType()->isStructTy() && PartCount(call->getType()) == 2;
    return gives_pair ? ComputePair(*call) : Reduce(*call);
  }
  if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
    Value* vector = instruction.getOperand(0);
    Value* index = instruction.getOperand(1);
    if (const std::optional<unsigned> i = ConstantIndex(index, vector->getType())) {
      return Part(vector, *i);
    }
    Value* result = Part(vector, 0);
    for (unsigned i = 1; i < PartCount(vector->getType()); ++i) {
      result = Choose(index, i, Part(vector, i), result);
    }
    return result;
  }
  Parts parts;
  const bool is_known = instruction.getType()->isVectorTy() && ComputeParts(instruction, parts);
  return is_known ? Gather(instruction.getType(), parts) : nullptr;
}

bool Components::ComputeParts(Instruction& instruction, Parts& parts) {
  // A vector is built by a chain of insertions, each of which takes over the parts of the last.
  if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    Value* earlier = instruction.getOperand(0);
    const auto known = parts_.find(earlier);
    const std::optional<unsigned> i = ConstantIndex(instruction.getOperand(2), earlier->getType());
    if (i && known != parts_.end() && llvm::isa<llvm::InsertElementInst>(earlier) &&
        earlier->hasOneUse() && !earlier->isUsedByMetadata()) {
      parts = std::move(known->second);
      parts[*i] = instruction.getOperand(1);
      return true;
    }
  }
  for (unsigned i = 0; i < PartCount(instruction.getType()); ++i) {
    if (parts.emplace_back(Compute(instruction, i)) == nullptr) return false;
  }
  return true;
}

bool Components::Split(Instruction& instruction) {
  builder_.SetInsertPoint(&instruction);
  if (types_.Splits(instruction.getType())) {
    Parts parts;
    if (!ComputeParts(instruction, parts)) return false;
    parts_[&instruction] = std::move(parts);
  } else {
    Value* result = ComputeWhole(instruction);
    if (result == nullptr) return false;
    instruction.mutateType(result->getType());
    instruction.replaceAllUsesWith(result);
  }
  originals_.push_back(&instruction);
  return true;
}

void Components::FillPhis(llvm::PHINode& phi) {
  for (const auto [i, part] : llvm::enumerate(parts_.at(&phi))) {
    auto* scalar = llvm::cast<llvm::PHINode>(part);
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
      const int earlier = scalar->getBasicBlockIndex(from);
      builder_.SetInsertPoint(from->getTerminator());
      scalar->addIncoming(earlier >= 0 ? scalar->getIncomingValue(earlier) : Part(value, i), from);
    }
  }
}

void Components::Finish() {
  for (Instruction* original : originals_) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(original)) FillPhis(*phi);
  }
  for (Instruction* original : originals_) original->dropAllReferences();
  for (Instruction* original : originals_) {
    if (!original->use_empty() || original->isUsedByMetadata()) {
      builder_.SetInsertPoint(*original->getInsertionPointAfterDef());
      builder_.SetCurrentDebugLocation(original->getDebugLoc());
      Value* whole = Gather(original->getType(), parts_.at(original));
      original->mutateType(whole->getType());
      original->replaceAllUsesWith(whole);
    }
    original->eraseFromParent();
  }
}

}  // namespace weft::split_long_vectors
