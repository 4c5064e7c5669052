// Arithmetic, geometric and logical intrinsics.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"
#include "passes/parse_hlsl/builtins/row.h"

namespace weft::hlsl {
namespace {

using Rows = llvm::ArrayRef<llvm::Value*>;

llvm::Type* WithScalar(llvm::Value* shape, llvm::Type* scalar) {
  return shape->getType()->getWithNewType(scalar);
}

llvm::Value* Apply(const BuiltinCall& call, llvm::StringRef operation, llvm::Value* value) {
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
  return call.builder.ByRows({call[0], Apply(call, "hlsl.exp2", call[1])},
                             [&](Rows x) { return call.ir.CreateFMul(x[0], x[1]); });
}

llvm::Value* EmitSinCos(const BuiltinCall& call) {
  call.ir.CreateStore(Apply(call, "hlsl.sin", call[0]), call[1]);
  call.ir.CreateStore(Apply(call, "hlsl.cos", call[0]), call[2]);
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
    llvm::Value* is_nan = call.builder.Operation("hlsl.isnan", truth, x);
    llvm::Value* is_infinite = call.builder.Operation("hlsl.isinf", truth, x);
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
  llvm::Value* diffuse = call.builder.Operation("hlsl.fmax", type, {zero, call[0]});
  llvm::Value* least = call.builder.Operation("hlsl.fmin", type, {call[0], call[1]});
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
  constexpr double kScale = 255.001953;  // so that n / 255.0 truncates to n
  llvm::Value* color = call.builder.Swizzle(call[0], {2, 1, 0, 3});
  return call.ir.CreateFPToSI(
      call.ir.CreateFMul(color, llvm::ConstantFP::get(color->getType(), kScale)), call.result());
}

llvm::Value* EmitExpect(const BuiltinCall& call) {
  if (IsFloat(call.scalar()) || llvm::isa<llvm::Constant>(call[0])) return call[0];
  return call.ir.CreateIntrinsic(llvm::Intrinsic::expect, call.result(), {call[0], call[1]});
}

llvm::Value* EmitAssume(const BuiltinCall& call) { return call.ir.CreateAssumption(call[0]); }

constexpr Lowering Instruction(llvm::Instruction::BinaryOps opcode) {
  return {.emit = EmitInstruction, .variant = static_cast<int32_t>(opcode)};
}

constexpr auto kRows = SortedByName({
    {"abs", "N* (N*)", {EmitAbs, "?abs"}},
    {"acos", "F* (F*)", Each("acos")},
    {"asin", "F* (F*)", Each("asin")},
    {"atan", "F* (F*)", Each("atan")},
    {"atan2", "F* (F*, F*)", Each("atan2")},
    {"ceil", "F* (F*)", Each("ceil")},
    {"clamp", "N* (N*, N*, N*)", Each("?clamp")},
    {"cos", "F* (F*)", Each("cos")},
    {"cosh", "F* (F*)", Each("cosh")},
    {"degrees", "F* (F*)", Each("degrees")},
    {"exp", "F* (F*)", Each("exp")},
    {"exp2", "F* (F*)", Each("exp2")},
    {"floor", "F* (F*)", Each("floor")},
    {"fma", "D* (D*, D*, D*)", Each("fma")},
    {"fmod", "F* (F*, F*)", Instruction(llvm::Instruction::FRem)},
    {"frac", "F* (F*)", Each("frac")},
    {"frexp", "float* (float*, out float*)", {EmitSplit, "frexp", Effect::kPure, 1}},
    {"isfinite", "bool* (F*)", {EmitIsFinite}},
    {"isinf", "bool* (F*)", Each("isinf")},
    {"isnan", "bool* (F*)", Each("isnan")},
    {"isnormal", "bool* (F*)", {EmitIsNormal}},
    {"ldexp", "F* (F*, F*)", {EmitLdexp}},
    {"lerp", "F* (F*, F*, F*)", Each("lerp")},
    {"log", "F* (F*)", Each("log")},
    {"log10", "F* (F*)", Each("log10")},
    {"log2", "F* (F*)", Each("log2")},
    {"mad", "N* (N*, N*, N*)", Each("?mad")},
    {"max", "N* (N*, N*)", Each("?max")},
    {"min", "N* (N*, N*)", Each("?min")},
    {"modf", "F* (F*, out F*)", {EmitSplit, "modf"}},
    {"pow", "F* (F*, F*)", Each("pow")},
    {"radians", "F* (F*)", Each("radians")},
    {"rcp", "D* (D*)", {EmitReciprocal}},
    {"round", "F* (F*)", Each("round")},
    {"rsqrt", "F* (F*)", Each("rsqrt")},
    {"saturate", "D* (D*)", Each("saturate")},
    {"sign", "int* (N*)", {EmitSign, "?sign"}},
    {"sin", "F* (F*)", Each("sin")},
    {"sincos", "void (F*, out F*, out F*)", {EmitSinCos}},
    {"sinh", "F* (F*)", Each("sinh")},
    {"smoothstep", "F* (F*, F*, F*)", Each("smoothstep")},
    {"sqrt", "F* (F*)", Each("sqrt")},
    {"step", "F* (F*, F*)", Each("step")},
    {"tan", "F* (F*)", Each("tan")},
    {"tanh", "F* (F*)", Each("tanh")},
    {"trunc", "F* (F*)", Each("trunc")},

    {"cross", "F3 (F3, F3)", Direct("cross")},
    {"distance", "F (F#, F#)", Direct("distance")},
    {"dst", "N4 (N4, N4)", {EmitDistanceVector}},
    {"faceforward", "F# (F#, F#, F#)", Direct("faceforward")},
    {"length", "F (F#)", Direct("length")},
    {"lit", "F4 (F, F, F)", {EmitLit}},
    {"normalize", "F# (F#)", Direct("normalize")},
    {"reflect", "F# (F#, F#)", Direct("reflect")},
    {"refract", "F# (F#, F#, F)", Direct("refract")},
    {"D3DCOLORtoUBYTE4", "int4 (float4)", {EmitColorToBytes}},

    {"all", "bool (A*)", {EmitVote, "all", Effect::kPure, llvm::Instruction::And}},
    {"any", "bool (A*)", {EmitVote, "any", Effect::kPure, llvm::Instruction::Or}},
    {"and", "bool* (bool*, bool*)", Instruction(llvm::Instruction::And)},
    {"or", "bool* (bool*, bool*)", Instruction(llvm::Instruction::Or)},
    {"select", "A* (bool*, A*, A*)", {.emit = EmitSelect, .refine = KeepScalarCondition}},
    {"select", "T (bool, T, T)", {.emit = EmitSelect, .refine = HasNoNumbers}},

    {"__builtin_expect", "A (A, A)", {EmitExpect}},
    {"__builtin_assume", "void (bool)", {EmitAssume}},
});

}  // namespace

BuiltinTable MathBuiltins() { return kRows; }

}  // namespace weft::hlsl
