// The methods of structured and byte-address buffers. Both are typed memory behind `hlsl.buffer`: a
// byte-address buffer is an array of words, from which values are put together as C would pack
// them.

#include "llvm/IR/Constants.h"
#include "llvm/Support/MathExtras.h"
#include "passes/parse_hlsl/builtins/raw_layout.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "passes/parse_hlsl/types/layout.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

// Each word becomes an instruction, so a value of any size would let one line exhaust memory.
constexpr uint64_t kMaxValueBytes = 1 << 18;

llvm::Value* Contents(const BuiltinCall& call) {
  OrderAccess(call.builder, call.object.type);
  return call.builder.Operation(IrOp::kBuffer, call.ir.getPtrTy(), call.object.ir);
}

llvm::Value* Element(const BuiltinCall& call, llvm::Value* index) {
  llvm::Type* array = llvm::ArrayType::get(call.builder.Lower(call.object.type->element), 0);
  return call.ir.CreateGEP(array, Contents(call), {call.ir.getInt32(0), index});
}

// Returns the index of the element that the step claims or gives up.
llvm::Value* StepCounter(const BuiltinCall& call, int32_t step) {
  llvm::Value* counter = call.builder.Operation(IrOp::kCounter, call.ir.getPtrTy(), call.object.ir);
  llvm::Value* amount = llvm::ConstantInt::getSigned(call.ir.getInt32Ty(), step);
  llvm::Value* before =
      call.builder.Operation(IrOp::kAtomicAdd, amount->getType(), {counter, amount});
  return step < 0 ? call.ir.CreateAdd(before, amount) : before;
}

llvm::Value* EmitElement(const BuiltinCall& call) { return Element(call, call[0]); }
llvm::Value* EmitIncrement(const BuiltinCall& call) { return StepCounter(call, 1); }
llvm::Value* EmitDecrement(const BuiltinCall& call) { return StepCounter(call, -1); }

llvm::Value* EmitAppend(const BuiltinCall& call) {
  return call.ir.CreateStore(call[0], Element(call, StepCounter(call, 1)));
}

llvm::Value* EmitConsume(const BuiltinCall& call) {
  return call.ir.CreateLoad(call.result(), Element(call, StepCounter(call, -1)));
}

llvm::Value* EmitDimensions(const BuiltinCall& call) {
  llvm::Type* word = call.ir.getInt32Ty();
  llvm::Value* length = call.builder.Operation(IrOp::kBufferLength, word, call.object.ir);
  if (call.arguments.size() == 1) return call.ir.CreateStore(call.ir.CreateShl(length, 2), call[0]);
  call.ir.CreateStore(length, call[0]);
  return call.ir.CreateStore(call.builder.Operation(IrOp::kStride, word, call.object.ir), call[1]);
}

// One value in a byte-address buffer. Offsets count bytes from its start.
class PackedValue {
 public:
  PackedValue(const BuiltinCall& call, const Type* type)
      : builder_(call.builder),
        ir_(call.ir),
        words_(Contents(call)),
        address_(call[0]),
        first_word_(ExtentOf(type).alignment >= 4 ? ir_.CreateLShr(address_, 2) : nullptr) {}

  llvm::Value* Load(const Type* type, uint32_t offset) {
    if (IsAggregate(type)) {
      llvm::Value* value = llvm::PoisonValue::get(builder_.Lower(type));
      for (const auto [index, part] :
           llvm::enumerate(RawPartsOf(type, builder_.options().layout))) {
        value = ir_.CreateInsertValue(value, Load(part.type, offset + part.offset), index);
      }
      return value;
    }
    if (!type->IsNumeric() || type->Is(Kind::kScalar))
      return LoadScalar(builder_.Lower(type), offset);
    llvm::SmallVector<Value, 16> components;
    for (const RawPart& part : ComponentsOf(type)) {
      components.push_back({Load(part.type, offset + part.offset), part.type});
    }
    llvm::ArrayRef<Value> rest = components;
    return builder_.Assemble(type, rest);
  }

