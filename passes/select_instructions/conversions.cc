#include "passes/select_instructions/conversions.h"

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "passes/select_instructions/composites.h"

namespace weft::selection {
namespace {

bool DifferOnlyInSign(const Type* a, const Type* b) {
  return a->Scalar()->Is(Op::OpTypeInt) && b->Scalar()->Is(Op::OpTypeInt) &&
         a->Scalar()->width == b->Scalar()->width && a->Lanes() == b->Lanes();
}

// What OpCopyLogical asks of its types.
bool MatchLogically(const Type* a, const Type* b) {
  if (a == b) return true;
  if (a->opcode != b->opcode || a->count != b->count) return false;
  if (a->Is(Op::OpTypeArray)) return MatchLogically(a->element, b->element);
  return a->Is(Op::OpTypeStruct) && std::ranges::equal(a->members, b->members, MatchLogically);
}

Id Mismatch(Code& code, const Type* from, const Type* to) {
  return code.Fail(to, "cannot convert a value of " + llvm::Twine(spirv::OpcodeName(from->opcode)) +
                           " to the " + spirv::OpcodeName(to->opcode) + " that is needed here");
}

Id ConvertComposite(Code& code, Id value, const Type* from, const Type* to) {
  if (from->count != to->count || from->Is(Op::OpTypeRuntimeArray)) return Mismatch(code, from, to);
  // The parts of a value that was built here are at hand for nothing.
  if (code.builder.HasVersion(1, 4) && code.Definition(value).opcode != Op::OpCompositeConstruct &&
      MatchLogically(from, to)) {
    return code.Shared(Op::OpCopyLogical, to, value);
  }
  if (to->count > kMaxOperands) {
    return code.Fail(to, "cannot copy an array of more than " + llvm::Twine(kMaxOperands) +
                             " elements into or out of a buffer");
  }
  Words parts;
  for (uint32_t i = 0; i < to->count && !code.builder.failed(); ++i) {
    parts.push_back(Extract(code, value, i));
  }
  return code.builder.failed() ? code.globals.Undef(to) : Construct(code, to, parts);
}

Id ConvertPointer(Code& code, Id value, const Type* from, const Type* to) {
  if (from->Is(Op::OpTypeInt)) {
    if (const auto& origin = code.Definition(value); origin.opcode == Op::OpConvertPtrToU) {
      const Id pointer = origin.operands[0];
      if (code.TypeOf(pointer)->storage == to->storage) return Convert(code, pointer, to);
    }
    return code.Shared(Op::OpConvertUToPtr, to, value);
  }
  if (!from->Is(Op::OpTypePointer)) return Mismatch(code, from, to);
  if (to->Is(Op::OpTypeInt)) {
    const Id address = code.Shared(Op::OpConvertPtrToU, code.types.Int(to->width), value);
    return Convert(code, address, to);
  }
  const bool physical =
      code.builder.kernel() || to->storage == spv::StorageClass::PhysicalStorageBuffer;
  if (!to->Is(Op::OpTypePointer) || from->storage != to->storage || !physical) {
    return Mismatch(code, from, to);
  }
  return Bitcast(code, value, to);
}

}  // namespace

Id Bitcast(Code& code, Id value, const Type* type) {
  if (const auto& origin = code.Definition(value); origin.opcode == Op::OpBitcast) {
    value = origin.operands[0];
  }
  return code.TypeOf(value) == type ? value : code.Shared(Op::OpBitcast, type, value);
}

Id Convert(Code& code, Id value, const Type* to) {
  const Type* from = code.TypeOf(value);
  if (from == to) {
    code.builder.facts(value).any_sign = false;
    return value;
  }
  if (from == nullptr || code.builder.failed()) return code.Fail(to, "this operand has no value");
  llvm::Constant* constant = code.builder.facts(value).constant;
  if (constant != nullptr && !to->Is(Op::OpTypePointer)) return code.globals.Constant(constant, to);
  if (DifferOnlyInSign(from, to)) {
    return code.TryRetype(value, to) ? value : Bitcast(code, value, to);
  }
  if (from->Is(Op::OpTypePointer) || to->Is(Op::OpTypePointer)) {
    return ConvertPointer(code, value, from, to);
  }
  if (from->Lanes() == to->Lanes()) {
    if (from->Scalar()->Is(Op::OpTypeInt) && to->Scalar()->Is(Op::OpTypeBool)) {
      return code.Shared(Op::OpINotEqual, to, value, code.globals.Splat(from, 0));
    }
    if (from->Scalar()->Is(Op::OpTypeBool) && to->Scalar()->Is(Op::OpTypeInt)) {
      return code.Pure(Op::OpSelect, to,
                       {value, code.globals.Splat(to, 1), code.globals.Splat(to, 0)});
    }
  }
  if (from->IsComposite() && to->IsComposite()) return ConvertComposite(code, value, from, to);
  return Mismatch(code, from, to);
}

Id AsValue(Code& code, Id value, llvm::Type* type) {
  if (type->isAggregateType() || type->isTargetExtTy() || type->isPointerTy()) return value;
  const Type* plain = code.types.Plain(type);
  const Type* actual = code.TypeOf(value);
  return actual == plain || DifferOnlyInSign(actual, plain) ? value : Convert(code, value, plain);
}

}  // namespace weft::selection
