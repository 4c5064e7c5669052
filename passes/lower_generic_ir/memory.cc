// Accesses that SPIR-V has no instruction for become branches or loops around plain ones.

#include <algorithm>
#include <numeric>
#include <optional>

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "passes/lower_generic_ir/lowerings.h"
#include "pipeline/analysis/congruence.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/transform/byte_address.h"

namespace weft::lower_generic_ir {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kWordBits = 32;
constexpr unsigned kGenericAddressSpace = 4;

// What `then` builds runs only if `condition` holds. Gives its value, or else `otherwise`, unless
// that is null.
Value* If(Builder& builder, Value* condition, Value* otherwise, llvm::function_ref<Value*()> then) {
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    return known->isOne() ? then() : otherwise;
  }
  Instruction& next = *builder.GetInsertPoint();
  llvm::BasicBlock* before = next.getParent();
  Instruction* end = llvm::SplitBlockAndInsertIfThen(condition, next.getIterator(), false);
  builder.SetInsertPoint(end);
  Value* value = then();
  builder.SetInsertPoint(&next);
  if (otherwise == nullptr) return nullptr;
  llvm::PHINode* result = builder.CreatePHI(otherwise->getType(), 2);
  result->addIncoming(value, end->getParent());
  result->addIncoming(otherwise, before);
  return result;
}

void Repeat(Builder& builder, Value* count, llvm::function_ref<void(Value* index)> body) {
  If(builder, builder.CreateIsNotNull(count), nullptr, [&]() -> Value* {
    Instruction& next = *builder.GetInsertPoint();
    const auto [inside, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, next.getIterator());
    builder.SetInsertPoint(inside);
    body(index);
    builder.SetInsertPoint(&next);
    return nullptr;
  });
}

// One of a vector of pointers, without the vector.
Value* PointerInLane(Builder& builder, Value* pointers, unsigned lane) {
  if (!pointers->getType()->isVectorTy()) return pointers;
  auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointers);
  if (step == nullptr) return ExtractPart(builder, pointers, lane);
  const auto indices = llvm::map_to_vector(step->indices(), [&](Value* index) {
    return index->getType()->isVectorTy() ? ExtractPart(builder, index, lane) : index;
  });
  return builder.CreateGEP(step->getSourceElementType(),
                           PointerInLane(builder, step->getPointerOperand(), lane), indices);
}

// Where a masked access has its components: at a vector of pointers, or in a row from one pointer.
struct Lanes {
  Lanes(llvm::IntrinsicInst& call, unsigned operand, llvm::Type* vector)
      : pointer(call.getArgOperand(operand)),
        scalar(vector->getScalarType()),
        align(llvm::commonAlignment(call.getParamAlign(operand).valueOrOne(),
                                    call.getDataLayout().getTypeAllocSize(scalar))) {}

  Value* At(Builder& builder, unsigned lane) const {
    return pointer->getType()->isVectorTy() ? PointerInLane(builder, pointer, lane)
                                            : builder.CreateConstGEP1_32(scalar, pointer, lane);
  }

  Value* pointer;
  llvm::Type* scalar;
  llvm::Align align;
};

Value* LoadMasked(Builder& builder, llvm::IntrinsicInst& call) {
  const Lanes lanes(call, 0, call.getType());
  return BuildVector(builder, call.getType(), [&](unsigned i) {
    Value* otherwise = ExtractPart(builder, call.getArgOperand(2), i);
    return If(builder, ExtractPart(builder, call.getArgOperand(1), i), otherwise, [&] {
      return builder.CreateAlignedLoad(lanes.scalar, lanes.At(builder, i), lanes.align);
    });
  });
}

Value* StoreMasked(Builder& builder, llvm::IntrinsicInst& call) {
  Value* vector = call.getArgOperand(0);
  const Lanes lanes(call, 1, vector->getType());
  for (unsigned i = 0; i < PartCount(vector->getType()); ++i) {
    If(builder, ExtractPart(builder, call.getArgOperand(2), i), nullptr, [&] {
      Value* component = ExtractPart(builder, vector, i);
      return builder.CreateAlignedStore(component, lanes.At(builder, i), lanes.align);
    });
  }
  return &call;
}

