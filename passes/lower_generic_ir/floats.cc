// SPIR-V has no floating-point exceptions and no mode to set, so a constrained operation that
// rounds to the nearest is the plain one, kept as written.

#include <numbers>

#include "llvm/ADT/STLExtras.h"
#include "passes/lower_generic_ir/lowerings.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/operations.h"

namespace weft::lower_generic_ir {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Instruction;
using llvm::Value;

// The instruction or else the intrinsic that a constrained intrinsic stands for.
struct Unconstrained {
  intrinsic::ID constrained;
  unsigned opcode;
  intrinsic::ID plain;
};

constexpr Unconstrained kUnconstrained[] = {
#define INSTRUCTION(NAME, OPERANDS, ROUNDS, ID) \
  {intrinsic::ID, Instruction::NAME, intrinsic::not_intrinsic},
#define FUNCTION(NAME, OPERANDS, ROUNDS, ID) {intrinsic::ID, Instruction::Call, intrinsic::NAME},
#include "llvm/IR/ConstrainedOps.def"
};

// Only a kernel's conversions can round otherwise. Null for anything else.
Value* ConvertRounding(Builder& builder, llvm::IntrinsicInst& call, llvm::RoundingMode mode) {
  const char* rounding = mode == llvm::RoundingMode::TowardZero       ? "RTZ"
                         : mode == llvm::RoundingMode::TowardPositive ? "RTP"
                         : mode == llvm::RoundingMode::TowardNegative ? "RTN"
                                                                      : nullptr;
  const intrinsic::ID id = call.getIntrinsicID();
  const char* instruction = id == intrinsic::experimental_constrained_fptrunc  ? "OpFConvert"
                            : id == intrinsic::experimental_constrained_sitofp ? "OpConvertSToF"
                            : id == intrinsic::experimental_constrained_uitofp ? "OpConvertUToF"
                                                                               : nullptr;
  if (rounding == nullptr || instruction == nullptr || !HasPhysicalPointers(*call.getModule())) {
    return nullptr;
  }
  return CallOperation(builder, (llvm::Twine("spirv.") + rounding + "." + instruction).str(),
                       call.getType(), call.getArgOperand(0), Effect::kPure);
}

Value* Unconstrain(Builder& builder, llvm::ConstrainedFPIntrinsic& call) {
  const auto rounding = call.getRoundingMode().value_or(llvm::RoundingMode::Dynamic);
  if (rounding != llvm::RoundingMode::Dynamic &&
      rounding != llvm::RoundingMode::NearestTiesToEven) {
    return ConvertRounding(builder, call, rounding);
  }
  const Unconstrained& row =
      *std::ranges::find(kUnconstrained, call.getIntrinsicID(), &Unconstrained::constrained);
  const llvm::SmallVector<Value*, 3> operands(call.arg_begin(),
                                              call.arg_begin() + call.getNonMetadataArgCount());
  if (const auto* compare = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call)) {
    return builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);
  }
  if (Instruction::isCast(row.opcode)) {
    return builder.CreateCast(static_cast<Instruction::CastOps>(row.opcode), operands[0],
                              call.getType());
  }
  if (row.opcode == Instruction::Call) {
    return builder.CreateIntrinsic(call.getType(), row.plain, operands);
  }
  Value* result = builder.CreateNAryOp(row.opcode, operands);
  if (auto* made = llvm::dyn_cast<Instruction>(result)) {
    made->setMetadata("weft.precise", llvm::MDNode::get(call.getContext(), {}));
  }
  return result;
}

Value* RoundToInteger(Builder& builder, llvm::IntrinsicInst& call, intrinsic::ID rounding) {
  return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(rounding, call.getArgOperand(0)),
                              call.getType());
}

// Whole turns are taken off first, which is exact.
Value* SineAndCosineOfHalfTurns(Builder& builder, llvm::IntrinsicInst& call) {
  Value* x = call.getArgOperand(0);
  const auto times = [&](Value* value, double factor) {
    return builder.CreateFMul(value, llvm::ConstantFP::get(x->getType(), factor));
  };
  Value* turns = builder.CreateUnaryIntrinsic(intrinsic::roundeven, times(x, 0.5));
  Value* angle = times(builder.CreateFSub(x, times(turns, 2)), std::numbers::pi);
  return builder.CreateIntrinsic(call.getType(), intrinsic::sincos, {angle});
}

}  // namespace

Value* LowerFloats(Builder& builder, llvm::IntrinsicInst& call) {
  if (auto* constrained = llvm::dyn_cast<llvm::ConstrainedFPIntrinsic>(&call)) {
    return Unconstrain(builder, *constrained);
  }
  switch (call.getIntrinsicID()) {
    case intrinsic::llround:
    case intrinsic::lround:
      return RoundToInteger(builder, call, intrinsic::round);
    case intrinsic::llrint:
    case intrinsic::lrint:
      return RoundToInteger(builder, call, intrinsic::roundeven);
    case intrinsic::convert_from_fp16:
      return builder.CreateFPCast(builder.CreateBitCast(call.getArgOperand(0), builder.getHalfTy()),
                                  call.getType());
    case intrinsic::convert_to_fp16:
      return builder.CreateBitCast(builder.CreateFPCast(call.getArgOperand(0), builder.getHalfTy()),
                                   call.getType());
    case intrinsic::get_rounding:
      return builder.getInt32(static_cast<uint32_t>(llvm::RoundingMode::NearestTiesToEven));
    case intrinsic::sincospi:
      return SineAndCosineOfHalfTurns(builder, call);
    default:
      return nullptr;
  }
}

}  // namespace weft::lower_generic_ir
