// This is register allocation without moves. The values that meet in a phi, and a value and its
// changed self, form a web and share a variable. That fails where two of a web are needed at once.
//
//   A:  %a = hit_trace(...)                   A:  OpHitObjectTraceRayEXT(%v, ...)
//   B:  br C                            =>    B:  OpHitObjectRecordEmptyEXT(%v)
//   C:  %h = phi [%a, A], [0, B]              C:  OpHitObjectIsHitEXT(%v)
//       hit_is_hit(%h)

#include "passes/finish_intrinsics/hit_objects.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/declaration.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::finish_intrinsics {
namespace {

using llvm::CallInst;
using llvm::Instruction;
using llvm::Value;

struct Row {
  IrOp operation;
  llvm::StringLiteral instruction;
  bool makes = false;  // its result is a hit object
  bool takes = true;   // its first operand is one
};

constexpr Row kRows[] = {
    {IrOp::kHitTrace, "spirv.OpHitObjectTraceRayEXT", true, false},
    {IrOp::kHitMiss, "spirv.OpHitObjectRecordMissEXT", true, false},
    {IrOp::kHitWithTableIndex, "spirv.OpHitObjectSetShaderBindingTableRecordIndexEXT", true},
    {IrOp::kHitInvoke, "spirv.OpHitObjectExecuteShaderEXT"},
    {IrOp::kHitReorder, "spirv.OpReorderThreadWithHitObjectEXT"},
    {IrOp::kHitAttributes, "spirv.OpHitObjectGetAttributesEXT"},
    {IrOp::kHitIsHit, "spirv.OpHitObjectIsHitEXT"},
    {IrOp::kHitIsMiss, "spirv.OpHitObjectIsMissEXT"},
    {IrOp::kHitIsNop, "spirv.OpHitObjectIsEmptyEXT"},
    {IrOp::kHitFlags, "spirv.OpHitObjectGetRayFlagsEXT"},
    {IrOp::kHitTMin, "spirv.OpHitObjectGetRayTMinEXT"},
    {IrOp::kHitT, "spirv.OpHitObjectGetRayTMaxEXT"},
    {IrOp::kHitWorldOrigin, "spirv.OpHitObjectGetWorldRayOriginEXT"},
    {IrOp::kHitWorldDirection, "spirv.OpHitObjectGetWorldRayDirectionEXT"},
    {IrOp::kHitObjectOrigin, "spirv.OpHitObjectGetObjectRayOriginEXT"},
    {IrOp::kHitObjectDirection, "spirv.OpHitObjectGetObjectRayDirectionEXT"},
    {IrOp::kHitObjectToWorld, "spirv.OpHitObjectGetObjectToWorldEXT"},
    {IrOp::kHitWorldToObject, "spirv.OpHitObjectGetWorldToObjectEXT"},
    {IrOp::kHitGeometryIndex, "spirv.OpHitObjectGetGeometryIndexEXT"},
    {IrOp::kHitInstanceIndex, "spirv.OpHitObjectGetInstanceIdEXT"},
    {IrOp::kHitInstanceId, "spirv.OpHitObjectGetInstanceCustomIndexEXT"},
    {IrOp::kHitPrimitiveIndex, "spirv.OpHitObjectGetPrimitiveIndexEXT"},
    {IrOp::kHitKind, "spirv.OpHitObjectGetHitKindEXT"},
    {IrOp::kHitTableIndex, "spirv.OpHitObjectGetShaderBindingTableRecordIndexEXT"},
    {IrOp::kHitTableRecord, "spirv.OpHitObjectGetShaderRecordBufferHandleEXT"},
    {IrOp::kHitPositions, "spirv.OpHitObjectGetIntersectionTriangleVertexPositionsEXT"},
};

const Row* FindRow(IrOp operation) {
  const auto* row = llvm::find_if(kRows, [&](const Row& it) { return it.operation == operation; });
  return row != std::end(kRows) ? row : nullptr;
}

const Row* RowOfCall(const Value* value) { return FindRow(OperationOf(value).id); }

class Allocator {
 public:
  Allocator(Unit& unit, llvm::Function& function) : unit_(unit), function_(function) {}

  bool Run(llvm::ArrayRef<CallInst*> calls) {
    for (CallInst* call : calls) {
      const Row& row = *RowOfCall(call);
      if (row.makes) Add(call);
      if (row.takes && !Follow(call->getArgOperandUse(0), *call, row.makes)) return false;
    }
    for (size_t i = 0; i < values_.size(); ++i) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(values_[i]);
      for (unsigned edge = 0; phi != nullptr && edge < phi->getNumOperands(); ++edge) {
        if (!Follow(phi->getOperandUse(edge), *PlaceOf(phi->getOperandUse(edge)), true))
          return false;
      }
    }
    if (!llvm::all_of(values_, [&](Instruction* value) { return IsKept(*value); })) return false;
    Rewrite(calls);
    return true;
  }

 private:
  bool Refuse(const Instruction& at) {
    unit_.Error(at,
                "SPIR-V cannot copy a HitObject; keep each in a local variable of its own, and "
                "choose among them with 'if'");
    return false;
  }

