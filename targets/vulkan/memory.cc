// Atomic operations and barriers. HLSL's atomics order nothing but themselves, so they are relaxed.

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/operands.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::Value;
using Semantics = spv::MemorySemanticsMask;

// Under Vulkan's memory model, the queue family is what the device is under GLSL's.
Value* DeviceScope(Expansion& e) {
  return e.Word(e.unit().options.vulkan_memory_model ? spv::Scope::QueueFamily
                                                     : spv::Scope::Device);
}

// `finish-intrinsics` narrows the scope where the pointer turns out to be to groupshared memory.
Value* Atomic(Expansion& e) {
  return e.Emit({e[0], DeviceScope(e), e.Word(Semantics::MaskNone), e[1]});
}

Value* CompareExchange(Expansion& e) {
  Value* relaxed = e.Word(Semantics::MaskNone);
  return e.Emit({e[0], DeviceScope(e), relaxed, relaxed, e[2], e[1]});
}

Value* EmitBarrier(Expansion& e, uint64_t memory, uint64_t flags) {
  Semantics semantics = Semantics::MaskNone;
  if ((flags & (kGroupScope | kDeviceScope)) != 0) {
    // A node's records have no semantics of their own, and lie where buffers do.
    if ((memory & (kUavMemory | kNodeInputMemory | kNodeOutputMemory)) != 0)
      semantics = Semantics::UniformMemory | Semantics::ImageMemory;
    if ((memory & kGroupSharedMemory) != 0) semantics = semantics | Semantics::WorkgroupMemory;
  }
  if (semantics != Semantics::MaskNone) {
    semantics = semantics | Semantics::AcquireRelease;
    if (e.unit().options.vulkan_memory_model) {
      semantics = semantics | Semantics::MakeAvailable | Semantics::MakeVisible;
    }
  }
  Value* group = e.Word(spv::Scope::Workgroup);
  Value* scope = (flags & kDeviceScope) != 0 ? DeviceScope(e) : group;
  if ((flags & kGroupSync) != 0) {
    return e.Emit("OpControlBarrier", e.result(), {group, scope, e.Word(semantics)});
  }
  if (semantics == Semantics::MaskNone) return scope;  // it orders nothing
  return e.Emit("OpMemoryBarrier", e.result(), {scope, e.Word(semantics)});
}

Value* Barrier(Expansion& e) {
  const auto* memory = llvm::dyn_cast<llvm::ConstantInt>(e[0]);
  const auto* flags = llvm::dyn_cast<llvm::ConstantInt>(e[1]);
  if (memory == nullptr || flags == nullptr) return e.Fail("a barrier needs constant flags");
  return EmitBarrier(e, memory->getZExtValue(), flags->getZExtValue());
}

Value* GroupBarrier(Expansion& e) {
  return EmitBarrier(e, kGroupSharedMemory, kGroupScope | kGroupSync);
}

constexpr Spelling Update(std::string_view instruction) {
  return Adapt(instruction, Atomic, Effect::kWrites);
}

constexpr TargetRow kRows[] = {
    {IrOp::kAtomicAdd, Update("OpAtomicIAdd")},
    {IrOp::kAtomicAnd, Update("OpAtomicAnd")},
    {IrOp::kAtomicOr, Update("OpAtomicOr")},
    {IrOp::kAtomicXor, Update("OpAtomicXor")},
    {IrOp::kAtomicSmin, Update("OpAtomicSMin")},
    {IrOp::kAtomicSmax, Update("OpAtomicSMax")},
    {IrOp::kAtomicUmin, Update("OpAtomicUMin")},
    {IrOp::kAtomicUmax, Update("OpAtomicUMax")},
    {IrOp::kAtomicExchange, Update("OpAtomicExchange")},
    {IrOp::kAtomicCompare, Adapt("OpAtomicCompareExchange", CompareExchange, Effect::kWrites)},
    {IrOp::kBarrier, Expand(Barrier, Effect::kConvergentWrites)},
    {IrOp::kGroupBarrier, Expand(GroupBarrier, Effect::kConvergentWrites),
     llvm::Intrinsic::spv_group_memory_barrier_with_group_sync},
    {IrOp::kBufferLength, {"OpArrayLength", Effect::kLooksUp}},
};

}  // namespace

std::span<const TargetRow> MemoryRows() { return kRows; }

}  // namespace weft::vulkan