// A load or store of a matrix. The pointer is followed by the stride, volatility and the rows.
Value* AccessMatrix(Builder& builder, llvm::IntrinsicInst& call, Value* stored) {
  const unsigned at = stored != nullptr ? 1 : 0;
  llvm::Type* type = (stored != nullptr ? stored : &call)->getType();
  const Lanes lanes(call, at, type);
  Value* stride = call.getArgOperand(at + 1);
  const bool is_volatile = llvm::cast<llvm::ConstantInt>(call.getArgOperand(at + 2))->isOne();
  const uint64_t rows = llvm::cast<llvm::ConstantInt>(call.getArgOperand(at + 3))->getZExtValue();
  const auto address = [&](unsigned i) {
    Value* start = builder.CreateMul(stride, llvm::ConstantInt::get(stride->getType(), i / rows));
    return builder.CreateConstGEP1_32(
        lanes.scalar, builder.CreateGEP(lanes.scalar, lanes.pointer, start), i % rows);
  };
  if (stored == nullptr) {
    return BuildVector(builder, type, [&](unsigned i) {
      return builder.CreateAlignedLoad(lanes.scalar, address(i), lanes.align, is_volatile);
    });
  }
  for (unsigned i = 0; i < PartCount(type); ++i) {
    Value* component = ExtractPart(builder, stored, i);
    builder.CreateAlignedStore(component, address(i), lanes.align, is_volatile);
  }
  return &call;
}

// In a shader, types say how to transfer a known length. A kernel can copy any, but otherwise needs
// a type that covers every byte.
bool NeedsLoop(llvm::MemIntrinsic& transfer) {
  const std::optional<llvm::APInt> size = transfer.getLengthInBytes();
  if (!HasPhysicalPointers(*transfer.getModule())) return !size;
  if (llvm::isa<llvm::MemTransferInst>(transfer)) return llvm::isa<llvm::MemMoveInst>(transfer);
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(transfer.getRawDest());
  const llvm::DataLayout& layout = transfer.getDataLayout();
  llvm::Type* type = size && variable != nullptr && !transfer.isVolatile()
                         ? LeadingTypeOfSize(PointeeOf(variable), size->getLimitedValue(), layout)
                         : nullptr;
  return type == nullptr || !IsDense(type, layout);
}

// Whether the source lies before the target, so that a move must start at the end.
Value* MovesUp(Builder& builder, llvm::MemMoveInst& move) {
  Value* from = move.getRawSource();
  Value* to = move.getRawDest();
  if (from->getType() != to->getType()) {
    llvm::Type* generic = builder.getPtrTy(kGenericAddressSpace);
    if (from->getType() != generic && to->getType() != generic) return builder.getFalse();
    from = builder.CreateAddrSpaceCast(from, generic);
    to = builder.CreateAddrSpaceCast(to, generic);
  }
  return builder.CreateICmpULT(from, to);
}

// The bytes that one turn of a loop transfers. Where the length is a multiple of a struct's size, a
// shader takes whole structs, whose members are then known.
uint64_t StrideOf(llvm::MemIntrinsic& transfer, llvm::Align align) {
  constexpr int64_t kMaxStride = 256;
  const Congruence length = CongruenceOf(transfer.getLength());
  const int64_t unit = std::max<int64_t>(std::gcd(length.modulus, length.remainder), 1);
  const bool is_typed = !HasPhysicalPointers(*transfer.getModule()) && unit <= kMaxStride;
  return is_typed ? unit : std::gcd<uint64_t>(unit, align.value());
}