  static Instruction* PlaceOf(const llvm::Use& use) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
    return phi != nullptr ? phi->getIncomingBlock(use)->getTerminator()
                          : llvm::cast<Instruction>(use.getUser());
  }

  void Add(Instruction* value) {
    values_.insert(value);
    webs_.insert(value);
  }

  // A constant is the hit object without a hit. An instruction stands for it where it is used.
  bool Follow(llvm::Use& use, Instruction& place, bool joins_user) {
    if (llvm::isa<llvm::Constant>(use.get())) {
      auto* empty = new llvm::FreezeInst(use.get(), "", place.getIterator());
      empty->setDebugLoc(place.getDebugLoc());
      empties_.push_back(empty);
      Add(empty);
      use.set(empty);
      // A phi has one value for all the edges from one block.
      auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
      if (phi != nullptr) phi->setIncomingValueForBlock(place.getParent(), empty);
    }
    auto* value = llvm::dyn_cast<Instruction>(use.get());
    const Row* row = RowOfCall(use.get());
    if (value == nullptr ||
        !(values_.contains(value) || llvm::isa<llvm::PHINode>(value) || (row && row->makes))) {
      return Refuse(place);
    }
    Add(value);
    if (joins_user) webs_.unionSets(value, llvm::cast<Instruction>(use.getUser()));
    return true;
  }

  // Whether no other value of its web is made between `value` and a use of it.
  bool IsKept(Instruction& value) {
    llvm::SmallPtrSet<const Instruction*, 32> passed;
    for (const llvm::Use& use : value.uses()) {
      auto* user = llvm::cast<Instruction>(use.getUser());
      const Row* row = RowOfCall(user);
      const bool is_taken = row != nullptr && row->takes && use.getOperandNo() == 0;
      if (!is_taken && !(llvm::isa<llvm::PHINode>(user) && values_.contains(user))) {
        return Refuse(*PlaceOf(use));
      }
      llvm::SmallVector<Instruction*, 8> pending = {PlaceOf(use)};
      while (!pending.empty()) {
        Instruction* after = pending.pop_back_val();
        Instruction* before = after->getPrevNode();
        if (!passed.insert(after).second || before == &value) continue;
        if (before == nullptr) {
          for (llvm::BasicBlock* from : llvm::predecessors(after->getParent())) {
            pending.push_back(from->getTerminator());
          }
        } else if (values_.contains(before) && webs_.isEquivalent(before, &value)) {
          return Refuse(*PlaceOf(use));
        } else {
          pending.push_back(before);
        }
      }
    }
    return true;
  }

  Value* VariableOf(Value* value) {
    Value*& variable = variables_[webs_.getLeaderValue(llvm::cast<Instruction>(value))];
    if (variable == nullptr) {
      llvm::BasicBlock& entry = function_.getEntryBlock();
      const DeclaredType type = DeclaredType::Spirv(
          function_.getContext(), static_cast<unsigned>(spv::Op::OpTypeHitObjectEXT));
      variable =
          llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type.ValueType(), /*AddrSpace=*/0U);
    }
    return variable;
  }

  void Rewrite(llvm::ArrayRef<CallInst*> calls) {
    for (Instruction* empty : empties_) {
      llvm::IRBuilder<> builder(empty);
      CallOperation(builder, "spirv.OpHitObjectRecordEmptyEXT", builder.getVoidTy(),
                    VariableOf(empty), Effect::kWrites);
    }
    for (CallInst* call : calls) {
      const Row& row = *RowOfCall(call);
      llvm::IRBuilder<> builder(call);
      llvm::SmallVector<Value*, 12> operands = {
          VariableOf(row.makes ? call : call->getArgOperand(0))};
      llvm::append_range(operands, llvm::drop_begin(call->args(), row.takes ? 1 : 0));
      llvm::Type* result = row.makes ? builder.getVoidTy() : call->getType();
      Value* lowered = CallOperation(builder, row.instruction, result, operands,
                                     result->isVoidTy() ? Effect::kWrites : Effect::kReads);
      if (row.makes) continue;
      call->replaceAllUsesWith(lowered);
      call->eraseFromParent();
    }
    for (Instruction* value : values_) value->dropAllReferences();
    for (Instruction* value : values_) value->eraseFromParent();
  }

  Unit& unit_;
  llvm::Function& function_;
  llvm::SmallSetVector<Instruction*, 8> values_;
  llvm::SmallVector<Instruction*, 2> empties_;
  llvm::EquivalenceClasses<Instruction*> webs_;
  llvm::DenseMap<Instruction*, Value*> variables_;  // by the leader of a web
};

}  // namespace

bool IsHitOperation(IrOp operation) { return FindRow(operation) != nullptr; }

bool LowerHitObjects(Unit& unit, llvm::ArrayRef<CallInst*> calls) {
  return calls.empty() || Allocator(unit, *calls.front()->getFunction()).Run(calls);
}

}  // namespace weft::finish_intrinsics
