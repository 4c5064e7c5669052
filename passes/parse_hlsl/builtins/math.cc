// Arithmetic, geometric and logical intrinsics.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Rows = llvm::ArrayRef<llvm::Value*>;

llvm::Type* WithScalar(llvm::Value* shape, llvm::Type* scalar) {
  return shape->getType()->getWithNewType(scalar);
}

llvm::Value* Apply(const BuiltinCall& call, IrOp operation, llvm::Value* value) {
  return call.builder.ByRows(
      value, [&](Rows x) { return call.builder.Operation(operation, x[0]->getType(), x); });
}

llvm::Value* EmitAbs(const BuiltinCall& call) {
  return IsFloat(call.scalar()) || IsSigned(call.scalar()) ? EmitByRows(call) : call[0];
}

llvm::Value* EmitSign(const BuiltinCall& call) {
  if (IsFloat(call.scalar()) || IsSigned(call.scalar())) return EmitByRows(call);
  return call.builder.ByRows(call[0], [&](Rows x) {
    return call.ir.CreateZExt(call.ir.CreateIsNotNull(x[0]),
                              WithScalar(x[0], call.ir.getInt32Ty()));
  });
}

// `mad` gives one result in every shader that has it, so nothing may rearrange it. Unlike with
// `precise`, that does not hold for its operands.
llvm::Value* EmitMad(const BuiltinCall& call) {
  return call.builder.ByRows({call[0], call[1], call[2]}, [&](Rows x) {
    llvm::Value* sum = call.Operation(x[0]->getType(), x, call.scalar());
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(sum);
    if (instruction != nullptr && IsFloat(call.scalar())) {
      instruction->setMetadata("weft.precise", llvm::MDNode::get(call.ir.getContext(), {}));
    }
    return sum;
  });
}

// `all` and `any`, whose rows join with the instruction in `variant`.
llvm::Value* EmitVote(const BuiltinCall& call) {
  if (!call[0]->getType()->isArrayTy()) return call.Operation(call.result(), call[0]);
  llvm::Value* result = nullptr;
  for (unsigned row = 0; row < call.arguments[0].type->rows; ++row) {
    llvm::Value* vote = call.Operation(call.result(), call.ir.CreateExtractValue(call[0], row));
    const auto join = static_cast<llvm::Instruction::BinaryOps>(call.variant());
    result = result == nullptr ? vote : call.ir.CreateBinOp(join, result, vote);
  }
  return result;
}

llvm::Value* EmitInstruction(const BuiltinCall& call) {
  return call.builder.ByRows({call[0], call[1]}, [&](Rows x) {
    return call.ir.CreateBinOp(static_cast<llvm::Instruction::BinaryOps>(call.variant()), x[0],
                               x[1]);
  });
}

llvm::Value* EmitSelect(const BuiltinCall& call) {
  if (!call[0]->getType()->isArrayTy()) return call.ir.CreateSelect(call[0], call[1], call[2]);
  return call.builder.ByRows({call[0], call[1], call[2]},
                             [&](Rows x) { return call.ir.CreateSelect(x[0], x[1], x[2]); });
}

// One condition chooses between whole values, and so needs no splat.
bool KeepScalarCondition(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  if (use.arguments[0]->Is(Type::Kind::kScalar) && !signature.result->Is(Type::Kind::kMatrix)) {
    signature.parameters[0].type = types.Get(Scalar::kBool);
  }
  return true;
}

bool HasNoNumbers(TypeTable& /*types*/, const BuiltinUse& /*use*/, BuiltinSignature& signature) {
  const Type* type = signature.result;
  return type->Is(Type::Kind::kStruct) || type->Is(Type::Kind::kArray) ||
         (type->Is(Type::Kind::kObject) && !type->IsObject(ObjectKind::Class::kRayQuery));
}

llvm::Value* EmitReciprocal(const BuiltinCall& call) {
  return call.builder.ByRows(call[0], [&](Rows x) {
    return call.ir.CreateFDiv(llvm::ConstantFP::get(x[0]->getType(), 1), x[0]);
  });
}

