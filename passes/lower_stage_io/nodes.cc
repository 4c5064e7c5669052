//   %to = node_at(handle(@port), %i)
//   %r = node_allocate(%to, 2, false)         %r = OpAllocateNodePayloadsAMDX(@type, Invocation, 2,
//   %i) store %x, node_records(%r)[1]        =>   store %x, %r[1] node_complete(%r)
//   OpEnqueueNodePayloadsAMDX(%r)

#include "passes/lower_stage_io/nodes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::lower_stage_io {
namespace {

using llvm::CallInst;
using llvm::Value;

// The global with the payloads' type, if `handle` is a parameter of the node.
llvm::GlobalVariable* PayloadsOf(Value* handle) {
  const std::optional<DirectHandle> direct = AsDirectHandle(handle);
  const std::optional<Declaration> port =
      direct ? Declaration::Of(*direct->resource) : std::nullopt;
  if (!port || port->parameters().empty()) return nullptr;
  const std::optional<Attribute> variable =
      port->parameters().front().attributes().Find(Attr::kVariable);
  return variable ? llvm::dyn_cast_if_present<llvm::GlobalVariable>(variable->Constant()) : nullptr;
}

struct Output {
  llvm::GlobalVariable* payloads;  // null if it is not known
  Value* index;
};

Output OutputOf(Value* handle) {
  if (!IsOperation(handle, IrOp::kNodeAt)) {
    return {PayloadsOf(handle),
            llvm::ConstantInt::get(llvm::Type::getInt32Ty(handle->getContext()), 0)};
  }
  const auto* element = llvm::cast<CallInst>(handle);
  return {PayloadsOf(element->getArgOperand(0)), element->getArgOperand(1)};
}

class Lowerer {
 public:
  explicit Lowerer(Unit& unit) : unit_(unit) {}

  bool Allocate(CallInst& call) {
    const auto [payloads, index] = OutputOf(call.getArgOperand(0));
    if (payloads == nullptr) return Unknown(call);
    llvm::IRBuilder<> builder(&call);
    const spv::Scope scope =
        call.getArgOperand(2) == builder.getTrue() ? spv::Scope::Workgroup : spv::Scope::Invocation;
    allocated_[&call] = CallOperation(
        builder, IrOp::kSpirvAllocateNodePayloadsAMDX, builder.getPtrTy(),
        {payloads, builder.getInt32(static_cast<uint32_t>(scope)), call.getArgOperand(1), index},
        ConvergenceToken(call));
    return true;
  }

  // Of an operation that gives no handle, once all records are allocated.
  bool Lower(CallInst& call) {
    const OperationRow& row = OperationOf(&call);
    llvm::IRBuilder<> builder(&call);
    const auto emit = [&](llvm::StringRef instruction, llvm::ArrayRef<Value*> operands) {
      call.replaceAllUsesWith(CallOperation(builder, instruction, call.getType(), operands,
                                            row.effect, ConvergenceToken(call)));
      return true;
    };
    if (row.id == IrOp::kNodeIsValid) {
      const auto [payloads, index] = OutputOf(call.getArgOperand(0));
      return payloads ? emit("spirv.OpIsNodePayloadValidAMDX", {payloads, index}) : Unknown(call);
    }
    Value* records = allocated_.lookup(call.getArgOperand(0));
    if (records == nullptr) records = PayloadsOf(call.getArgOperand(0));
    if (records == nullptr) return Unknown(call);
    switch (row.id) {
      case IrOp::kNodeCount:
        return emit("spirv.OpNodePayloadArrayLengthAMDX", records);
      case IrOp::kNodeComplete:
        return emit("spirv.OpEnqueueNodePayloadsAMDX", records);
      case IrOp::kNodeFinishWriting:
        return IsTracked(call, records) && emit("spirv.OpFinishWritingNodePayloadAMDX", records);
      default:
        call.replaceAllUsesWith(records);
        return true;
    }
  }

 private:
  bool Unknown(const CallInst& call) {
    unit_.Error(
        call, "cannot tell at compile time which of the node's inputs, outputs or records this is");
    return false;
  }

  bool IsTracked(const CallInst& call, Value* records) {
    const auto* input = llvm::dyn_cast<llvm::GlobalVariable>(records);
    const std::optional<Declaration> declaration = input ? Declaration::Of(*input) : std::nullopt;
    if (declaration &&
        declaration->type().Innermost().attributes().Has(Attr::kNodeTrackRwInputSharing)) {
      return true;
    }
    unit_.Error(call, "FinishedCrossGroupSharing needs a record with [NodeTrackRWInputSharing]");
    return false;
  }

  Unit& unit_;
  llvm::DenseMap<const Value*, Value*> allocated_;  // the pointer that stands for a handle
};

}  // namespace

bool IsNodeOperation(IrOp operation) {
  return llvm::is_contained(
      {IrOp::kNodeRecords, IrOp::kNodeCount, IrOp::kNodeFinishWriting, IrOp::kNodeAt,
       IrOp::kNodeIsValid, IrOp::kNodeAllocate, IrOp::kNodeComplete},
      operation);
}

bool LowerNodeCalls(Unit& unit, llvm::ArrayRef<CallInst*> calls) {
  Lowerer lowerer(unit);
  for (CallInst* call : calls) {
    if (IsOperation(call, IrOp::kNodeAllocate) && !lowerer.Allocate(*call)) return false;
  }
  for (CallInst* call : calls) {
    if (!IsHandleType(call->getType()) && !lowerer.Lower(*call)) return false;
  }
  for (CallInst* call : calls) {
    if (!call->use_empty()) call->replaceAllUsesWith(llvm::PoisonValue::get(call->getType()));
    call->eraseFromParent();
  }
  return true;
}

}  // namespace weft::lower_stage_io
