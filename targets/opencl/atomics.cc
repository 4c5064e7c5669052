// Atomics, fences and barriers. OpenCL 1.2's atomics are relaxed; those from C11 are sequentially
// consistent unless they say otherwise. Both have the device as their scope.

#include "llvm/ADT/STLExtras.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::Op;
using spv::Scope;
using Semantics = spv::MemorySemanticsMask;

// From memory_scope_work_item, _work_group, _device, _all_devices and _sub_group, which are 0 to 4.
Value* ScopeFor(Call& call, Value* scope) {
  constexpr Scope kScopes[] = {Scope::Invocation, Scope::Workgroup, Scope::Device,
                               Scope::CrossDevice, Scope::Subgroup};
  uint32_t digits = 0;
  for (const Scope it : llvm::reverse(kScopes)) digits = digits << 4 | static_cast<uint32_t>(it);
  llvm::IRBuilder<>& ir = call.ir();
  return ir.CreateAnd(ir.CreateLShr(call.Word(digits), ir.CreateShl(scope, 2)), 15);
}

// From memory_order_acquire, _release, _acq_rel and _seq_cst, which are 2 to 5, to bits 1 to 4.
// memory_order_relaxed is 0, and has no bit.
Value* OrderFor(Call& call, Value* order) {
  return call.ir().CreateLShr(call.ir().CreateShl(call.Word(1), order), 1);
}

// From CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE, which are bits 0 to 2,
// to WorkgroupMemory, CrossWorkgroupMemory and ImageMemory, which are bits 8, 9 and 11.
Value* FenceSemantics(Call& call, Value* order) {
  llvm::IRBuilder<>& ir = call.ir();
  Value* buffers = ir.CreateShl(ir.CreateAnd(call[0], 3), 8);
  Value* images = ir.CreateShl(ir.CreateAnd(call[0], 4), 9);
  return ir.CreateOr(ir.CreateOr(buffers, images), order);
}

// Whether the operands from `first` on are enumerators.
bool EndsWithWords(const Call& call, unsigned first) {
  return llvm::all_of(llvm::drop_begin(call.operands(), first),
                      [](const Value* it) { return it->getType()->isIntegerTy(32); });
}

template <Op kOpcode = Op::OpControlBarrier, Semantics kOrder = Semantics::SequentiallyConsistent>
Value* Barrier(Call& call) {
  if (call.size() > 2 || !EndsWithWords(call, 1)) return nullptr;
  Value* group = call.Word(call.code<Scope>());
  return call.Emit(kOpcode, call.result(),
                   {group, call.size() == 2 ? ScopeFor(call, call[1]) : group,
                    FenceSemantics(call, call.Word(kOrder))});
}

Value* Fence(Call& call) {
  return call.Emit(
      Op::OpMemoryBarrier, call.result(),
      {call.Word(Scope::Workgroup), FenceSemantics(call, call.Word(call.code<Semantics>()))});
}

Value* WorkItemFence(Call& call) {
  return call.Emit({ScopeFor(call, call[2]), FenceSemantics(call, OrderFor(call, call[1]))});
}

struct Update {
  char name[8];
  Op on_signed, on_unsigned, on_float = Op::OpNop;
};

constexpr Update kUpdates[] = {
    {"add", Op::OpAtomicIAdd, Op::OpAtomicIAdd, Op::OpAtomicFAddEXT},
    {"sub", Op::OpAtomicISub, Op::OpAtomicISub, Op::OpAtomicFAddEXT},
    {"and", Op::OpAtomicAnd, Op::OpAtomicAnd},
    {"or", Op::OpAtomicOr, Op::OpAtomicOr},
    {"xor", Op::OpAtomicXor, Op::OpAtomicXor},
    {"min", Op::OpAtomicSMin, Op::OpAtomicUMin, Op::OpAtomicFMinEXT},
    {"max", Op::OpAtomicSMax, Op::OpAtomicUMax, Op::OpAtomicFMaxEXT},
    {"xchg", Op::OpAtomicExchange, Op::OpAtomicExchange, Op::OpAtomicExchange},
    {"inc", Op::OpAtomicIIncrement, Op::OpAtomicIIncrement},
    {"dec", Op::OpAtomicIDecrement, Op::OpAtomicIDecrement},
    {"cmpxchg", Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchange},
};

// `operands` end with the values. OpNop if there is no such operation on the call's type.
Op Choose(Call& call, llvm::StringRef name, llvm::SmallVectorImpl<Value*>& operands) {
  const auto* update = llvm::find_if(kUpdates, [&](const Update& it) { return name == it.name; });
  if (update == std::end(kUpdates)) return Op::OpNop;
  if (!call.result()->isFloatingPointTy()) {
    return call.IsUnsigned(0) ? update->on_unsigned : update->on_signed;
  }
  if (update->on_signed == Op::OpAtomicISub && operands.back()->getType() == call.result()) {
    operands.back() = call.ir().CreateFNeg(operands.back());
  }
  return update->on_float;
}

// atomic_add(p, x), atom_inc(p), atomic_cmpxchg(p, expected, desired)
Value* Relaxed(Call& call) {
  Value* relaxed = call.Word(Semantics::MaskNone);
  llvm::SmallVector<Value*, 6> operands = {call[0], call.Word(Scope::Device), relaxed};
  if (call.size() == 3) operands.push_back(relaxed);
  for (unsigned i = call.size() - 1; i > 0; --i) {
    if (call[i]->getType() != call.result()) return nullptr;
    operands.push_back(call[i]);
  }
  const Op opcode = Choose(call, call.ending(), operands);
  return opcode != Op::OpNop ? call.Emit(opcode, call.result(), operands) : call.Refuse();
}