llvm::Value* EmitLdexp(const BuiltinCall& call) {
  return call.builder.ByRows({call[0], Apply(call, IrOp::kExp2, call[1])},
                             [&](Rows x) { return call.ir.CreateFMul(x[0], x[1]); });
}

llvm::Value* EmitSinCos(const BuiltinCall& call) {
  call.ir.CreateStore(Apply(call, IrOp::kSin, call[0]), call[1]);
  call.ir.CreateStore(Apply(call, IrOp::kCos, call[0]), call[2]);
  return nullptr;
}

// `modf` and `frexp` give a pair: the result, and what the second parameter receives.
llvm::Value* EmitSplit(const BuiltinCall& call) {
  const bool has_exponent = call.variant() == 1;
  llvm::SmallVector<llvm::Value*, 4> pairs;
  llvm::Value* first = call.builder.ByRows(call[0], [&](Rows x) {
    llvm::Type* second = has_exponent ? WithScalar(x[0], call.ir.getInt32Ty()) : x[0]->getType();
    pairs.push_back(call.Operation(llvm::StructType::get(x[0]->getType(), second), x));
    return call.ir.CreateExtractValue(pairs.back(), 0);
  });
  Rows rest = pairs;
  llvm::Value* second = call.builder.ByRows(call[0], [&](Rows x) {
    llvm::Value* part = call.ir.CreateExtractValue(rest.consume_front(), 1);
    return has_exponent ? call.ir.CreateSIToFP(part, x[0]->getType()) : part;
  });
  call.ir.CreateStore(second, call[1]);
  return first;
}

llvm::Value* EmitIsFinite(const BuiltinCall& call) {
  return call.builder.ByRows(call[0], [&](Rows x) {
    llvm::Type* truth = WithScalar(x[0], call.ir.getInt1Ty());
    llvm::Value* is_nan = call.builder.Operation(IrOp::kIsnan, truth, x);
    llvm::Value* is_infinite = call.builder.Operation(IrOp::kIsinf, truth, x);
    return call.ir.CreateNot(call.ir.CreateOr(is_nan, is_infinite));
  });
}

// The exponent of a normal number is neither all zeros nor all ones.
llvm::Value* EmitIsNormal(const BuiltinCall& call) {
  const unsigned width = BitWidth(call.scalar());
  return call.builder.ByRows(call[0], [&](Rows x) {
    llvm::Type* bits = WithScalar(x[0], call.ir.getIntNTy(width));
    llvm::Value* mask = llvm::ConstantInt::get(bits, width == 16 ? 0x7c00 : 0x7f800000);
    llvm::Value* exponent = call.ir.CreateAnd(call.ir.CreateBitCast(x[0], bits), mask);
    llvm::Value* is_finite = call.ir.CreateICmpNE(exponent, mask);
    return call.ir.CreateAnd(call.ir.CreateIsNotNull(exponent), is_finite);
  });
}

// The specular term is a product, as in DXC's SPIR-V, where Direct3D takes a power.
llvm::Value* EmitLit(const BuiltinCall& call) {
  llvm::Type* type = call[0]->getType();
  llvm::Value* zero = llvm::ConstantFP::get(type, 0);
  llvm::Value* one = llvm::ConstantFP::get(type, 1);
  llvm::Value* diffuse = call.builder.Operation(IrOp::kFmax, type, {zero, call[0]});
  llvm::Value* least = call.builder.Operation(IrOp::kFmin, type, {call[0], call[1]});
  llvm::Value* is_dark = call.ir.CreateFCmpOLT(least, zero);
  llvm::Value* specular = call.ir.CreateSelect(is_dark, zero, call.ir.CreateFMul(call[1], call[2]));
  return call.builder.Gather({one, diffuse, specular, one});
}

