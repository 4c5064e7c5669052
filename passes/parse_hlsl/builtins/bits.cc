// Intrinsics that reinterpret, count, pack and unpack bits.

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Rows = llvm::ArrayRef<llvm::Value*>;

constexpr int32_t kUnsigned = 0;
constexpr int32_t kSigned = 1;

llvm::Constant* Words(const BuiltinCall& call, llvm::ArrayRef<uint32_t> words) {
  return llvm::ConstantDataVector::get(call.ir.getContext(), words);
}

llvm::Value* EmitBitCast(const BuiltinCall& call) {
  llvm::Type* result = call.result();
  llvm::Type* row = result->isArrayTy() ? result->getArrayElementType() : result;
  if (row->getScalarSizeInBits() != BitWidth(call.scalar())) {
    return call.Error("needs -enable-16bit-types");
  }
  return call.builder.ByRows(call[0], [&](Rows x) { return call.ir.CreateBitCast(x[0], row); });
}

llvm::Value* EmitSplitDouble(const BuiltinCall& call) {
  llvm::SmallVector<Value, 4> doubles;
  call.builder.Flatten(call.arguments[0], doubles);
  llvm::SmallVector<Value, 4> halves[2];
  for (const Value& value : doubles) {
    llvm::Value* words = SplitIntoWords(call.ir, value.ir);
    for (unsigned half = 0; half < 2; ++half) {
      halves[half].push_back(
          {call.ir.CreateExtractElement(words, half), call.builder.types().Get(Scalar::kUint)});
    }
  }
  for (unsigned half = 0; half < 2; ++half) {
    llvm::ArrayRef<Value> leaves = halves[half];
    const Type* type = call.signature.parameters[half + 1].type;
    call.ir.CreateStore(call.builder.Assemble(type, leaves), call[half + 1]);
  }
  return nullptr;
}

// Bytes are moved with shifts rather than through 8-bit types, which not every device has.
llvm::Value* Pack(const BuiltinCall& call, llvm::Value* bytes) {
  llvm::Value* shifts = Words(call, {0, 8, 16, 24});
  llvm::Value* parts = call.ir.CreateShl(
      call.ir.CreateAnd(call.ir.CreateZExtOrTrunc(bytes, shifts->getType()), 0xff), shifts);
  llvm::Value* word = call.builder.Swizzle(parts, 0);
  for (int i = 1; i < 4; ++i) word = call.ir.CreateOr(word, call.builder.Swizzle(parts, i));
  return word;
}

llvm::Value* EmitPack(const BuiltinCall& call) { return Pack(call, call[0]); }

llvm::Value* EmitPackClamped(const BuiltinCall& call) {
  llvm::Type* type = call[0]->getType();
  const bool is_signed = call.variant() == kSigned;
  return Pack(call, call.builder.Operation(
                        IrOp::kSclamp, type,
                        {call[0], llvm::ConstantInt::getSigned(type, is_signed ? -128 : 0),
                         llvm::ConstantInt::get(type, is_signed ? 127 : 255)}));
}

llvm::Value* Unpack(const BuiltinCall& call, llvm::Value* word, bool is_signed) {
  llvm::Value* shifts = Words(call, {24, 16, 8, 0});
  llvm::Value* tops = call.ir.CreateShl(call.builder.Splat(word, shifts->getType()), shifts);
  return is_signed ? call.ir.CreateAShr(tops, 24) : call.ir.CreateLShr(tops, 24);
}

llvm::Value* EmitUnpack(const BuiltinCall& call) {
  return call.ir.CreateTrunc(Unpack(call, call[0], call.variant() == kSigned), call.result());
}

// The accumulator comes first, as in LLVM's intrinsics.
llvm::Value* EmitDotAdd(const BuiltinCall& call) {
  return call.Operation(call.result(), {call[2], call[0], call[1]});
}

// Masked sums of absolute differences. The four windows on the source are those of DXC's SPIR-V.
llvm::Value* EmitMaskedSad(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  llvm::Type* type = call.result();
  const auto each = [&](int half) {
    return call.builder.Swizzle(call[1], {half, half, half, half});
  };
  llvm::Value* low = ir.CreateAnd(ir.CreateShl(each(0), Words(call, {0, 8, 16, 24})),
                                  Words(call, {~0U, 0xffffff, 0xffff, 0xff}));
  llvm::Value* high = ir.CreateAnd(ir.CreateShl(each(1), Words(call, {0, 24, 16, 8})),
                                   Words(call, {0, ~0U, ~0U, ~0U}));
  llvm::Value* windows = ir.CreateOr(low, high);
  llvm::Value* references = Unpack(call, call[0], /*is_signed=*/false);
  llvm::Value* sums = call[2];
  for (int byte = 0; byte < 4; ++byte) {
    llvm::Value* reference = call.builder.Swizzle(references, {byte, byte, byte, byte});
    llvm::Value* source = ir.CreateAnd(ir.CreateLShr(windows, uint64_t{8} * byte), 0xff);
    llvm::Value* distance =
        call.builder.Operation(IrOp::kSabs, type, ir.CreateSub(reference, source));
    sums = ir.CreateAdd(sums, ir.CreateSelect(ir.CreateIsNull(reference),
                                              llvm::ConstantInt::get(type, 0), distance));
  }
  return sums;
}