// The pointer, the scope and `orders` semantics, from a call that has its orders and its scope, if
// it has any, from `first` on. Empty if the call has something else there.
llvm::SmallVector<Value*, 6> Ordered(Call& call, unsigned first, unsigned orders = 1) {
  if (!EndsWithWords(call, first) || call.size() > first + orders + 1) return {};
  llvm::IRBuilder<>& ir = call.ir();
  const bool has_scope = call.size() > first + orders;
  llvm::SmallVector<Value*, 6> operands = {
      call[0], has_scope ? ScopeFor(call, call[first + orders]) : call.Word(Scope::Device)};
  for (unsigned i = first; i < first + orders; ++i) {
    Value* order =
        i < call.size() ? OrderFor(call, call[i]) : call.Word(Semantics::SequentiallyConsistent);
    Value* memory = call.Word(Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory);
    operands.push_back(ir.CreateSelect(ir.CreateIsNull(order), order, ir.CreateOr(order, memory)));
  }
  return operands;
}

// The row's instruction, for a call with so many values after its pointer.
template <unsigned kValues>
Value* Access(Call& call) {
  auto operands = Ordered(call, 1 + kValues);
  if (operands.empty()) return nullptr;
  if (kValues == 1) operands.push_back(call[1]);
  return call.Emit(operands);
}

Value* Flag(Call& call) {
  Value* access = Access<0>(call);
  return access != nullptr ? PointingTo(call.ir().getInt32Ty(), access) : nullptr;
}

Value* Fetch(Call& call) {
  auto operands = Ordered(call, 2);
  if (operands.empty() || call[1]->getType() != call.result()) return nullptr;
  operands.push_back(call[1]);
  const Op opcode = Choose(call, call.ending().split('_').first, operands);
  return opcode != Op::OpNop ? call.Emit(opcode, call.result(), operands) : call.Refuse();
}

// It compares bits, of floats too. Only a failure writes the expected value: after a success, that
// may be a link of a list which others already follow.
Value* CompareExchange(Call& call) {
  auto operands = Ordered(call, 3, /*orders=*/2);
  if (operands.empty() || call[2]->getType()->isVectorTy()) return nullptr;
  llvm::IRBuilder<>& ir = call.ir();
  llvm::Type* bits = ir.getIntNTy(call[2]->getType()->getScalarSizeInBits());
  Value* expected = ir.CreateLoad(bits, call[1]);
  operands.append({ir.CreateBitCast(call[2], bits), expected});
  Value* found = call.Emit(Op::OpAtomicCompareExchange, bits, operands);
  Value* is_equal = ir.CreateICmpEQ(found, expected);
  llvm::CallInst& original = call.expansion().call();
  if (!llvm::isa<llvm::AllocaInst>(call[1]->stripInBoundsOffsets())) {
    ir.SetInsertPoint(
        llvm::SplitBlockAndInsertIfElse(is_equal, original.getIterator(), /*Unreachable=*/false));
  }
  ir.CreateStore(found, call[1]);
  ir.SetInsertPoint(&original);
  return call.Truth(is_equal);
}

Value* Initialize(Call& call) { return call.ir().CreateStore(call[1], call[0]); }

constexpr Row kRows[] = {
    {"barrier", Barrier, "v:w", Scope::Workgroup},
    {"work_group_barrier", Barrier, "v:w.", Scope::Workgroup},
    {"sub_group_barrier", Barrier, "v:w.", Scope::Subgroup},
    {"intel_work_group_barrier_arrive",
     Barrier<Op::OpControlBarrierArriveINTEL, Semantics::Release>, "v:w.", Scope::Workgroup},
    {"intel_work_group_barrier_wait", Barrier<Op::OpControlBarrierWaitINTEL, Semantics::Acquire>,
     "v:w.", Scope::Workgroup},
    {"mem_fence", Fence, "v:w", Semantics::AcquireRelease},
    {"read_mem_fence", Fence, "v:w", Semantics::Acquire},
    {"write_mem_fence", Fence, "v:w", Semantics::Release},
    {"atomic_work_item_fence", WorkItemFence, "v:www", Op::OpMemoryBarrier},

    {"atomic_init", Initialize, "v:pn"},
    {"atomic_load*", Access<0>, "n:p.", Op::OpAtomicLoad},
    {"atomic_store*", Access<1>, "v:pn.", Op::OpAtomicStore},
    {"atomic_exchange*", Access<1>, "n:pn.", Op::OpAtomicExchange},
    {"atomic_compare_exchange_*", CompareExchange, "i:ppn."},
    {"atomic_fetch_*", Fetch, "n:pn."},
    {"atomic_flag_test_and_set*", Flag, "b:p.", Op::OpAtomicFlagTestAndSet},
    {"atomic_flag_clear*", Flag, "v:p.", Op::OpAtomicFlagClear},

    {"atomic_*", Relaxed, "n:p."},
    {"atom_*", Relaxed, "n:p."},
};

}  // namespace

std::span<const Row> AtomicRows() { return kRows; }

}  // namespace weft::opencl