llvm::Value* EmitDistanceVector(const BuiltinCall& call) {
  const auto part = [&](unsigned argument, int index) {
    return call.builder.Swizzle(call[argument], index);
  };
  llvm::Type* type = call.result()->getScalarType();
  const bool is_float = IsFloat(call.scalar());
  llvm::Value* one = is_float ? llvm::ConstantFP::get(type, 1) : llvm::ConstantInt::get(type, 1);
  llvm::Value* left = part(0, 1);
  llvm::Value* product = call.ir.CreateBinOp(
      is_float ? llvm::Instruction::FMul : llvm::Instruction::Mul, left, part(1, 1));
  return call.builder.Gather({one, product, part(0, 2), part(1, 3)});
}

llvm::Value* EmitColorToBytes(const BuiltinCall& call) {
  constexpr double kScale = 255.002;  // DXC's, so that n / 255.0 truncates to n
  llvm::Value* color = call.builder.Swizzle(call[0], {2, 1, 0, 3});
  return call.ir.CreateFPToSI(
      call.ir.CreateFMul(color, llvm::ConstantFP::get(color->getType(), kScale)), call.result());
}

llvm::Value* EmitNonUniform(const BuiltinCall& call) {
  return llvm::isa<llvm::Constant>(call[0]) ? call[0] : EmitByRows(call);
}

llvm::Value* EmitExpect(const BuiltinCall& call) {
  if (IsFloat(call.scalar()) || llvm::isa<llvm::Constant>(call[0])) return call[0];
  return call.ir.CreateIntrinsic(llvm::Intrinsic::expect, call.result(), {call[0], call[1]});
}

llvm::Value* EmitAssume(const BuiltinCall& call) { return call.ir.CreateAssumption(call[0]); }

bool IsDouble(const Type* parameter, const Type* /*argument*/) {
  return parameter->scalar == Scalar::kDouble;
}

constexpr Lowering Instruction(llvm::Instruction::BinaryOps opcode) {
  return {.emit = EmitInstruction, .variant = static_cast<int32_t>(opcode)};
}

