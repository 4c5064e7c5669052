// LLVM's intrinsics, as instructions of OpenCL.std and as Kernel SPIR-V's built-in variables.

#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/opencl/call.h"
#include "targets/opencl/opencl.h"
#include "targets/portable.h"

namespace weft {
namespace {

using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

// The built-in vectors have components of size_t.
Value* Component(Expansion& e) {
  if (e.result()->isVectorTy()) return nullptr;
  llvm::Type* size = e.ir().getIntNTy(e.unit().target().pointer_bits);
  Value* vector = e.Emit(e.instruction(), llvm::FixedVectorType::get(size, 3), {});
  return e.ir().CreateZExtOrTrunc(e.ir().CreateExtractElement(vector, e[0]), e.result());
}

Value* IntegerPower(Expansion& e) {
  Value* exponent = e.ir().CreateSExtOrTrunc(e[1], e[1]->getType()->getWithNewBitWidth(32));
  if (e.result()->isVectorTy() && !exponent->getType()->isVectorTy()) {
    exponent = e.ir().CreateVectorSplat(ComponentCount(e.result()), exponent);
  }
  return e.Emit({e[0], exponent});
}

Value* Fraction(Expansion& e) { return e.ir().CreateFSub(e[0], e.Emit(e[0])); }

Value* Saturate(Expansion& e) {
  return e.Emit({e[0], llvm::ConstantFP::get(e.result(), 0), llvm::ConstantFP::get(e.result(), 1)});
}

// LLVM returns a pair, and OpenCL writes its second part through a pointer.
Value* ResultAndMemory(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  llvm::Type* type = e.result()->getStructElementType(1);
  llvm::Type* kept = type->isIntOrIntVectorTy() ? type->getWithNewBitWidth(32) : type;
  Value* second = llvm::IRBuilder<>(&e.call().getFunction()->front().front()).CreateAlloca(kept);
  Value* first = e.Emit(e.instruction(), e[0]->getType(), {e[0], second}, Effect::kWrites);
  Value* pair = ir.CreateInsertValue(llvm::PoisonValue::get(e.result()), first, 0);
  return ir.CreateInsertValue(pair, ir.CreateIntCast(ir.CreateLoad(kept, second), type, true), 1);
}

// OpBitReverse is only for shaders. This swaps the halves, then the halves of each, and so on.
Value* ReverseBits(Expansion& e) {
  const unsigned width = e.result()->getScalarSizeInBits();
  if (!llvm::isPowerOf2_32(width)) return nullptr;
  llvm::IRBuilder<>& ir = e.ir();
  Value* bits = e[0];
  for (unsigned half = width / 2; half != 0; half /= 2) {
    Value* mask = llvm::ConstantInt::get(
        e.result(), llvm::APInt::getSplat(width, llvm::APInt::getLowBitsSet(2 * half, half)));
    Value* raised = ir.CreateShl(ir.CreateAnd(bits, mask), half);
    bits = ir.CreateOr(raised, ir.CreateAnd(ir.CreateLShr(bits, half), mask));
  }
  return bits;
}

// The result's address space names the storage class; the two pointers are to bytes.
Value* NarrowPointer(Expansion& e) {
  using enum spv::StorageClass;
  const unsigned space = e.result()->getPointerAddressSpace();
  const spv::StorageClass storage = space == 1 ? CrossWorkgroup : space == 3 ? Workgroup : Function;
  return opencl::PointingTo(e.ir().getInt8Ty(), e.Emit({e[0], e.Word(storage)}));
}

Value* Ballot(Expansion& e) { return e.Emit({e.Word(spv::Scope::Subgroup), e[0]}); }

Value* GroupBarrier(Expansion& e) {
  using Semantics = spv::MemorySemanticsMask;
  Value* group = e.Word(spv::Scope::Workgroup);
  return e.Emit({group, group, e.Word(Semantics::AcquireRelease | Semantics::WorkgroupMemory)});
}

constexpr Spelling Id(std::string_view built_in) { return Adapt(built_in, Component); }

constexpr TargetRow Row(Intrinsic::ID intrinsic, std::string_view instruction,
                        Expander expand = nullptr) {
  return {{}, Adapt(instruction, expand), intrinsic};
}

constexpr TargetRow kRows[] = {
    {IrOp::kThreadId, Id("BuiltIn.GlobalInvocationId"), Intrinsic::spv_thread_id},
    {IrOp::kGroupId, Id("BuiltIn.WorkgroupId"), Intrinsic::spv_group_id},
    {IrOp::kThreadIdInGroup, Id("BuiltIn.LocalInvocationId"), Intrinsic::spv_thread_id_in_group},
    {{}, Id("BuiltIn.WorkgroupSize"), Intrinsic::spv_workgroup_size},
    {{}, Id("BuiltIn.GlobalSize"), Intrinsic::spv_global_size},
    {{}, Id("BuiltIn.GlobalOffset"), Intrinsic::spv_global_offset},
    {{}, Id("BuiltIn.NumWorkgroups"), Intrinsic::spv_num_workgroups},
    Row(Intrinsic::spv_subgroup_size, "BuiltIn.SubgroupSize"),
    Row(Intrinsic::spv_subgroup_max_size, "BuiltIn.SubgroupMaxSize"),
    Row(Intrinsic::spv_num_subgroups, "BuiltIn.NumSubgroups"),
    Row(Intrinsic::spv_subgroup_id, "BuiltIn.SubgroupId"),
    Row(Intrinsic::spv_subgroup_local_invocation_id, "BuiltIn.SubgroupLocalInvocationId"),
    {{},
     Adapt("OpGenericCastToPtrExplicit", NarrowPointer, Effect::kLooksUp),
     Intrinsic::spv_generic_cast_to_ptr_explicit},
    {IrOp::kWaveBallot, Adapt("OpGroupNonUniformBallot", Ballot, Effect::kConvergent),
     Intrinsic::spv_wave_ballot},
    {IrOp::kGroupBarrier, Adapt("OpControlBarrier", GroupBarrier, Effect::kConvergentWrites),
     Intrinsic::spv_group_memory_barrier_with_group_sync},

    Row(Intrinsic::acos, "OpenCL.acos"),
    Row(Intrinsic::asin, "OpenCL.asin"),
    Row(Intrinsic::atan, "OpenCL.atan"),
    Row(Intrinsic::atan2, "OpenCL.atan2"),
    Row(Intrinsic::ceil, "OpenCL.ceil"),
    Row(Intrinsic::copysign, "OpenCL.copysign"),
    Row(Intrinsic::cos, "OpenCL.cos"),
    Row(Intrinsic::cosh, "OpenCL.cosh"),
    Row(Intrinsic::exp, "OpenCL.exp"),
    Row(Intrinsic::exp10, "OpenCL.exp10"),
    Row(Intrinsic::exp2, "OpenCL.exp2"),
    Row(Intrinsic::fabs, "OpenCL.fabs"),
    Row(Intrinsic::floor, "OpenCL.floor"),
    Row(Intrinsic::fma, "OpenCL.fma"),
    Row(Intrinsic::fmuladd, "OpenCL.fma"),
    Row(Intrinsic::frexp, "OpenCL.frexp", ResultAndMemory),
    Row(Intrinsic::ldexp, "OpenCL.ldexp", IntegerPower),
    Row(Intrinsic::log, "OpenCL.log"),
    Row(Intrinsic::log10, "OpenCL.log10"),
    Row(Intrinsic::log2, "OpenCL.log2"),
    Row(Intrinsic::maxnum, "OpenCL.fmax"),
    Row(Intrinsic::minnum, "OpenCL.fmin"),
    Row(Intrinsic::modf, "OpenCL.modf", ResultAndMemory),
    Row(Intrinsic::nearbyint, "OpenCL.rint"),
    Row(Intrinsic::pow, "OpenCL.pow"),
    Row(Intrinsic::powi, "OpenCL.pown", IntegerPower),
    Row(Intrinsic::rint, "OpenCL.rint"),
    Row(Intrinsic::round, "OpenCL.round"),
    Row(Intrinsic::roundeven, "OpenCL.rint"),
    Row(Intrinsic::sin, "OpenCL.sin"),
    Row(Intrinsic::sincos, "OpenCL.sincos", ResultAndMemory),
    Row(Intrinsic::sinh, "OpenCL.sinh"),
    Row(Intrinsic::sqrt, "OpenCL.sqrt"),
    Row(Intrinsic::tan, "OpenCL.tan"),
    Row(Intrinsic::tanh, "OpenCL.tanh"),
    Row(Intrinsic::trunc, "OpenCL.trunc"),
    Row(Intrinsic::spv_cross, "OpenCL.cross"),
    Row(Intrinsic::spv_degrees, "OpenCL.degrees"),
    Row(Intrinsic::spv_frac, "OpenCL.floor", Fraction),
    Row(Intrinsic::spv_lerp, "OpenCL.mix"),
    Row(Intrinsic::spv_nclamp, "OpenCL.fclamp"),
    Row(Intrinsic::spv_radians, "OpenCL.radians"),
    Row(Intrinsic::spv_rsqrt, "OpenCL.rsqrt"),
    Row(Intrinsic::spv_saturate, "OpenCL.fclamp", Saturate),
    Row(Intrinsic::spv_sclamp, "OpenCL.s_clamp"),
    Row(Intrinsic::spv_step, "OpenCL.step"),
    Row(Intrinsic::spv_uclamp, "OpenCL.u_clamp"),
    Row(Intrinsic::spv_distance, "OpenCL.distance"),
    Row(Intrinsic::spv_length, "OpenCL.length"),
    Row(Intrinsic::spv_normalize, "OpenCL.normalize"),
    Row(Intrinsic::spv_smoothstep, "OpenCL.smoothstep"),

    Row(Intrinsic::abs, "OpenCL.s_abs", ExpandFirstOperand),
    Row(Intrinsic::ctlz, "OpenCL.clz", ExpandFirstOperand),
    Row(Intrinsic::cttz, "OpenCL.ctz", ExpandFirstOperand),
    Row(Intrinsic::ctpop, "OpBitCount"),
    {{}, Expand(ReverseBits), Intrinsic::bitreverse},
    Row(Intrinsic::smax, "OpenCL.s_max"),
    Row(Intrinsic::smin, "OpenCL.s_min"),
    Row(Intrinsic::umax, "OpenCL.u_max"),
    Row(Intrinsic::umin, "OpenCL.u_min"),
    Row(Intrinsic::sadd_sat, "OpenCL.s_add_sat"),
    Row(Intrinsic::ssub_sat, "OpenCL.s_sub_sat"),
    Row(Intrinsic::uadd_sat, "OpenCL.u_add_sat"),
    Row(Intrinsic::usub_sat, "OpenCL.u_sub_sat"),
};

}  // namespace

const TargetTable& OpenClTable() {
  static constexpr TargetRows kParts[] = {[] { return std::span<const TargetRow>(kRows); },
                                          PortableRows};
  static constexpr TargetTable kTable = {kParts};
  return kTable;
}

}  // namespace weft