Value* TransferInLoop(Builder& builder, llvm::MemIntrinsic& transfer) {
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer);
  llvm::Align align = std::min(transfer.getDestAlign().valueOrOne(), llvm::Align(kWordBits / 8));
  if (copy != nullptr) align = std::min(align, copy->getSourceAlign().valueOrOne());
  const uint64_t stride = StrideOf(transfer, align);
  align = llvm::commonAlignment(align, stride);
  llvm::Value* size = llvm::ConstantInt::get(transfer.getLength()->getType(), stride);
  Value* count = builder.CreateUDiv(transfer.getLength(), size);
  auto* move = llvm::dyn_cast<llvm::MemMoveInst>(&transfer);
  Value* backwards = move != nullptr ? MovesUp(builder, *move) : nullptr;
  Repeat(builder, count, [&](Value* index) {
    if (backwards != nullptr) {
      Value* from_end = builder.CreateAdd(count, builder.CreateNot(index));
      index = builder.CreateSelect(backwards, from_end, index);
    }
    llvm::Type* unit = llvm::ArrayType::get(builder.getInt8Ty(), stride);
    Value* to = builder.CreateGEP(unit, transfer.getRawDest(), index);
    Value* from = copy != nullptr ? builder.CreateGEP(unit, copy->getRawSource(), index) : nullptr;
    if (!HasPhysicalPointers(*transfer.getModule())) {
      auto* part = llvm::cast<llvm::MemIntrinsic>(builder.Insert(transfer.clone()));
      part->setAttributes({});
      part->setDest(to);
      part->setLength(size);
      if (from != nullptr) llvm::cast<llvm::MemTransferInst>(part)->setSource(from);
      return;
    }
    llvm::IntegerType* bits = builder.getIntNTy(8 * stride);
    Value* value =
        from != nullptr
            ? builder.CreateAlignedLoad(bits, from, align, transfer.isVolatile())
            : builder.CreateMul(builder.CreateZExt(transfer.getArgOperand(1), bits),
                                builder.getInt(llvm::APInt::getSplat(8 * stride, {8, 1})));
    builder.CreateAlignedStore(value, to, align, transfer.isVolatile());
  });
  return &transfer;
}

// Tries a compare-and-exchange until no other thread has come between.
Value* UpdateInLoop(Builder& builder, AtomicRMWInst& update) {
  llvm::Type* bits = builder.getIntNTy(update.getType()->getPrimitiveSizeInBits());
  llvm::LoadInst* first =
      builder.CreateAlignedLoad(bits, update.getPointerOperand(), update.getAlign());
  first->setAtomic(llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
  llvm::BasicBlock* loop = update.getParent()->splitBasicBlock(&update);
  llvm::BasicBlock* done = loop->splitBasicBlock(&update);
  loop->getTerminator()->eraseFromParent();

  builder.SetInsertPoint(loop);
  llvm::PHINode* expected = builder.CreatePHI(bits, 2);
  Value* old = builder.CreateBitCast(expected, update.getType());
  Value* wanted =
      llvm::buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value* outcome = builder.CreateAtomicCmpXchg(
      update.getPointerOperand(), expected, builder.CreateBitCast(wanted, bits), update.getAlign(),
      update.getOrdering(), llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
  expected->addIncoming(first, first->getParent());
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, loop);
  return old;
}

Value* LowerUpdate(Builder& builder, AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::FSub:
      return builder.CreateAtomicRMW(AtomicRMWInst::FAdd, update.getPointerOperand(),
                                     builder.CreateFNeg(update.getValOperand()), update.getAlign(),
                                     update.getOrdering(), update.getSyncScopeID());
    case AtomicRMWInst::FMaximum:
    case AtomicRMWInst::FMinimum:
    case AtomicRMWInst::Nand:
    case AtomicRMWInst::UDecWrap:
    case AtomicRMWInst::UIncWrap:
    case AtomicRMWInst::USubCond:
    case AtomicRMWInst::USubSat:
      return UpdateInLoop(builder, update);
    default:
      return nullptr;
  }
}

