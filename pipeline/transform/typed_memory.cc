#include "pipeline/transform/typed_memory.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"
#include "pipeline/analysis/congruence.h"
#include "pipeline/analysis/sharing.h"

namespace weft {
namespace {

using Builder = llvm::IRBuilderBase;

// The most pieces that one access may fall into.
constexpr unsigned kMaxPieces = 1 << 16;

bool IsScalar(const llvm::Type* type) { return type->isIntegerTy() || type->isFloatingPointTy(); }
bool HasParts(const llvm::Type* type) {
  return type->isAggregateType() || llvm::isa<llvm::FixedVectorType>(type);
}

bool HasSameBits(llvm::Type* a, llvm::Type* b) {
  return a == b || llvm::CastInst::isBitCastable(a, b);
}

llvm::IntegerType* BitsType(Builder& builder, const llvm::Type* scalar) {
  return builder.getIntNTy(llvm::alignTo(scalar->getScalarSizeInBits(), 8));
}

llvm::Value* ToBits(Builder& builder, llvm::Value* scalar) {
  return builder.CreateZExtOrBitCast(scalar, BitsType(builder, scalar->getType()));
}

llvm::Value* FromBits(Builder& builder, llvm::Value* bits, llvm::Type* type) {
  bits = builder.CreateZExtOrTrunc(bits, builder.getIntNTy(type->getScalarSizeInBits()));
  return builder.CreateBitCast(bits, type);
}

llvm::Value* InBits(Builder& builder, const ByteOffset& offset, llvm::Type* type) {
  return builder.CreateZExtOrTrunc(builder.CreateShl(CountUnits(builder, offset, 1), 3), type);
}

// Whether `!tbaa` gives an access a type other than the one that may alias all, which is the only
// child of the root.
bool HasStrictType(const llvm::Instruction& access) {
  const auto operand = [](const llvm::MDNode* node, unsigned i) {
    return node != nullptr && i < node->getNumOperands()
               ? llvm::dyn_cast_or_null<llvm::MDNode>(node->getOperand(i))
               : nullptr;
  };
  const llvm::MDNode* type = operand(access.getMetadata(llvm::LLVMContext::MD_tbaa), 1);
  return operand(operand(type, 1), 1) != nullptr;
}

}  // namespace

std::optional<Sequence> AsPlainSequence(llvm::Type* type, const llvm::DataLayout& layout) {
  if (!HasParts(type) || type->isStructTy()) return std::nullopt;
  llvm::Type* element = PartType(type, 0);
  return Sequence{element, PartCount(type), layout.getTypeAllocSize(element)};
}

TypedMemory::TypedMemory(Builder& builder, Memory memory)
    : builder_(builder),
      layout_(builder.GetInsertBlock()->getDataLayout()),
      memory_(std::move(memory)) {
  assert(memory_.spelled->isSized());
  memory_.dialect.is_shared |=
      memory_.pointer->getType()->getPointerAddressSpace() == kGroupSharedSpace;
}

// Goes on to the member of a struct that an offset falls in, or leaves the place open.
bool TypedMemory::EnterMember(Place& place) {
  auto* record = llvm::cast<llvm::StructType>(place.spelled);
  const llvm::StructLayout& members = *layout_.getStructLayout(record);
  int64_t first = place.rest.constant;
  if (!place.rest.terms.empty()) {
    place.open_size = static_cast<int64_t>(SizeOf(record));
    const Fork fork = ForkAt(place, 1);
    if (fork.arms.size() != 1 || fork.may_miss) return place.open_size != 0;
    place.open_size = 0;
    first = fork.arms[0].first;
    if (first == fork.arms[0].last) place.rest = {first};
  }
  if (first < 0) return false;
  const unsigned element = members.getElementContainingOffset(first);
  place.spelled = record->getElementType(element);
  if (memory_.dialect.is_padding(place.spelled)) return false;
  place.rest.constant -= static_cast<int64_t>(members.getElementOffset(element));
  const unsigned member =
      element - llvm::count_if(record->elements().take_front(element), memory_.dialect.is_padding);
  place.path.push_back(builder_.getInt32(member));
  place.type = PartType(place.type, member);
  return true;
}

// Descends until the part is a `wanted` or at most `room` bytes, or else to a scalar or to where
// only run time can tell.
std::optional<TypedMemory::Place> TypedMemory::Find(const ByteOffset& offset, llvm::Type* wanted,
                                                    uint64_t room) {
  if (++pieces_ > kMaxPieces) return std::nullopt;
  Place place = {memory_.path, memory_.type, memory_.spelled, offset};
  for (llvm::Value* index : place.path) {
    place.type = llvm::GetElementPtrInst::getTypeAtIndex(place.type, index);
  }
  ByteOffset& rest = place.rest;
  while (HasParts(place.type) && place.open_size == 0) {
    const uint64_t size = SizeOf(place.spelled);
    if (rest.IsZero() && (place.type == wanted || (size != 0 && size <= room))) break;
    // The padding after a member, or after three components, belongs to none of its parts.
    const bool may_pad =
        place.spelled->isVectorTy() || (place.spelled != memory_.spelled && size != 0);
    if (may_pad && rest.terms.empty() && std::cmp_greater_equal(rest.constant, size)) break;
    if (const auto sequence = memory_.dialect.as_sequence(place.spelled, layout_)) {
      const auto stride = static_cast<int64_t>(sequence->stride);
      if (stride == 0) return std::nullopt;
      place.path.push_back(TakeElement(builder_, rest, stride));
      place.type = PartType(place.type, 0);
      place.spelled = sequence->element;
      if (!rest.terms.empty() &&
          std::cmp_greater_equal(BoundsOf(rest, layout_).most, SizeOf(place.spelled))) {
        place.open_size = stride;
      }
    } else if (PartCount(place.spelled) == 0) {
      break;
    } else if (!EnterMember(place)) {
      return std::nullopt;
    }
  }
  if (rest.terms.empty() && rest.constant < 0) return std::nullopt;
  return place;
}

// How many bytes of a scalar surely follow the place. 0 in the padding after it.
uint64_t TypedMemory::BytesLeft(const Place& place) const {
  const auto size = static_cast<int64_t>(SizeOf(place.type));
  if (place.rest.terms.empty()) return std::max<int64_t>(size - place.rest.constant, 0);
  const Congruence known = CongruenceOf(place.rest);
  const int64_t last = std::clamp<int64_t>(BoundsOf(place.rest, layout_).most, 0, size - 1);
  const int64_t unreached = llvm::mod(last - known.remainder, std::gcd(known.modulus, size));
  return std::min(size - last + unreached, size);
}

llvm::Value* TypedMemory::AddressOf(const Place& place) {
  return PartAddress(builder_, memory_.type, memory_.pointer, place.path);
}

llvm::Value* TypedMemory::PointerTo(const ByteOffset& offset, llvm::Type* type) {
  const std::optional<Place> place = Find(offset, type, type == nullptr ? UINT64_MAX : 0);
  const bool fits = place && place->rest.IsZero() && (type == nullptr || place->type == type);
  return fits ? AddressOf(*place) : nullptr;
}

bool TypedMemory::ForEachPart(llvm::Type* type,
                              llvm::function_ref<bool(unsigned index, uint64_t at)> visit) {
  if (!HasParts(type)) return false;
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  for (uint64_t i = 0; i < PartCount(type); ++i) {
    if (memory_.dialect.is_padding(PartType(type, i))) continue;
    const uint64_t at = record != nullptr ? layout_.getStructLayout(record)->getElementOffset(i)
                                          : i * layout_.getTypeAllocSize(PartType(type, i));
    if (pieces_ > kMaxPieces || !visit(i, at)) return false;
  }
  return true;
}

llvm::Value* TypedMemory::Load(const ByteOffset& offset, llvm::Type* type) {
  const std::optional<Place> place = Find(offset, type);
  if (place && place->open_size != 0) {
    llvm::Value* value = llvm::Constant::getNullValue(type);
    const auto inside = [&](const ByteOffset& rest) {
      value = Load(rest, type);
      return value != nullptr;
    };
    const auto across = [&] {
      value = LoadParts(offset, type);
      return value != nullptr;
    };
    return Choose(*place, SizeOf(type), value, inside, across) ? value : nullptr;
  }
  if (!place || !place->rest.IsZero() || !HasSameBits(place->type, type)) {
    return LoadParts(offset, type);
  }
  return builder_.CreateBitCast(builder_.CreateLoad(place->type, AddressOf(*place), is_volatile_),
                                type);
}

llvm::Value* TypedMemory::LoadParts(const ByteOffset& offset, llvm::Type* type) {
  if (IsScalar(type)) return LoadScalar(offset, type);
  llvm::Value* whole = llvm::PoisonValue::get(type);
  const bool loaded = ForEachPart(type, [&](unsigned index, uint64_t at) {
    llvm::Value* part = Load(offset.Plus(at), PartType(type, index));
    if (part != nullptr) whole = InsertPart(builder_, whole, part, index);
    return part != nullptr;
  });
  return loaded ? whole : nullptr;
}

// How many of a vector's components fill the scalar at an offset, if that is some but not all.
unsigned TypedMemory::ComponentsPerScalar(const ByteOffset& offset, llvm::Type* type) {
  constexpr uint64_t kMaxComponents = 4;
  const std::optional<Place> place = type->isVectorTy() ? Find(offset, nullptr) : std::nullopt;
  if (!place || !place->rest.IsZero() || !IsScalar(place->type)) return 1;
  const uint64_t group = SizeOf(place->type) / SizeOf(type->getScalarType());
  const bool fits = group > 1 && group <= kMaxComponents && PartCount(type) % group == 0;
  return fits && group < PartCount(type) ? group : 1;
}

bool TypedMemory::Store(const ByteOffset& offset, llvm::Value* value) {
  const std::optional<Place> place = Find(offset, value->getType());
  if (place && place->open_size != 0) {
    llvm::Value* none = nullptr;
    return Choose(
        *place, SizeOf(value->getType()), none,
        [&](const ByteOffset& rest) { return Store(rest, value); },
        [&] { return StoreParts(offset, value); });
  }
  if (!place || !place->rest.IsZero() || !HasSameBits(place->type, value->getType())) {
    return StoreParts(offset, value);
  }
  return Write(*place, builder_.CreateBitCast(value, place->type));
}

bool TypedMemory::StoreParts(const ByteOffset& offset, llvm::Value* value) {
  // Zeros may come from a `memset`, and fit parts of any size.
  if (llvm::isa<llvm::ConstantAggregateZero>(value) && value->getType()->isAggregateType()) {
    const std::optional<Place> place = Find(offset, nullptr);
    if (place && place->open_size == 0) {
      return Fill(offset, SizeOf(value->getType()),
                  [](uint64_t, llvm::Type* type) { return llvm::Constant::getNullValue(type); });
    }
  }
  if (IsScalar(value->getType())) return StoreScalar(offset, value);
  if (const unsigned group = ComponentsPerScalar(offset, value->getType()); group > 1) {
    const uint64_t size = SizeOf(value->getType()->getScalarType());
    for (unsigned i = 0; i < PartCount(value->getType()); i += group) {
      llvm::Value* part =
          builder_.CreateShuffleVector(value, llvm::to_vector(llvm::seq<int>(i, i + group)));
      if (!Store(offset.Plus(i * size), part)) return false;
    }
    return true;
  }
  return ForEachPart(value->getType(), [&](unsigned index, uint64_t at) {
    return Store(offset.Plus(at), ExtractPart(builder_, value, index));
  });
}

bool TypedMemory::Fill(const ByteOffset& offset, uint64_t size,
                       llvm::function_ref<llvm::Value*(uint64_t at, llvm::Type* type)> value_at) {
  llvm::SmallVector<std::pair<uint64_t, llvm::Value*>, 4> pieces;
  for (uint64_t done = 0; done < size;) {
    const std::optional<Place> place = Find(offset.Plus(done), nullptr, size - done);
    if (!place) return false;
    if (place->rest.terms.empty() && BytesLeft(*place) == 0) {
      ++done;  // padding
      continue;
    }
    const bool is_whole = place->rest.IsZero() && SizeOf(place->type) <= size - done;
    llvm::Type* type = place->type;
    if (!is_whole) {
      const Congruence known = CongruenceOf(offset.Plus(done));
      const uint64_t aligned = std::gcd(std::gcd(known.modulus, known.remainder), 4);
      const uint64_t unit = llvm::bit_floor(std::min(aligned, size - done));
      type = builder_.getIntNTy(8 * unit);
      // One choice serves all that is left.
      if (place->open_size != 0) type = llvm::ArrayType::get(type, (size - done) / unit);
    }
    if (pieces.emplace_back(done, value_at(done, type)).second == nullptr) return false;
    done += std::max<uint64_t>(SizeOf(type), 1);
  }
  return llvm::all_of(
      pieces, [&](const auto& piece) { return Store(offset.Plus(piece.first), piece.second); });
}

// Visits each scalar in memory that overlaps the bytes of an access from `at` to `end`, of which
// the first is at `offset`. It gets the overlap's own `at`, and its length.
bool TypedMemory::ForEachScalar(const ByteOffset& offset, uint64_t at, uint64_t end,
                                llvm::Value*& result, ScalarVisitor visit) {
  for (const uint64_t begin = at; at < end;) {
    const std::optional<Place> place = Find(offset.Plus(at - begin), nullptr);
    if (!place) return false;
    uint64_t length = end - at;
    if (place->open_size != 0) {
      while (ForkAt(*place, length).may_cross) length = llvm::bit_floor(length - 1);
      const auto inside = [&](const ByteOffset& rest) {
        return ForEachScalar(rest, at, at + length, result, visit);
      };
      if (!Choose(*place, length, result, inside, [] { return false; })) return false;
    } else {
      const uint64_t left = BytesLeft(*place);
      length = std::clamp<uint64_t>(left, 1, length);
      if (left != 0 && !(IsScalar(place->type) && visit(*place, at, length))) return false;
    }
    at += length;
  }
  return true;
}

llvm::Value* TypedMemory::LoadScalar(const ByteOffset& offset, llvm::Type* type) {
  llvm::Value* const zero = llvm::Constant::getNullValue(BitsType(builder_, type));
  llvm::Value* bits = zero;
  const auto load = [&](const Place& place, uint64_t at, uint64_t /*length*/) {
    llvm::Value* piece =
        ToBits(builder_, builder_.CreateLoad(place.type, AddressOf(place), is_volatile_));
    if (!place.rest.IsZero()) {
      piece = builder_.CreateLShr(piece, InBits(builder_, place.rest, piece->getType()));
    }
    piece = builder_.CreateZExtOrTrunc(piece, BitsType(builder_, type));
    if (at != 0) piece = builder_.CreateShl(piece, 8 * at);
    bits = bits != zero ? builder_.CreateOr(bits, piece) : piece;
    return true;
  };
  return ForEachScalar(offset, 0, SizeOf(type), bits, load) ? FromBits(builder_, bits, type)
                                                            : nullptr;
}

// Writes the first `length` bytes of `bits` into a scalar, and keeps its others.
bool TypedMemory::StoreWithin(const Place& place, llvm::Value* bits, uint64_t length) {
  const bool is_atomic = memory_.dialect.is_shared && place.type->isIntegerTy(32);
  // A write that keeps to its own type comes to a buffer's other members only through a union.
  const bool is_unlikely =
      keeps_type_ && is_chosen_ &&
      memory_.pointer->getType()->getPointerAddressSpace() != kGroupSharedSpace;
  if (memory_.dialect.is_shared && (guard_ != nullptr || !(is_atomic || is_unlikely))) return false;
  llvm::Value* address = AddressOf(place);
  llvm::IntegerType* type = BitsType(builder_, place.type);
  llvm::Value* position = InBits(builder_, place.rest, type);
  llvm::Value* mask = builder_.CreateShl(
      builder_.getInt(llvm::APInt::getLowBitsSet(type->getBitWidth(), 8 * length)), position);
  bits = builder_.CreateShl(builder_.CreateZExtOrTrunc(bits, type), position);
  bits = builder_.CreateAnd(bits, mask);
  llvm::Value* others = builder_.CreateNot(mask);
  if (is_atomic) {
    constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
    builder_.CreateAtomicRMW(llvm::AtomicRMWInst::And, address, others, {}, kRelaxed);
    builder_.CreateAtomicRMW(llvm::AtomicRMWInst::Or, address, bits, {}, kRelaxed);
    return true;
  }
  llvm::Value* old = ToBits(builder_, builder_.CreateLoad(place.type, address, is_volatile_));
  bits = builder_.CreateOr(builder_.CreateAnd(old, others), bits);
  return Write(place, FromBits(builder_, bits, place.type));
}

bool TypedMemory::StoreScalar(const ByteOffset& offset, llvm::Value* value) {
  llvm::Value* bits = ToBits(builder_, value);
  const auto store = [&](const Place& place, uint64_t at, uint64_t length) {
    llvm::Value* piece = at != 0 ? builder_.CreateLShr(bits, 8 * at) : bits;
    if (length != SizeOf(place.type)) return StoreWithin(place, piece, length);
    return Write(place, FromBits(builder_, piece, place.type));
  };
  llvm::Value* none = nullptr;
  return ForEachScalar(offset, 0, SizeOf(value->getType()), none, store);
}

bool TypedMemory::CopyAtomic(llvm::Instruction& access, const ByteOffset& offset,
                             llvm::Value*& result) {
  const auto [pointer, type] = *MemoryOperandOf(access);
  const std::optional<Place> place = Find(offset, type);
  if (!place || guard_ != nullptr) return false;
  if (place->open_size != 0) {
    return Choose(
        *place, SizeOf(type), result,
        [&](const ByteOffset& rest) { return CopyAtomic(access, rest, result); },
        [] { return false; });
  }
  if (!place->rest.IsZero() || place->type != type) return false;
  llvm::Instruction* copy = access.clone();
  copy->setOperand(pointer->getOperandNo(), AddressOf(*place));
  builder_.Insert(copy);
  if (result != nullptr) result = copy;
  return true;
}

bool TypedMemory::Replace(llvm::Instruction& access, const ByteOffset& offset) {
  set_volatile(access.isVolatile());
  keeps_type_ = HasStrictType(access);
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  llvm::Value* result = store != nullptr ? nullptr : llvm::Constant::getNullValue(access.getType());
  if (access.isAtomic()) {
    if (!CopyAtomic(access, offset, result)) return false;
  } else if (store != nullptr) {
    if (!Store(offset, store->getValueOperand())) return false;
  } else {
    result = Load(offset, access.getType());
    if (result == nullptr) return false;
  }
  if (result != nullptr) access.replaceAllUsesWith(result);
  access.eraseFromParent();
  return true;
}

}  // namespace weft