  void Store(Value value, uint32_t offset) {
    if (IsAggregate(value.type)) {
      for (const auto [index, part] :
           llvm::enumerate(RawPartsOf(value.type, builder_.options().layout))) {
        Store({ir_.CreateExtractValue(value.ir, index), part.type}, offset + part.offset);
      }
    } else if (!value.type->IsNumeric() || value.type->Is(Kind::kScalar)) {
      StoreScalar(value.ir, offset);
    } else {
      llvm::SmallVector<Value, 16> components;
      builder_.Flatten(value, components);
      for (const auto [component, part] : llvm::zip(components, ComponentsOf(value.type))) {
        StoreScalar(component.ir, offset + part.offset);
      }
    }
  }

  // Writes the half of a word that the last store left waiting for the other half.
  void Finish() {
    if (pending_ != nullptr) StoreHalf(std::exchange(pending_, nullptr), pending_offset_);
  }

 private:
  static bool IsAggregate(const Type* type) {
    return type->Is(Kind::kStruct) || type->Is(Kind::kArray);
  }

  // Row by row. In memory a matrix is column-major, whatever its type says.
  RawParts ComponentsOf(const Type* type) const {
    const Type* scalar = builder_.types().Get(type->scalar);
    const auto size = static_cast<uint32_t>(ExtentOf(scalar).size);
    RawParts parts;
    for (unsigned i = 0; i < type->components(); ++i) {
      const unsigned transposed = i % type->columns * type->rows + i / type->columns;
      parts.push_back(
          {scalar, size * (builder_.options().legacy_buffer_matrix_order ? i : transposed)});
    }
    return parts;
  }

  llvm::Value* Add(llvm::Value* base, uint32_t amount) {
    return amount == 0 ? base : ir_.CreateAdd(base, ir_.getInt32(amount));
  }

  llvm::Value* WordAt(uint32_t offset) {
    llvm::Value* index = first_word_ != nullptr ? Add(first_word_, offset / 4)
                                                : ir_.CreateLShr(Add(address_, offset), 2);
    return ir_.CreateGEP(llvm::ArrayType::get(ir_.getInt32Ty(), 0), words_,
                         {ir_.getInt32(0), index});
  }

  // Where in its word the half at `offset` starts.
  llvm::Value* BitAt(uint32_t offset) {
    if (first_word_ != nullptr) return ir_.getInt32(offset % 4 * 8);
    return ir_.CreateShl(ir_.CreateAnd(Add(address_, offset), 2), 3);
  }

  llvm::Value* LoadScalar(llvm::Type* type, uint32_t offset) {
    llvm::Value* bits = ir_.CreateLoad(ir_.getInt32Ty(), WordAt(offset));
    const unsigned width = type->getScalarSizeInBits();
    if (width == 1) return ir_.CreateIsNotNull(bits);
    if (width == 16) bits = ir_.CreateTrunc(ir_.CreateLShr(bits, BitAt(offset)), ir_.getInt16Ty());
    if (width == 64)
      bits = builder_.Gather({bits, ir_.CreateLoad(bits->getType(), WordAt(offset + 4))});
    return ir_.CreateBitCast(bits, type);
  }

  void StoreScalar(llvm::Value* value, uint32_t offset) {
    const unsigned width = value->getType()->getScalarSizeInBits();
    if (width == 64) {
      value = SplitIntoWords(ir_, value);
      for (unsigned i = 0; i < 2; ++i)
        StoreScalar(ir_.CreateExtractElement(value, i), offset + 4 * i);
      return;
    }
    llvm::Value* bits =
        ir_.CreateZExt(ir_.CreateBitCast(value, ir_.getIntNTy(width)), ir_.getInt32Ty());
    if (width != 16) {
      ir_.CreateStore(bits, WordAt(offset));
    } else if (pending_ != nullptr && first_word_ != nullptr && offset % 4 == 2 &&
               offset == pending_offset_ + 2) {
      bits = ir_.CreateOr(std::exchange(pending_, nullptr), ir_.CreateShl(bits, 16));
      ir_.CreateStore(bits, WordAt(offset));
    } else {
      Finish();
      pending_ = bits;
      pending_offset_ = offset;
    }
  }