// SPIR-V's atomic operations take only numbers.
Value* AccessAddressAtomically(Builder& builder, Instruction& access) {
  llvm::Type* pointer = MemoryOperandOf(access)->type;
  llvm::Type* number = access.getDataLayout().getIntPtrType(pointer);
  Instruction* copy = access.clone();
  const unsigned address = MemoryOperandOf(access)->pointer->getOperandNo();
  for (llvm::Use& operand : copy->operands()) {
    if (operand.getOperandNo() != address) operand.set(builder.CreatePtrToInt(operand, number));
  }
  copy->dropUnknownNonDebugMetadata();
  if (llvm::isa<llvm::StoreInst>(access)) {
    builder.Insert(copy);
    return &access;
  }
  if (!llvm::isa<llvm::AtomicCmpXchgInst>(access)) {
    copy->mutateType(number);
    return builder.CreateIntToPtr(builder.Insert(copy), pointer);
  }
  copy->mutateType(llvm::StructType::get(number, builder.getInt1Ty()));
  builder.Insert(copy);
  Value* old = builder.CreateIntToPtr(builder.CreateExtractValue(copy, 0), pointer);
  Value* pair = builder.CreateInsertValue(llvm::PoisonValue::get(access.getType()), old, 0);
  return builder.CreateInsertValue(pair, builder.CreateExtractValue(copy, 1), 1);
}

// LLVM packs the bits of such a vector in memory, and InstCombine reads words so. Null for any
// other type.
llvm::Type* WordsOfBits(llvm::Type* type) {
  if (!type->isVectorTy() || !type->isIntOrIntVectorTy(1) || PartCount(type) % kWordBits != 0) {
    return nullptr;
  }
  llvm::Type* word = llvm::Type::getIntNTy(type->getContext(), kWordBits);
  const unsigned count = PartCount(type) / kWordBits;
  return count == 1 ? word : llvm::FixedVectorType::get(word, count);
}

Value* AccessBits(Builder& builder, Instruction& access) {
  llvm::Type* words = WordsOfBits(llvm::getLoadStoreType(&access));
  if (words == nullptr) return nullptr;
  Value* pointer = llvm::getLoadStorePointerOperand(&access);
  const llvm::Align align = llvm::getLoadStoreAlignment(&access);
  if (llvm::isa<llvm::LoadInst>(access)) {
    return builder.CreateBitCast(
        builder.CreateAlignedLoad(words, pointer, align, access.isVolatile()), access.getType());
  }
  builder.CreateAlignedStore(builder.CreateBitCast(access.getOperand(0), words), pointer, align,
                             access.isVolatile());
  return &access;
}

}  // namespace

Value* LowerMemory(Builder& builder, Instruction& instruction) {
  if (auto* lane = llvm::dyn_cast<llvm::ExtractElementInst>(&instruction)) {
    const auto index = ConstantIndex(lane->getIndexOperand(), lane->getVectorOperandType());
    return index && llvm::isa<llvm::GEPOperator>(lane->getVectorOperand())
               ? PointerInLane(builder, lane->getVectorOperand(), *index)
               : nullptr;
  }
  if (instruction.isAtomic() && MemoryOperandOf(instruction)->type->isPointerTy() &&
      HasPhysicalPointers(*instruction.getModule())) {
    return AccessAddressAtomically(builder, instruction);
  }
  if (llvm::isa<llvm::AtomicCmpXchgInst>(instruction)) return nullptr;
  if (auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction)) {
    return LowerUpdate(builder, *update);
  }
  if (auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    return NeedsLoop(*transfer) ? TransferInLoop(builder, *transfer) : nullptr;
  }
  auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr) return AccessBits(builder, instruction);
  switch (call->getIntrinsicID()) {
    case intrinsic::masked_gather:
    case intrinsic::masked_load:
      return LoadMasked(builder, *call);
    case intrinsic::masked_scatter:
    case intrinsic::masked_store:
      return StoreMasked(builder, *call);
    case intrinsic::matrix_column_major_load:
      return AccessMatrix(builder, *call, nullptr);
    case intrinsic::matrix_column_major_store:
      return AccessMatrix(builder, *call, call->getArgOperand(0));
    case intrinsic::ptrmask: {
      Value* mask = call->getArgOperand(1);
      Value* address = builder.CreatePtrToInt(call->getArgOperand(0), mask->getType());
      return builder.CreateIntToPtr(builder.CreateAnd(address, mask), call->getType());
    }
    default:
      return nullptr;
  }
}

}  // namespace weft::lower_generic_ir
