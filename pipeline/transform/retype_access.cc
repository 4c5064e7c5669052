#include "pipeline/transform/retype_access.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace weft {
namespace {

using Builder = llvm::IRBuilderBase;

// The most parts that a value for `memset` may have.
constexpr uint64_t kMaxParts = 1 << 16;

// The value of `type` that has `byte` in each of its bytes, or null.
llvm::Value* Repeated(Builder& builder, llvm::Value* byte, llvm::Type* type) {
  if (llvm::PatternMatch::match(byte, llvm::PatternMatch::m_Zero())) {
    return llvm::Constant::getNullValue(type);
  }
  if (type->isIntegerTy() || type->isFloatingPointTy()) {
    const unsigned width = type->getScalarSizeInBits();
    llvm::Value* ones = builder.getInt(llvm::APInt::getSplat(llvm::alignTo(width, 8), {8, 1}));
    llvm::Value* bits = builder.CreateMul(builder.CreateZExt(byte, ones->getType()), ones);
    return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(width)), type);
  }
  if (!type->isAggregateType() && !llvm::isa<llvm::FixedVectorType>(type)) return nullptr;
  if (PartCount(type) > kMaxParts) return nullptr;
  llvm::Value* whole = llvm::PoisonValue::get(type);
  llvm::Value* part = nullptr;
  for (unsigned i = 0; i < PartCount(type); ++i) {
    if (i == 0 || type->isStructTy()) part = Repeated(builder, byte, PartType(type, i));
    if (part == nullptr) return nullptr;
    whole = InsertPart(builder, whole, part, i);
  }
  return whole;
}

// Whether an offset counts things of this size, or lies outside one. Then the type that a parameter
// points to is only a part of its memory.
bool Leaves(const ByteOffset& offset, uint64_t size) {
  const auto counts = [&](const ByteOffset::Term& term) {
    return llvm::AbsoluteValue(term.scale) >= size;
  };
  return offset.terms.empty() ? static_cast<uint64_t>(offset.constant) >= size
                              : llvm::any_of(offset.terms, counts);
}

llvm::Align AlignmentOf(const llvm::Instruction& access) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return update->getAlign();
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) return swap->getAlign();
  return llvm::getLoadStoreAlignment(&access);
}

}  // namespace

bool RetypeAccess(llvm::Instruction& access, RootType root_type, Choosing choosing) {
  const auto place_of = [&](Builder& builder, llvm::Value* pointer) -> std::optional<TypedPlace> {
    ByteAddress address = ByteAddressOf(pointer, access.getDataLayout());
    llvm::Type* type = root_type(address.root);
    if (type == nullptr || !type->isSized()) return std::nullopt;
    Unscale(address.offset);
    const bool is_part = llvm::isa<llvm::Argument>(address.root) &&
                         Leaves(address.offset, access.getDataLayout().getTypeAllocSize(type));
    if (is_part) return std::nullopt;
    return TypedPlace{TypedMemory(builder, {address.root, type}), std::move(address.offset)};
  };
  return RetypeAccessAt(access, place_of, choosing);
}

bool RetypeAccessAt(llvm::Instruction& access, PlaceFinder place_of, Choosing choosing) {
  llvm::IRBuilder<> builder(&access);
  const auto find = [&](llvm::Value* pointer, llvm::MaybeAlign align) {
    std::optional<TypedPlace> place = place_of(builder, pointer);
    if (!place) return place;
    place->memory.set_choosing(choosing);
    place->memory.set_volatile(access.isVolatile());
    // Memory starts at a word, but need not at a multiple of more.
    place->offset =
        AssumeAligned(builder, place->offset, std::min(align.valueOrOne(), llvm::Align(4)));
    return place;
  };
  auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access);
  if (fill == nullptr) {
    std::optional<TypedPlace> place = find(*MemoryOperandOf(access)->pointer, AlignmentOf(access));
    return place && place->memory.Replace(access, place->offset);
  }
  auto* size = llvm::dyn_cast<llvm::ConstantInt>(fill->getLength());
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(fill);
  std::optional<TypedPlace> to = find(fill->getRawDest(), fill->getDestAlign());
  std::optional<TypedPlace> from = copy ? find(copy->getRawSource(), copy->getSourceAlign()) : to;
  const auto value_at = [&](uint64_t at, llvm::Type* type) {
    return copy != nullptr
               ? from->memory.Load(from->offset.Plus(at), type)
               : Repeated(builder, llvm::cast<llvm::MemSetInst>(fill)->getValue(), type);
  };
  if (size == nullptr || !to || !from ||
      !to->memory.Fill(to->offset, size->getLimitedValue(), value_at)) {
    return false;
  }
  fill->eraseFromParent();
  return true;
}

std::string WhyUntyped(const llvm::Instruction& access) {
  const std::string name = std::string("this '") + access.getOpcodeName() + "'";
  return access.isAtomic() ? name + " may reach something other than a whole scalar of its own type"
                           : "cannot tell which members or elements " + name + " reaches";
}

}  // namespace weft