  // Another thread may be writing the word's other half, so a load and a store would lose it.
  void StoreHalf(llvm::Value* bits, uint32_t offset) {
    llvm::Value* word = WordAt(offset);
    llvm::Value* bit = BitAt(offset);
    builder_.Operation(IrOp::kAtomicAnd, bits->getType(),
                       {word, ir_.CreateLShr(ir_.getInt32(0xffff0000), bit)});
    builder_.Operation(IrOp::kAtomicOr, bits->getType(), {word, ir_.CreateShl(bits, bit)});
  }

  ValueBuilder& builder_;
  llvm::IRBuilder<>& ir_;
  llvm::Value* words_;
  llvm::Value* address_;
  llvm::Value* first_word_;  // null if the value may start in the middle of a word
  llvm::Value* pending_ = nullptr;
  uint32_t pending_offset_ = 0;
};

bool IsData(const Type* type) {
  type = type->Innermost();
  if (type->Is(Kind::kStruct)) return llvm::all_of(MemberTypes(*type->record), IsData);
  return type->IsNumeric() || type->Is(Kind::kEnum) || type->IsObject(ObjectKind::Class::kPointer);
}

bool CheckPackable(const BuiltinCall& call, const Type* type) {
  if (ExtentOf(type).size > kMaxValueBytes) {
    call.Error("takes values of at most " + llvm::Twine(kMaxValueBytes) + " bytes");
    return false;
  }
  if (!IsData(type))
    call.Error("takes only numbers and aggregates of them, not '" + type->ToString() + "'");
  return IsData(type);
}

llvm::Value* EmitLoadBytes(const BuiltinCall& call) {
  const Type* type = call.signature.result;
  return CheckPackable(call, type) ? PackedValue(call, type).Load(type, 0) : nullptr;
}

llvm::Value* EmitStoreBytes(const BuiltinCall& call) {
  const Type* type = call.signature.parameters[1].type;
  if (!CheckPackable(call, type)) return nullptr;
  PackedValue packed(call, type);
  packed.Store({call[1], type}, 0);
  packed.Finish();
  return nullptr;
}

constexpr uint32_t kIndexed = kReadsElements | kWritesElements;
constexpr Lowering kNoStatus = Refuse("has no status in Vulkan for this kind of buffer");

constexpr auto kRows = SortedByName({
    {"operator[]", "const element (uint)", {EmitElement}, kReadsElements},
    {"operator[]", "lvalue element (uint)", {EmitElement}, kWritesElements},
    {"Load", "const element (int)", {EmitElement}, kIndexed},
    {"Load", "element (int, status)", kNoStatus, kIndexed},
    {"IncrementCounter", "uint ()", {.emit = EmitIncrement, .has_effect = true}, kWritesElements},
    {"DecrementCounter", "uint ()", {.emit = EmitDecrement, .has_effect = true}, kWritesElements},
    {"Append", "void (element)", {EmitAppend}, kAppends},
    {"Consume", "element ()", {.emit = EmitConsume, .has_effect = true}, kConsumes},
    {"GetDimensions",
     "void (out uint, out uint)",
     {EmitDimensions},
     kIndexed | kAppends | kConsumes},

    {"Load", "T (uint)", {EmitLoadBytes}, kReadsBytes},
    {"Load2", "uint2 (uint)", {EmitLoadBytes}, kReadsBytes},
    {"Load3", "uint3 (uint)", {EmitLoadBytes}, kReadsBytes},
    {"Load4", "uint4 (uint)", {EmitLoadBytes}, kReadsBytes},
    {"Load", "T (uint, status)", kNoStatus, kReadsBytes},
    {"Load2", "uint2 (uint, status)", kNoStatus, kReadsBytes},
    {"Load3", "uint3 (uint, status)", kNoStatus, kReadsBytes},
    {"Load4", "uint4 (uint, status)", kNoStatus, kReadsBytes},
    {"Store", "void (uint, T)", {EmitStoreBytes}, kWritesBytes},
    {"Store2", "void (uint, uint2)", {EmitStoreBytes}, kWritesBytes},
    {"Store3", "void (uint, uint3)", {EmitStoreBytes}, kWritesBytes},
    {"Store4", "void (uint, uint4)", {EmitStoreBytes}, kWritesBytes},
    {"GetDimensions", "void (out uint)", {EmitDimensions}, kReadsBytes},
});

}  // namespace

BuiltinTable BufferBuiltins() { return kRows; }

}  // namespace weft::hlsl
