// The functions by which SYCL and other front ends name SPIR-V itself. What follows a further
// underscore only tells overloads apart.
//
//   __spirv_GroupIAdd(2, 0, x)         OpGroupIAdd, with the operands of the grammar
//   __spirv_ocl_vloadn_Rint4(i, p, 4)  vloadn of OpenCL.std
//   __spirv_BuiltInWorkgroupId(1)      a built-in variable, or one of its components

#include <algorithm>
#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spirv::InstructionClass;
using spv::Op;

// The instructions that shape a module, and so cannot be called.
constexpr InstructionClass kStructural[] = {
    InstructionClass::kAnnotation,       InstructionClass::kConstantCreation,
    InstructionClass::kControlFlow,      InstructionClass::kDebug,
    InstructionClass::kExtension,        InstructionClass::kFunction,
    InstructionClass::kModeSetting,      InstructionClass::kTypeDeclaration,
    InstructionClass::kDeviceSideEnqueue};

// Where SPIR-V has a bool, the function may have any integer.
struct Bools {
  Op opcode;
  int8_t operand;  // that is one, or -1
  bool result = true;
};

constexpr Bools kBools[] = {
    {Op::OpAny, 0},
    {Op::OpAll, 0},
    {Op::OpSelect, 0, false},
    {Op::OpGroupAll, 1},
    {Op::OpGroupAny, 1},
    {Op::OpGroupLogicalAndKHR, 2},
    {Op::OpGroupLogicalOrKHR, 2},
    {Op::OpGroupLogicalXorKHR, 2},
    {Op::OpGroupNonUniformElect, -1},
    {Op::OpGroupNonUniformAll, 1},
    {Op::OpGroupNonUniformAny, 1},
    {Op::OpGroupNonUniformAllEqual, -1},
    {Op::OpGroupNonUniformBallot, 1, false},
    {Op::OpGroupNonUniformInverseBallot, -1},
    {Op::OpGroupNonUniformBallotBitExtract, -1},
    {Op::OpGroupNonUniformLogicalAnd, 2},
    {Op::OpGroupNonUniformLogicalOr, 2},
    {Op::OpGroupNonUniformLogicalXor, 2},
};

Value* WithBools(Call& call, Bools bools) {
  auto operands = call.operands();
  if (const auto index = static_cast<unsigned>(bools.operand); index < operands.size()) {
    const llvm::Type* type = operands[index]->getType();
    if (!type->isIntOrIntVectorTy()) return nullptr;
    if (!type->isIntOrIntVectorTy(1)) operands[index] = call.ir().CreateIsNotNull(operands[index]);
  }
  if (!bools.result) return call.Emit(bools.opcode, call.result(), operands);
  return call.Truth(
      call.Emit(bools.opcode, llvm::CmpInst::makeCmpResultType(call.result()), operands));
}

Value* Instruction(Call& call) {
  const spirv::Entry* entry = spirv::FindOpcode(("Op" + call.ending().split('_').first).str());
  if (entry == nullptr || llvm::is_contained(kStructural, entry->instruction_class)) {
    return call.Refuse();
  }
  auto operands = call.operands();
  // A struct is returned through memory.
  if (llvm::Type* record =
          call.size() != 0 ? call.expansion().call().getParamStructRetType(0) : nullptr) {
    Value* result = call.Emit(entry->Opcode(), record, Call::Operands(operands).drop_front());
    return call.ir().CreateStore(result, call[0]);
  }
  if (entry->has_type == call.result()->isVoidTy()) return nullptr;
  if (const auto* bools = std::ranges::find(kBools, entry->Opcode(), &Bools::opcode);
      bools != std::end(kBools)) {
    return WithBools(call, *bools);
  }
  if (entry->instruction_class == InstructionClass::kRelationalAndLogical) {
    return WithBools(call, {entry->Opcode(), -1});
  }
  // A dot product of scalars has only one format, so the function need not name it.
  const auto kinds = entry->Operands();
  if (!operands.empty() && operands.size() + 1 == kinds.size() &&
      !call[0]->getType()->isVectorTy() &&
      kinds.back().kind == spirv::OperandKind::kPackedVectorFormat) {
    operands.push_back(call.Word(spv::PackedVectorFormat::PackedVectorFormat4x8Bit));
  }
  return call.Emit(entry->Opcode(), call.result(), operands);
}

