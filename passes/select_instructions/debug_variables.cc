#include "passes/select_instructions/debug_variables.h"

#include "llvm/IR/Constants.h"
#include "passes/select_instructions/composites.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/debug_values.h"

namespace weft::selection {
namespace {

// A scalar or vector that asks nothing of the device.
bool IsEveryday(const llvm::Type* type) {
  const llvm::Type* scalar = type->getScalarType();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return (vector == nullptr || vector->getNumElements() <= 4) &&
         (scalar->isIntegerTy(1) || scalar->isIntegerTy(32) || scalar->isFloatTy());
}

bool IsComponent(const llvm::DbgVariableRecord& part, const llvm::DbgVariableRecord& vector) {
  return part.getVariable() == vector.getVariable() && part.getDebugLoc() == vector.getDebugLoc() &&
         part.getExpression()->isFragment() &&
         part.getExpression()->fragmentsOverlap(vector.getExpression());
}

}  // namespace

// 0 if the value is not at hand.
Id DebugVariables::IdOf(const llvm::DbgVariableRecord& record, llvm::Value* value) {
  if (record.isDbgDeclare()) {
    return llvm::isa<llvm::AllocaInst, llvm::Argument>(value) && value->getType()->isPointerTy()
               ? s_.Lookup(value)
               : 0;
  }
  if (value->getType()->isPointerTy() || IsHandleType(value->getType())) return 0;
  if (llvm::isa<llvm::ConstantData, llvm::ConstantVector>(value)) {
    const bool is_wanted = IsEveryday(value->getType()) || (s_.builder.unit().options.debug.steps &&
                                                            !value->getType()->isAggregateType());
    return is_wanted && !llvm::isa<llvm::UndefValue>(value) ? s_.Get(value) : 0;
  }
  // Passes that reroute control flow carry a value only to its real uses.
  if (const auto* definition = llvm::dyn_cast<llvm::Instruction>(value)) {
    const Node from = graph_.node(definition->getParent());
    const Node to = graph_.node(record.getParent());
    if (from == kNoNode || to == kNoNode || !graph_.Dominates(from, to)) return 0;
  }
  // As an integer, a buffer pointer would ask for 64-bit integers.
  const Id id = s_.Lookup(value);
  const bool is_address = id != 0 && s_.Definition(id).opcode == Op::OpConvertPtrToU;
  return is_address ? s_.Definition(id).operands[0] : id;
}

void DebugVariables::Describe(const llvm::Instruction& instruction) {
  const llvm::DbgVariableRecord* vector = nullptr;  // the last record, if it gave a whole vector
  for (const llvm::DbgVariableRecord& record :
       llvm::filterDbgVars(instruction.getDbgRecordRange())) {
    s_.debug->Variable(*record.getVariable());
    llvm::Value* value = record.hasArgList() ? nullptr : record.getVariableLocationOp(0);
    if (value == nullptr || record.isDbgAssign()) continue;
    const std::optional<unsigned> lane = LaneOf(record);
    const bool is_vector = !lane && value->getType()->isVectorTy();
    if (!lane && record.getExpression()->isComplex()) continue;
    if (vector != nullptr && !is_vector && IsComponent(record, *vector)) continue;

    const std::pair instance(record.getVariable(), record.getDebugLoc().getInlinedAt());
    s_.SetLocation(record.getDebugLoc().get());
    Id id = IdOf(record, value);
    vector = id != 0 && is_vector ? &record : nullptr;
    if (id != 0) {
      assigned_.insert(instance);
      if (lane) id = Extract(s_, id, *lane);
    } else if (!lane && record.isDbgValue() && assigned_.contains(instance) &&
               IsEveryday(value->getType())) {
      id = s_.globals.Undef(s_.PlainOf(value));  // or the debugger would go on with the old value
    }
    if (id != 0) s_.debug->DescribeLocal(s_, record, id);
  }
}

}  // namespace weft::selection