// Each pair of components is the low and the high word of one number.
llvm::Value* EmitAddUint64(const BuiltinCall& call) {
  const unsigned length = call.arguments[0].type->columns;
  if (length != 2 && length != 4) return call.Error("takes vectors of two or four components");
  llvm::Value* sum = call.ir.CreateAdd(call[0], call[1]);
  llvm::Value* carries = call.ir.CreateZExt(call.ir.CreateICmpULT(sum, call[0]), sum->getType());
  const int zero = static_cast<int>(length);
  const int mask[] = {zero, 0, zero, 2};
  return call.ir.CreateAdd(
      sum, call.ir.CreateShuffleVector(carries, llvm::Constant::getNullValue(sum->getType()),
                                       llvm::ArrayRef(mask, length)));
}

bool IsNoBool(const Type* /*parameter*/, const Type* argument) {
  return argument->scalar != Scalar::kBool;
}

constexpr Lowering kBitCast = InDxcOnlyFor(IsNoBool, {EmitBitCast});

constexpr auto kRows = SortedByName({
    {"asfloat", "float* (W*)", kBitCast},
    {"asint", "int* (W*)", kBitCast},
    {"asuint", "uint* (W*)", kBitCast},
    {"asuint", "void (double*, out uint*, out uint*)", InDxcOnlyFor(IsNoBool, {EmitSplitDouble})},
    {"asdouble", "double* (uint*, uint*)", InDxcOnlyFor(IsNoBool, Each(IrOp::kAsdouble))},
    {"asfloat16", "half* (H*)", kBitCast},
    {"asint16", "int16_t* (H*)", kBitCast},
    {"asuint16", "uint16_t* (H*)", kBitCast},
    {"f16tof32", "float* (uint*)", Each(IrOp::kF16tof32)},
    {"f32tof16", "uint* (float*)", Each(IrOp::kF32tof16)},

    {"countbits", "uint* (I*)", Each(IrOp::kCountbits)},
    {"firstbithigh", "uint* (I*)", Each({IrOp::kNone, IrOp::kSfirstbithigh, IrOp::kUfirstbithigh})},
    {"firstbitlow", "uint* (I*)", Each(IrOp::kFirstbitlow)},
    {"reversebits", "I* (I*)", Each(IrOp::kReversebits)},
    {"AddUint64", "uint# (uint#, uint#)", {EmitAddUint64}},
    {"msad4", "uint4 (uint, uint2, uint4)", {EmitMaskedSad}},

    {"pack_s8", "int8_t4_packed (I4)", {EmitPack}},
    {"pack_u8", "uint8_t4_packed (I4)", {EmitPack}},
    {"pack_clamp_s8", "int8_t4_packed (I4)", {.emit = EmitPackClamped, .variant = kSigned}},
    {"pack_clamp_u8", "uint8_t4_packed (I4)", {.emit = EmitPackClamped, .variant = kUnsigned}},
    {"unpack_s8s16", "int16_t4 (uint)", {.emit = EmitUnpack, .variant = kSigned}},
    {"unpack_s8s32", "int4 (uint)", {.emit = EmitUnpack, .variant = kSigned}},
    {"unpack_u8u16", "uint16_t4 (uint)", {.emit = EmitUnpack, .variant = kUnsigned}},
    {"unpack_u8u32", "uint4 (uint)", {.emit = EmitUnpack, .variant = kUnsigned}},
    {"dot4add_i8packed", "int (uint, uint, int)", {EmitDotAdd, IrOp::kDot4addI8packed}},
    {"dot4add_u8packed", "uint (uint, uint, uint)", {EmitDotAdd, IrOp::kDot4addU8packed}},
    {"dot2add", "float (half2, half2, float)", {EmitDotAdd, IrOp::kDot2add}},
});

}  // namespace

BuiltinTable BitBuiltins() { return kRows; }

}  // namespace weft::hlsl
