// Barriers and atomic operations.

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operands.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

llvm::Value* Barrier(const BuiltinCall& call, llvm::Value* memory, llvm::Value* semantics) {
  if (!llvm::isa<llvm::ConstantInt>(memory) || !llvm::isa<llvm::ConstantInt>(semantics)) {
    return call.Error("needs constant flags");
  }
  return call.builder.Operation(IrOp::kBarrier, call.ir.getVoidTy(), {memory, semantics});
}

template <uint32_t kMemory, uint32_t kSemantics>
llvm::Value* EmitFixedBarrier(const BuiltinCall& call) {
  return Barrier(call, call.ir.getInt32(kMemory), call.ir.getInt32(kSemantics));
}

llvm::Value* EmitBarrier(const BuiltinCall& call) {
  const Type* memory = call.arguments[0].type;
  if (memory->IsNumeric()) return Barrier(call, call[0], call[1]);
  const uint32_t flags = memory->IsResource()                              ? kUavMemory
                         : memory->IsObject(ObjectKind::Class::kNodeInput) ? kNodeInputMemory
                                                                           : kNodeOutputMemory;
  return Barrier(call, call.ir.getInt32(flags), call[1]);
}

// The arguments after the first are the operands, and then perhaps where the old value goes.
// Floats are exchanged as the `type` that is in memory.
llvm::Value* Atomic(const BuiltinCall& call, llvm::Value* pointer, llvm::Type* type,
                    Scalar scalar) {
  llvm::SmallVector<llvm::Value*, 3> operands = {pointer};
  const BuiltinParameter& last = call.signature.parameters.back();
  const bool returns_original = last.passing == Passing::kOut;
  for (const Value& argument : call.arguments.drop_front().drop_back(returns_original ? 1 : 0)) {
    operands.push_back(call.ir.CreateTruncOrBitCast(argument.ir, type));
  }
  llvm::Value* original = call.Operation(type, operands, scalar);
  if (returns_original) {
    call.ir.CreateStore(call.ir.CreateBitCast(original, call.builder.Lower(last.type)),
                        call.arguments.back().ir);
  }
  return nullptr;
}

llvm::Value* EmitAtomic(const BuiltinCall& call) {
  const Type* type = call.signature.parameters[0].type;
  const bool takes_floats = call.row().lowering.operation.on_floats == IrOp::kAtomicExchange;
  if (BitWidth(type->scalar) < 32 || (IsFloat(type->scalar) && !takes_floats)) {
    return call.Error("needs a 32-bit or 64-bit integer to work on, not '" + type->ToString() +
                      "'");
  }
  return Atomic(call, call[0], call.builder.Lower(type), type->scalar);
}

// `variant` is the width of the words.
llvm::Value* EmitAtomicOnBytes(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  const bool is_wide = call.variant() == 64;
  llvm::Type* word = ir.getIntNTy(call.variant());
  OrderAccess(call.builder, call.object.type);
  llvm::Value* words = call.builder.Operation(is_wide ? IrOp::kWideBuffer : IrOp::kBuffer,
                                              ir.getPtrTy(), call.object.ir);
  llvm::Value* pointer = ir.CreateGEP(llvm::ArrayType::get(word, 0), words,
                                      {ir.getInt32(0), ir.CreateLShr(call[0], is_wide ? 3 : 2)});
  Scalar scalar = call.scalar(1);
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(call[1]);
      literal != nullptr && literal->getBitWidth() > word->getIntegerBitWidth()) {
    scalar = literal->isNegative() ? Scalar::kInt : Scalar::kUint;
  }
  return Atomic(call, pointer, word, scalar);
}

// A buffer of bytes has no signedness, so the value's type decides how to compare. A literal is
// signed only if it is negative: it arrives wider than a word, for the emitter to look at.
bool TakeSignOfValue(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  const Scalar given = use.arguments[1]->scalar;
  const bool is_signed = IsSigned(given) && given != Scalar::kLiteralInt;
  Scalar scalar = is_signed ? Scalar::kInt64 : Scalar::kUint64;
  if (signature.row->lowering.variant == 32 && given != Scalar::kLiteralInt) {
    scalar = is_signed ? Scalar::kInt : Scalar::kUint;
  }
  signature.parameters[1].type = types.Get(scalar);
  return true;
}

constexpr Lowering OnVariable(Operations operation) { return {EmitAtomic, operation}; }
constexpr Lowering OnBytes(Operations operation, int32_t width = 32) {
  return {EmitAtomicOnBytes, operation, width,
          operation.on_signed != operation.on_unsigned ? TakeSignOfValue : nullptr};
}

constexpr uint32_t kAllMemory = kUavMemory | kGroupSharedMemory;
constexpr Lowering kNoBitwiseCompare =
    Refuse("works only on a byte-address buffer: Vulkan cannot compare and exchange a float");

constexpr Form kUpdate32 = "void (uint, uint, [out uint])";
constexpr Form kUpdate64 = "void (uint, uint64_t, [out uint64_t])";