constexpr auto kRows = SortedByName({
    {"abs", "N* (N*)", {EmitAbs, {IrOp::kFabs, IrOp::kSabs, IrOp::kNone}}},
    {"acos", "F* (F*)", Each(IrOp::kAcos)},
    {"asin", "F* (F*)", Each(IrOp::kAsin)},
    {"atan", "F* (F*)", Each(IrOp::kAtan)},
    {"atan2", "F* (F*, F*)", Each(IrOp::kAtan2)},
    {"ceil", "F* (F*)", Each(IrOp::kCeil)},
    {"clamp", "N* (N*, N*, N*)", Each({IrOp::kFclamp, IrOp::kSclamp, IrOp::kUclamp})},
    {"cos", "F* (F*)", Each(IrOp::kCos)},
    {"cosh", "F* (F*)", Each(IrOp::kCosh)},
    {"degrees", "F* (F*)", Each(IrOp::kDegrees)},
    {"exp", "F* (F*)", Each(IrOp::kExp)},
    {"exp2", "F* (F*)", Each(IrOp::kExp2)},
    {"floor", "F* (F*)", Each(IrOp::kFloor)},
    {"fma", "D* (D*, D*, D*)", InDxcOnlyFor(IsDouble, Each(IrOp::kFma))},
    {"fmod", "F* (F*, F*)", Instruction(llvm::Instruction::FRem)},
    {"frac", "F* (F*)", Each(IrOp::kFrac)},
    {"frexp", "float* (float*, out float*)", {EmitSplit, IrOp::kFrexp, 1}},
    {"isfinite", "bool* (F*)", {EmitIsFinite}},
    {"isinf", "bool* (F*)", Each(IrOp::kIsinf)},
    {"isnan", "bool* (F*)", Each(IrOp::kIsnan)},
    {"isnormal", "bool* (F*)", {EmitIsNormal}},
    {"ldexp", "F* (F*, F*)", {EmitLdexp}},
    {"lerp", "F* (F*, F*, F*)", Each(IrOp::kLerp)},
    {"log", "F* (F*)", Each(IrOp::kLog)},
    {"log10", "F* (F*)", Each(IrOp::kLog10)},
    {"log2", "F* (F*)", Each(IrOp::kLog2)},
    {"mad", "N* (N*, N*, N*)", {EmitMad, {IrOp::kFmad, IrOp::kSmad, IrOp::kUmad}}},
    {"max", "N* (N*, N*)", Each({IrOp::kFmax, IrOp::kSmax, IrOp::kUmax})},
    {"min", "N* (N*, N*)", Each({IrOp::kFmin, IrOp::kSmin, IrOp::kUmin})},
    {"modf", "F* (F*, out F*)", {EmitSplit, IrOp::kModf}},
    {"pow", "F* (F*, F*)", Each(IrOp::kPow)},
    {"radians", "F* (F*)", Each(IrOp::kRadians)},
    {"rcp", "D* (D*)", {EmitReciprocal}},
    {"round", "F* (F*)", Each(IrOp::kRound)},
    {"rsqrt", "F* (F*)", Each(IrOp::kRsqrt)},
    {"saturate", "D* (D*)", Each(IrOp::kSaturate)},
    {"sign", "int* (N*)", {EmitSign, {IrOp::kFsign, IrOp::kSsign, IrOp::kNone}}},
    {"sin", "F* (F*)", Each(IrOp::kSin)},
    {"sincos", "void (F*, out F*, out F*)", {EmitSinCos}},
    {"sinh", "F* (F*)", Each(IrOp::kSinh)},
    {"smoothstep", "F* (F*, F*, F*)", Each(IrOp::kSmoothstep)},
    {"sqrt", "F* (F*)", Each(IrOp::kSqrt)},
    {"step", "F* (F*, F*)", Each(IrOp::kStep)},
    {"tan", "F* (F*)", Each(IrOp::kTan)},
    {"tanh", "F* (F*)", Each(IrOp::kTanh)},
    {"trunc", "F* (F*)", Each(IrOp::kTrunc)},

    {"cross", "F3 (F3, F3)", Direct(IrOp::kCross)},
    {"distance", "F (F#, F#)", Direct(IrOp::kDistance)},
    {"dst", "N4 (N4, N4)", {EmitDistanceVector}},
    {"faceforward", "F# (F#, F#, F#)", Direct(IrOp::kFaceforward)},
    {"length", "F (F#)", Direct(IrOp::kLength)},
    {"lit", "F4 (F, F, F)", {EmitLit}},
    {"normalize", "F# (F#)", Direct(IrOp::kNormalize)},
    {"reflect", "F# (F#, F#)", Direct(IrOp::kReflect)},
    {"refract", "F# (F#, F#, F)", Direct(IrOp::kRefract)},
    {"D3DCOLORtoUBYTE4", "int4 (float4)", {EmitColorToBytes}},

    {"all", "bool (A*)", {EmitVote, IrOp::kAll, llvm::Instruction::And}},
    {"any", "bool (A*)", {EmitVote, IrOp::kAny, llvm::Instruction::Or}},
    {"and", "bool* (bool*, bool*)", Instruction(llvm::Instruction::And)},
    {"or", "bool* (bool*, bool*)", Instruction(llvm::Instruction::Or)},
    {"select",
     "A* (bool*, A*, A*)",
     {.emit = EmitSelect, .refine = KeepScalarCondition, .is_choice = true}},
    {"select", "T (bool, T, T)", {.emit = EmitSelect, .refine = HasNoNumbers}},

    {"NonUniformResourceIndex", "A* (A*)", {EmitNonUniform, IrOp::kNonUniform}},
    {"__builtin_expect", "A (A, A)", {EmitExpect}},
    {"__builtin_assume", "void (bool)", {EmitAssume}},
});

}  // namespace

BuiltinTable MathBuiltins() { return kRows; }

}  // namespace weft::hlsl