Value* Extended(Call& call) {
  Value* made = call.Extended(call.ending().split("_R").first, call.result(), call.operands());
  return made != nullptr ? made : call.Refuse();
}

Value* Variable(Call& call) {
  const spirv::Entry* entry = spirv::FindEnumerant(spirv::OperandKind::kBuiltIn, call.ending());
  if (entry == nullptr) return call.Refuse();
  const auto built_in = static_cast<spv::BuiltIn>(entry->value);
  if (call.size() > 1) return nullptr;
  return call.size() == 1 ? Dimension(call, built_in) : call.BuiltIn(built_in, call.result());
}

// The row's instruction, whose pointers are to what it gives, to its second operand, or to bytes
// or flags.
Value* OnResult(Call& call) { return PointingTo(call.result(), Direct(call)); }
Value* OnValue(Call& call) { return PointingTo(call[1]->getType(), Direct(call)); }
Value* OnComponents(Call& call) {
  llvm::Type* data = call.size() == 1 ? call.result() : call[1]->getType();
  return PointingTo(data->getScalarType(), Direct(call));
}
template <unsigned kWidth>
Value* OnIntegers(Call& call) {
  return PointingTo(call.ir().getIntNTy(kWidth), Direct(call));
}

// The difference counts what the pointers point to.
Value* Difference(Call& call) {
  llvm::Type* pointee = call.Pointee();
  if (pointee == nullptr)
    return call.expansion().Fail("cannot tell the type that '__spirv_PtrDiff' counts");
  return PointingTo(pointee, Direct(call));
}

Value* Cast(Call& call) { return call.ir().CreateAddrSpaceCast(call[0], call.result()); }

Value* Copy(Call& call) { return CopyInGroup(call, call.operands()); }
Value* Wait(Call& call) { return WaitForEvents(call, call.operands()); }

// The operands, of which those from `first` on are image operands. Unless those say whether the
// texels have a sign, they come to say what the function's name does.
llvm::SmallVector<Value*, 12> WithSign(Call& call, unsigned first, llvm::Type* texel,
                                       std::optional<bool> is_unsigned) {
  using Mask = spv::ImageOperandsMask;
  auto operands = call.operands();
  const Mask sign = is_unsigned ? Extension(call, texel, *is_unsigned) : Mask::MaskNone;
  if (sign == Mask::MaskNone) return operands;
  if (operands.size() == first) operands.push_back(call.Word(Mask::MaskNone));
  if (const auto* word = llvm::dyn_cast<llvm::ConstantInt>(operands[first])) {
    const auto mask = static_cast<Mask>(word->getLimitedValue(INT32_MAX));
    if ((mask & (Mask::SignExtend | Mask::ZeroExtend)) == Mask::MaskNone)
      operands[first] = call.Word(mask | sign);
  }
  return operands;
}

// Whether the n-th of the numbers in the mangled name is unsigned, if there are so many.
std::optional<bool> IsUnsignedNumber(const Call& call, unsigned n) {
  for (const Parameter& parameter : ParametersIn(call.symbol())) {
    if (parameter.kind != Parameter::Kind::kOther && n-- == 0)
      return parameter.kind == Parameter::Kind::kUnsigned;
  }
  return std::nullopt;
}

// The result's type is in an ending such as `_Ruint4`, or is the template's first number.
Value* Read(Call& call) {
  std::optional<bool> is_unsigned;
  if (IsTemplate(call.symbol())) is_unsigned = IsUnsignedNumber(call, 0);
  if (call.ending().starts_with("_R")) is_unsigned = call.ending().starts_with("_Ru");
  return ReadTexel(call, call.code(), WithSign(call, 2, call.result(), is_unsigned));
}

