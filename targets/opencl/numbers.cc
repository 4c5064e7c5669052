// The functions of numbers: those of OpenCL.std, the relational ones, dot products and bit fields.

#include "targets/opencl/numbers.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace weft::opencl {
namespace {

using llvm::CmpInst;
using llvm::Value;
using spv::Op;

bool IsExtended(llvm::StringRef name) {
  return spirv::FindExtended(spirv::ExtendedSet::kOpenCl, name) != nullptr;
}

// The name of the extended instruction for a function's types, which may not exist.
std::string ExtendedName(const llvm::Function& function) {
  const llvm::StringRef name = NameIn(function.getName());
  if (function.getArg(0)->getType()->isFPOrFPVectorTy()) {
    if (name == "min" || name == "max") return ("f" + name + "_common").str();
    return name == "clamp" ? "fclamp" : name.str();
  }
  const auto parameters = ParametersIn(function.getName());
  const bool is_unsigned = !parameters.empty() && parameters[0].kind == Parameter::Kind::kUnsigned;
  std::string with_sign = ((is_unsigned ? "u_" : "s_") + name).str();
  return IsExtended(with_sign) ? with_sign : name.str();
}

// A scalar among vectors stands for all components.
Value* Extended(Call& call) {
  auto operands = call.operands();
  for (Value*& operand : operands) {
    llvm::Type* type = operand->getType();
    if (call.result()->isVectorTy() && (type->isIntegerTy() || type->isFloatingPointTy())) {
      operand = call.ir().CreateVectorSplat(ComponentCount(call.result()), operand);
    }
  }
  return call.Extended(ExtendedName(*call.expansion().call().getCalledFunction()), call.result(),
                       operands);
}

Value* Classify(Call& call) {
  return call.Truth(
      call.Emit(call.code(), CmpInst::makeCmpResultType(call[0]->getType()), call[0]));
}

Value* Compare(Call& call) {
  return call.Truth(call.ir().CreateFCmp(call.code<CmpInst::Predicate>(), call[0], call[1]));
}

// any() and all() look at each component's top bit.
Value* Reduce(Call& call) {
  Value* set = call.ir().CreateIsNeg(call[0]);
  if (set->getType()->isVectorTy()) set = call.Emit(call.code(), call.ir().getInt1Ty(), set);
  return call.Truth(set);
}

// A third operand is added with saturation. Scalars are four bytes each.
Value* IntegerDot(Call& call, bool left_unsigned, bool right_unsigned) {
  constexpr Op kOpcodes[][3] = {{Op::OpSDot, Op::OpSUDot, Op::OpUDot},
                                {Op::OpSDotAccSat, Op::OpSUDotAccSat, Op::OpUDotAccSat}};
  auto operands = call.operands();
  if (left_unsigned && !right_unsigned) std::swap(operands[0], operands[1]);
  if (!call[0]->getType()->isVectorTy()) {
    operands.push_back(call.Word(spv::PackedVectorFormat::PackedVectorFormat4x8Bit));
  }
  return call.Emit(kOpcodes[call.size() > 2][left_unsigned + right_unsigned], call.result(),
                   operands);
}

Value* Dot(Call& call) {
  if (call[0]->getType()->isIntOrIntVectorTy()) {
    return IntegerDot(call, call.IsUnsigned(0), call.IsUnsigned(1));
  }
  return call[0]->getType()->isVectorTy() ? Direct(call) : call.ir().CreateFMul(call[0], call[1]);
}

// The name ends as in `us_int`.
Value* PackedDot(Call& call) {
  return IntegerDot(call, call.ending().starts_with("u"), call.ending().substr(1).starts_with("u"));
}

constexpr Row kRows[] = {
    {"isnan", Classify, "i:~f", Op::OpIsNan},
    {"isinf", Classify, "i:~f", Op::OpIsInf},
    {"isfinite", Classify, "i:~f", Op::OpIsFinite},
    {"isnormal", Classify, "i:~f", Op::OpIsNormal},
    {"signbit", Classify, "i:~f", Op::OpSignBitSet},
    {"isequal", Compare, "i:~f=", CmpInst::FCMP_OEQ},
    {"isnotequal", Compare, "i:~f=", CmpInst::FCMP_UNE},
    {"isgreater", Compare, "i:~f=", CmpInst::FCMP_OGT},
    {"isgreaterequal", Compare, "i:~f=", CmpInst::FCMP_OGE},
    {"isless", Compare, "i:~f=", CmpInst::FCMP_OLT},
    {"islessequal", Compare, "i:~f=", CmpInst::FCMP_OLE},
    {"islessgreater", Compare, "i:~f=", CmpInst::FCMP_ONE},
    {"isordered", Compare, "i:~f=", CmpInst::FCMP_ORD},
    {"isunordered", Compare, "i:~f=", CmpInst::FCMP_UNO},
    {"any", Reduce, "i:i", Op::OpAny},
    {"all", Reduce, "i:i", Op::OpAll},

    {"dot", Dot, "n:n=", Op::OpDot},
    {"dot_acc_sat", Dot, "i:i=i"},
    {"dot_4x8packed_*", PackedDot, "w:ww"},
    {"dot_acc_sat_4x8packed_*", PackedDot, "w:www"},

    {"bit_reverse", Direct, "i:=", Op::OpBitReverse},
    {"bitfield_insert", Direct, "i:==ww", Op::OpBitFieldInsert},
    {"bitfield_extract_signed", Direct, "i:=ww", Op::OpBitFieldSExtract},
    {"bitfield_extract_unsigned", Direct, "i:=ww", Op::OpBitFieldUExtract},
};

constexpr Row kExtended = {"*", Extended, "n:n."};

}  // namespace

std::span<const Row> NumberRows() { return kRows; }

// A `step(State*)` is the user's own.
const Row* FindExtendedRow(const llvm::Function& function) {
  if (function.arg_empty()) return nullptr;
  const llvm::Type* first = function.getArg(0)->getType();
  const bool is_number = first->isFPOrFPVectorTy() || first->isIntOrIntVectorTy();
  return is_number && IsExtended(ExtendedName(function)) ? &kExtended : nullptr;
}

}  // namespace weft::opencl