constexpr auto kRows = SortedByName({
    {"GroupMemoryBarrier", "void ()", {EmitFixedBarrier<kGroupSharedMemory, kGroupScope>}},
    {"GroupMemoryBarrierWithGroupSync", "void ()", Direct(IrOp::kGroupBarrier)},
    {"DeviceMemoryBarrier", "void ()", {EmitFixedBarrier<kUavMemory, kDeviceScope>}},
    {"DeviceMemoryBarrierWithGroupSync",
     "void ()",
     {EmitFixedBarrier<kUavMemory, kDeviceScope | kGroupSync>}},
    {"AllMemoryBarrier", "void ()", {EmitFixedBarrier<kAllMemory, kDeviceScope>}},
    {"AllMemoryBarrierWithGroupSync",
     "void ()",
     {EmitFixedBarrier<kAllMemory, kDeviceScope | kGroupSync>}},
    {"Barrier", "void (uint, uint)", {EmitBarrier}},
    {"Barrier", "void (resource, uint)", {EmitBarrier}},

    {"InterlockedAdd", "void (ref A, A, [out A])", OnVariable(IrOp::kAtomicAdd)},
    {"InterlockedAnd", "void (ref A, A, [out A])", OnVariable(IrOp::kAtomicAnd)},
    {"InterlockedOr", "void (ref A, A, [out A])", OnVariable(IrOp::kAtomicOr)},
    {"InterlockedXor", "void (ref A, A, [out A])", OnVariable(IrOp::kAtomicXor)},
    {"InterlockedMin", "void (ref A, A, [out A])",
     OnVariable({IrOp::kNone, IrOp::kAtomicSmin, IrOp::kAtomicUmin})},
    {"InterlockedMax", "void (ref A, A, [out A])",
     OnVariable({IrOp::kNone, IrOp::kAtomicSmax, IrOp::kAtomicUmax})},
    {"InterlockedExchange", "void (ref A, A, out A)", OnVariable(IrOp::kAtomicExchange)},
    {"InterlockedCompareStore", "void (ref A, A, A)", OnVariable(IrOp::kAtomicCompare)},
    {"InterlockedCompareExchange", "void (ref A, A, A, out A)", OnVariable(IrOp::kAtomicCompare)},
    {"InterlockedCompareStoreFloatBitwise", "void (ref F, F, F)", kNoBitwiseCompare},
    {"InterlockedCompareExchangeFloatBitwise", "void (ref F, F, F, out F)", kNoBitwiseCompare},

    {"InterlockedAdd", kUpdate32, OnBytes(IrOp::kAtomicAdd), kWritesBytes},
    {"InterlockedAnd", kUpdate32, OnBytes(IrOp::kAtomicAnd), kWritesBytes},
    {"InterlockedOr", kUpdate32, OnBytes(IrOp::kAtomicOr), kWritesBytes},
    {"InterlockedXor", kUpdate32, OnBytes(IrOp::kAtomicXor), kWritesBytes},
    {"InterlockedMin", kUpdate32, OnBytes({IrOp::kNone, IrOp::kAtomicSmin, IrOp::kAtomicUmin}),
     kWritesBytes},
    {"InterlockedMax", kUpdate32, OnBytes({IrOp::kNone, IrOp::kAtomicSmax, IrOp::kAtomicUmax}),
     kWritesBytes},
    {"InterlockedExchange", kUpdate32, OnBytes(IrOp::kAtomicExchange), kWritesBytes},
    {"InterlockedCompareStore", "void (uint, uint, uint)", OnBytes(IrOp::kAtomicCompare),
     kWritesBytes},
    {"InterlockedCompareExchange", "void (uint, uint, uint, out uint)",
     OnBytes(IrOp::kAtomicCompare), kWritesBytes},

    {"InterlockedAdd64", kUpdate64, OnBytes(IrOp::kAtomicAdd, 64), kWritesBytes},
    {"InterlockedAnd64", kUpdate64, OnBytes(IrOp::kAtomicAnd, 64), kWritesBytes},
    {"InterlockedOr64", kUpdate64, OnBytes(IrOp::kAtomicOr, 64), kWritesBytes},
    {"InterlockedXor64", kUpdate64, OnBytes(IrOp::kAtomicXor, 64), kWritesBytes},
    {"InterlockedMin64", kUpdate64,
     OnBytes({IrOp::kNone, IrOp::kAtomicSmin, IrOp::kAtomicUmin}, 64), kWritesBytes},
    {"InterlockedMax64", kUpdate64,
     OnBytes({IrOp::kNone, IrOp::kAtomicSmax, IrOp::kAtomicUmax}, 64), kWritesBytes},
    {"InterlockedExchange64", kUpdate64, OnBytes(IrOp::kAtomicExchange, 64), kWritesBytes},
    {"InterlockedCompareStore64", "void (uint, uint64_t, uint64_t)",
     OnBytes(IrOp::kAtomicCompare, 64), kWritesBytes},
    {"InterlockedCompareExchange64", "void (uint, uint64_t, uint64_t, out uint64_t)",
     OnBytes(IrOp::kAtomicCompare, 64), kWritesBytes},

    {"InterlockedExchangeFloat", "void (uint, float, out float)", OnBytes(IrOp::kAtomicExchange),
     kWritesBytes},
    {"InterlockedCompareStoreFloatBitwise", "void (uint, float, float)",
     OnBytes(IrOp::kAtomicCompare), kWritesBytes},
    {"InterlockedCompareExchangeFloatBitwise", "void (uint, float, float, out float)",
     OnBytes(IrOp::kAtomicCompare), kWritesBytes},
});

}  // namespace

BuiltinTable SynchronizationBuiltins() { return kRows; }

}  // namespace weft::hlsl