// The texel follows the coordinate.
Value* Write(Call& call) {
  return call.Emit(WithSign(call, 3, call[2]->getType(), IsUnsignedNumber(call, 1)));
}

// The default of a bool may be a byte.
Value* Specialized(Call& call) {
  const bool is_bool = call.result()->isIntegerTy(1) && call[1]->getType()->isIntegerTy();
  return call.Emit({call[0], is_bool ? call.ir().CreateIsNotNull(call[1]) : call[1]});
}

// To build the value has the same meaning, whatever its parts turn out to be.
Value* Composite(Call& call) {
  llvm::Type* type = call.result();
  Value* whole = llvm::PoisonValue::get(type);
  if (!type->isAggregateType() && !type->isVectorTy()) return nullptr;
  if (call.size() != llvm::cast<llvm::PoisonValue>(whole)->getNumElements()) return nullptr;
  for (unsigned i = 0; i < call.size(); ++i) {
    if (call[i]->getType() != type->getContainedType(type->isStructTy() ? i : 0)) return nullptr;
    whole = type->isVectorTy() ? call.ir().CreateInsertElement(whole, call[i], i)
                               : call.ir().CreateInsertValue(whole, call[i], i);
  }
  return whole;
}

constexpr Row kRows[] = {
    {"__spirv_ocl_*", Extended},
    {"__spirv_BuiltIn*", Variable},
    {"__spirv_SpecConstant", Specialized, "n:wn", Op::OpSpecConstant},
    {"__spirv_SpecConstantComposite*", Composite},
    {"__spirv_ConstantSampler", Direct, "*:www", Op::OpConstantSampler},
    {"__spirv_Load", OnResult, "*:p.", Op::OpLoad},
    {"__spirv_Store", OnValue, "v:p*.", Op::OpStore},
    {"__spirv_PtrEqual", OnIntegers<8>, "b:p=", Op::OpPtrEqual},
    {"__spirv_PtrNotEqual", OnIntegers<8>, "b:p=", Op::OpPtrNotEqual},
    {"__spirv_PtrDiff", Difference, "i:p=", Op::OpPtrDiff},
    {"__spirv_GenericCastToPtr_*", Cast, "p:p."},
    {"__spirv_GenericCastToPtrExplicit*", OnIntegers<8>, "p:pw", Op::OpGenericCastToPtrExplicit},
    {"__spirv_AtomicFlagTestAndSet", OnIntegers<32>, "b:pww", Op::OpAtomicFlagTestAndSet},
    {"__spirv_AtomicFlagClear", OnIntegers<32>, "v:pww", Op::OpAtomicFlagClear},
    // SPIR-V 1.4 has dropped the first and 1.6 the second, for having these meanings.
    {"__spirv_AtomicCompareExchangeWeak", Direct, "i:pwwwi=", Op::OpAtomicCompareExchange},
    {"__spirv_LessOrGreater", [](Call& call) { return WithBools(call, {Op::OpFOrdNotEqual, -1}); }},
    {"__spirv_GroupAsyncCopy", Copy, "*:wppi=*"},
    {"__spirv_GroupWaitEvents", Wait, "v:wwp"},
    {"__spirv_SubgroupBlockReadINTEL*", OnComponents, "i:p", Op::OpSubgroupBlockReadINTEL},
    {"__spirv_SubgroupBlockWriteINTEL*", OnComponents, "v:pi", Op::OpSubgroupBlockWriteINTEL},
    {"__spirv_ImageRead*", Read, "n:**.", Op::OpImageRead},
    {"__spirv_ImageSampleExplicitLod*", Read, "n:**.", Op::OpImageSampleExplicitLod},
    {"__spirv_ImageWrite", Write, "v:*in.", Op::OpImageWrite},
    {"__spirv_*", Instruction},
};

}  // namespace

std::span<const Row> InstructionRows() { return kRows; }

}  // namespace weft::opencl
