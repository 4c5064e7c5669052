#include "pipeline/transform/typed_memory.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "pipeline/analysis/congruence.h"
#include "pipeline/analysis/sharing.h"

namespace weft {
namespace {

using Builder = llvm::IRBuilderBase;

// The most pieces that one access may fall into.
constexpr unsigned kMaxPieces = 1 << 16;

// The most places in a struct that one access chooses among.
constexpr int64_t kMaxCandidates = 256;

bool IsScalar(const llvm::Type* type) { return type->isIntegerTy() || type->isFloatingPointTy(); }
bool HasParts(const llvm::Type* type) {
  return type->isAggregateType() || llvm::isa<llvm::FixedVectorType>(type);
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

bool CountsBytes(ByteOffset::Term term) { return term.scale == 1; }

// What is known of the remainder of an offset.
Congruence CongruenceOf(const ByteOffset& offset) {
  Congruence sum = {0, offset.constant};
  for (const ByteOffset::Term term : offset.terms) {
    const Congruence known = CountsBytes(term) ? weft::CongruenceOf(term.index) : Congruence();
    sum = {std::gcd(sum.modulus, known.modulus * term.scale), sum.remainder + known.remainder};
  }
  return sum;
}

// Makes an index of each count of bytes that only ever moves by whole elements.
void CountElements(Builder& builder, ByteOffset& offset, int64_t stride) {
  for (ByteOffset::Term& term : offset.terms) {
    if (!CountsBytes(term) || stride == 1) continue;
    const Congruence known = weft::CongruenceOf(term.index);
    if (known.modulus % stride != 0) continue;
    llvm::Value* bytes = CountUnits(builder, {-known.remainder, {term}}, 1);
    term = {builder.CreateSDiv(bytes, builder.getInt32(stride)), stride};
    offset.constant += known.remainder;
  }
}

// The most bytes that a term is known to add. One that may be negative has no such bound.
uint64_t ReachOf(ByteOffset::Term term, const llvm::DataLayout& layout) {
  if (!llvm::isUInt<31>(term.scale)) return UINT32_MAX;
  const llvm::Value* index = term.index;
  if (const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(index)) index = widened->getOperand(0);
  const llvm::ConstantRange range =
      llvm::computeConstantRangeIncludingKnownBits(index, /*ForSigned=*/false, layout);
  return std::min<uint64_t>(range.getUnsignedMax().getLimitedValue(UINT32_MAX) * term.scale,
                            UINT32_MAX);
}

// The value of `type` that has `byte` in each of its bytes, or null.
llvm::Value* Repeated(Builder& builder, llvm::Value* byte, llvm::Type* type) {
  if (llvm::PatternMatch::match(byte, llvm::PatternMatch::m_Zero())) {
    return llvm::Constant::getNullValue(type);
  }
  if (IsScalar(type)) {
    llvm::IntegerType* bits = BitsType(builder, type);
    llvm::Value* ones = builder.getInt(llvm::APInt::getSplat(bits->getBitWidth(), {8, 1}));
    return FromBits(builder, builder.CreateMul(builder.CreateZExt(byte, bits), ones), type);
  }
  if (!HasParts(type) || PartCount(type) > kMaxPieces) return nullptr;
  llvm::Value* whole = llvm::PoisonValue::get(type);
  llvm::Value* part = nullptr;
  for (unsigned i = 0; i < PartCount(type); ++i) {
    if (i == 0 || type->isStructTy()) part = Repeated(builder, byte, PartType(type, i));
    if (part == nullptr) return nullptr;
    whole = InsertPart(builder, whole, part, i);
  }
  return whole;
}

bool RetypeFill(Builder& builder, llvm::MemIntrinsic& fill, PlaceFinder place_of) {
  auto* size = llvm::dyn_cast<llvm::ConstantInt>(fill.getLength());
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&fill);
  std::optional<TypedPlace> to = place_of(builder, fill.getRawDest());
  std::optional<TypedPlace> from = copy ? place_of(builder, copy->getRawSource()) : to;
  if (size == nullptr || !to || !from) return false;
  to->memory.set_volatile(fill.isVolatile());
  from->memory.set_volatile(fill.isVolatile());
  return to->memory.Fill(to->offset, size->getLimitedValue(), [&](uint64_t at, llvm::Type* type) {
    return copy != nullptr ? from->memory.Load(from->offset.Plus(at), type)
                           : Repeated(builder, llvm::cast<llvm::MemSetInst>(fill).getValue(), type);
  });
}

bool Retype(llvm::Instruction& access, PlaceFinder place_of) {
  llvm::IRBuilder<> builder(&access);
  if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    if (!RetypeFill(builder, *fill, place_of)) return false;
    access.eraseFromParent();
    return true;
  }
  std::optional<TypedPlace> place = place_of(builder, MemoryOperandOf(access)->pointer->get());
  return place && place->memory.Replace(access, place->offset);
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
}

void TypedMemory::DoubtIndices() {
  doubts_indices_ =
      !memory_.dialect.is_shared && memory_.pointer->getType()->getPointerAddressSpace() == 0;
}

// Picks the element that `rest` falls in, and leaves the offset into it.
llvm::Value* TypedMemory::TakeElement(ByteOffset& rest, const Sequence& sequence) {
  const auto stride = static_cast<int64_t>(sequence.stride);
  CountElements(builder_, rest, stride);
  // A finer step is left for the struct's members.
  if (sequence.element->isStructTy() ||
      llvm::all_of(rest.terms, [&](ByteOffset::Term term) { return term.scale % stride == 0; })) {
    return TakeIndex(builder_, rest, stride);
  }
  // The same goes for an array of arrays of structs.
  ByteOffset finer;
  Sequence row = sequence;
  while (const auto inner = memory_.dialect.as_sequence(row.element, layout_)) row = *inner;
  if (const auto size = static_cast<int64_t>(row.stride); size != 0 && row.element->isStructTy()) {
    CountElements(builder_, rest, size);
    finer = rest;
    rest = {0, {{TakeIndex(builder_, finer, size), size}}};
  }
  // Keep what is known of the low bits, so that scalars are still met at their start.
  int64_t grain = std::gcd(stride, rest.constant);
  for (const ByteOffset::Term term : rest.terms) grain = std::gcd(grain, term.scale);
  llvm::Value* grains = CountUnits(builder_, rest, grain);
  llvm::Value* per_element = builder_.getInt32(static_cast<uint32_t>(stride / grain));
  rest = finer;
  rest.terms.push_back({builder_.CreateURem(grains, per_element), grain});
  return builder_.CreateUDiv(grains, per_element);
}

// An optimizer spells `s.a[i]` just as it does a flat index over all of `s`. An index that is not
// doubted is taken for the former, unless its bound is one that fits the memory and not the member.
bool TypedMemory::StaysWithin(const ByteOffset& offset, uint64_t size, uint64_t outermost) const {
  const uint64_t whole = std::max(SizeOf(memory_.spelled), outermost);
  uint64_t most = 0;
  for (const ByteOffset::Term term : offset.terms) {
    const uint64_t reach = ReachOf(term, layout_);
    if (CountsBytes(term) || (size != 0 && (doubts_indices_ || reach < whole))) most += reach;
  }
  return most == 0 || offset.constant + most < size;
}

// Gives the size of the outermost struct if an offset may lead to several members, and otherwise 0.
int64_t TypedMemory::SizeOfUncertainStruct(ByteOffset offset) {
  if (offset.terms.empty()) return 0;
  int64_t outermost = 0;
  for (llvm::Type* spelled = memory_.spelled; HasParts(spelled) && offset.constant >= 0;) {
    if (const std::optional<Sequence> sequence = memory_.dialect.as_sequence(spelled, layout_)) {
      if (sequence->stride == 0) break;
      TakeElement(offset, *sequence);
      spelled = sequence->element;
      continue;
    }
    auto* record = llvm::cast<llvm::StructType>(spelled);
    if (record->getNumElements() == 0 || offset.terms.empty()) break;
    const llvm::StructLayout& members = *layout_.getStructLayout(record);
    if (outermost == 0) outermost = members.getSizeInBytes();
    const unsigned element = members.getElementContainingOffset(offset.constant);
    spelled = record->getElementType(element);
    offset.constant -= static_cast<int64_t>(members.getElementOffset(element));
    if (!StaysWithin(offset, SizeOf(spelled), outermost)) return outermost;
  }
  return 0;
}

// How many places, `step` bytes apart from `at` on, one index into an array can reach.
int64_t TypedMemory::LengthOfRun(int64_t at, int64_t step, int64_t size) const {
  bool is_in_struct = false;
  for (llvm::Type* spelled = memory_.spelled; HasParts(spelled);) {
    const std::optional<Sequence> sequence = memory_.dialect.as_sequence(spelled, layout_);
    const int64_t room = static_cast<int64_t>(SizeOf(spelled)) - at - size;
    if (room < 0 && (is_in_struct || !sequence)) break;
    if (sequence) {
      const auto stride = static_cast<int64_t>(sequence->stride);
      if (stride == 0) break;
      spelled = sequence->element;
      const bool is_aligned = IsScalar(spelled) && SizeOf(spelled) == sequence->stride &&
                              step % size == 0 && at % size == 0;
      if (is_in_struct && (step % stride == 0 || is_aligned)) return room / step + 1;
      at %= stride;
      continue;
    }
    auto* record = llvm::cast<llvm::StructType>(spelled);
    const llvm::StructLayout& members = *layout_.getStructLayout(record);
    const unsigned element = members.getElementContainingOffset(at);
    spelled = record->getElementType(element);
    at -= static_cast<int64_t>(members.getElementOffset(element));
    is_in_struct = true;
  }
  return 1;
}

// Visits each place or array in a struct of `period` bytes where an access may be, with whether it
// is there.
bool TypedMemory::ForEachCandidate(
    const ByteOffset& offset, int64_t period, llvm::Type* type,
    llvm::function_ref<bool(const ByteOffset&, llvm::Value*)> visit) {
  const Congruence known = CongruenceOf(offset);
  const int64_t step = std::gcd(known.modulus, period);
  llvm::Value* bytes = CountUnits(builder_, offset, 1);
  llvm::Value* within = builder_.CreateURem(bytes, builder_.getInt32(period));
  ByteOffset start;
  if (!memory_.spelled->isStructTy() || memory_.dialect.as_sequence(memory_.spelled, layout_)) {
    start.terms = {{builder_.CreateUDiv(bytes, builder_.getInt32(period)), period}};
  }
  const auto size = static_cast<int64_t>(SizeOf(type));
  for (int64_t at = llvm::mod(known.remainder, step), count = 0; at + size <= period; ++count) {
    const int64_t length = LengthOfRun(at, step, size);
    ByteOffset candidate = start.Plus(at);
    llvm::Value* past = builder_.CreateSub(within, builder_.getInt32(at));
    if (length > 1) {
      llvm::Value* steps = builder_.CreateUDiv(past, builder_.getInt32(step));
      candidate.terms.push_back({builder_.CreateURem(steps, builder_.getInt32(length)), step});
    }
    llvm::Value* is_here = builder_.CreateICmpULT(past, builder_.getInt32(length * step));
    if (count == kMaxCandidates || SizeOfUncertainStruct(candidate) != 0 ||
        !visit(candidate, is_here)) {
      return false;
    }
    at += length * step;
  }
  return true;
}

// Descends until the part is a `wanted` or at most `room` bytes, or else to a scalar.
std::optional<TypedMemory::Place> TypedMemory::Find(const ByteOffset& offset, llvm::Type* wanted,
                                                    uint64_t room) {
  if (++pieces_ > kMaxPieces || SizeOfUncertainStruct(offset) != 0) return std::nullopt;
  Place place = {memory_.path, memory_.type, offset};
  for (llvm::Value* index : place.path) {
    place.type = llvm::GetElementPtrInst::getTypeAtIndex(place.type, index);
  }
  ByteOffset& rest = place.rest;
  for (llvm::Type* spelled = memory_.spelled; HasParts(place.type);) {
    const uint64_t size = SizeOf(spelled);
    if (rest.IsZero() && (place.type == wanted || (size != 0 && size <= room))) break;
    // The padding after a member, or after three components, belongs to none of its parts.
    const bool may_pad = spelled->isVectorTy() || (spelled != memory_.spelled && size != 0);
    if (may_pad && rest.terms.empty() && std::cmp_greater_equal(rest.constant, size)) break;
    llvm::Value* index = nullptr;
    if (const std::optional<Sequence> sequence = memory_.dialect.as_sequence(spelled, layout_)) {
      if (sequence->stride == 0) return std::nullopt;
      index = TakeElement(rest, *sequence);
      spelled = sequence->element;
    } else {
      auto* record = llvm::cast<llvm::StructType>(spelled);
      if (record->getNumElements() == 0) break;
      if (rest.constant < 0) return std::nullopt;
      const llvm::StructLayout& members = *layout_.getStructLayout(record);
      const unsigned element = members.getElementContainingOffset(rest.constant);
      spelled = record->getElementType(element);
      if (memory_.dialect.is_padding(spelled)) return std::nullopt;
      rest.constant -= static_cast<int64_t>(members.getElementOffset(element));
      index = builder_.getInt32(element - llvm::count_if(record->elements().take_front(element),
                                                         memory_.dialect.is_padding));
    }
    place.path.push_back(index);
    place.type = llvm::GetElementPtrInst::getTypeAtIndex(place.type, index);
  }
  // Only bytes within one scalar can be chosen at run time, never a struct's member.
  const auto leaves = [&](ByteOffset::Term term) {
    return llvm::AbsoluteValue(term.scale) >= SizeOf(place.type);
  };
  if (rest.constant < 0 || llvm::any_of(rest.terms, leaves)) return std::nullopt;
  return place;
}

// The part that is a `type`, or a scalar with the same bits.
std::optional<TypedMemory::Place> TypedMemory::FindWhole(const ByteOffset& offset,
                                                         llvm::Type* type) {
  std::optional<Place> place = Find(offset, type);
  const bool fits = place && place->rest.IsZero() &&
                    (place->type == type || llvm::CastInst::isBitCastable(place->type, type));
  return fits ? place : std::nullopt;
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
  if (const int64_t period = IsScalar(type) ? SizeOfUncertainStruct(offset) : 0) {
    llvm::Value* value = llvm::Constant::getNullValue(type);
    const auto load = [&](const ByteOffset& candidate, llvm::Value* is_here) {
      llvm::Value* there = Load(candidate, type);
      if (there != nullptr) value = builder_.CreateSelect(is_here, there, value);
      return there != nullptr;
    };
    return ForEachCandidate(offset, period, type, load) ? value : nullptr;
  }
  if (const std::optional<Place> place = FindWhole(offset, type)) {
    return builder_.CreateBitCast(builder_.CreateLoad(place->type, AddressOf(*place), is_volatile_),
                                  type);
  }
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
  if (const int64_t period = IsScalar(value->getType()) ? SizeOfUncertainStruct(offset) : 0) {
    // Every candidate is written, which memory that threads share cannot bear.
    if (memory_.dialect.is_shared || is_volatile_ ||
        memory_.pointer->getType()->getPointerAddressSpace() == kGroupSharedSpace) {
      return false;
    }
    const auto store = [&](const ByteOffset& candidate, llvm::Value* is_here) {
      llvm::Value* old = Load(candidate, value->getType());
      return old != nullptr && Store(candidate, builder_.CreateSelect(is_here, value, old));
    };
    return ForEachCandidate(offset, period, value->getType(), store);
  }
  if (const std::optional<Place> place = FindWhole(offset, value->getType())) {
    llvm::Value* address = AddressOf(*place);
    builder_.CreateStore(builder_.CreateBitCast(value, place->type), address, is_volatile_);
    return true;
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
    if (SizeOfUncertainStruct(offset.Plus(done)) != 0) {
      const Congruence known = CongruenceOf(offset.Plus(done));
      const bool is_word = size - done >= 4 && known.modulus % 4 == 0 && known.remainder % 4 == 0;
      llvm::Type* type = builder_.getIntNTy(is_word ? 32 : 8);
      if (pieces.emplace_back(done, value_at(done, type)).second == nullptr) return false;
      done += SizeOf(type);
      continue;
    }
    const std::optional<Place> place = Find(offset.Plus(done), nullptr, size - done);
    if (!place) return false;
    if (std::cmp_greater_equal(place->rest.constant, SizeOf(place->type))) {
      ++done;  // padding
      continue;
    }
    const bool is_whole = place->rest.IsZero() && SizeOf(place->type) <= size - done;
    llvm::Type* type = is_whole ? place->type : builder_.getInt8Ty();
    if (pieces.emplace_back(done, value_at(done, type)).second == nullptr) return false;
    done += std::max<uint64_t>(SizeOf(type), 1);
  }
  return llvm::all_of(
      pieces, [&](const auto& piece) { return Store(offset.Plus(piece.first), piece.second); });
}

// Visits each scalar in memory that overlaps `size` bytes, with the offset into those bytes and the
// length of the overlap.
bool TypedMemory::ForEachScalar(
    const ByteOffset& offset, uint64_t size,
    llvm::function_ref<bool(const Place&, uint64_t at, uint64_t length)> visit) {
  for (uint64_t done = 0; done < size;) {
    const std::optional<Place> place = Find(offset.Plus(done), nullptr);
    if (!place) return false;
    const int64_t left = static_cast<int64_t>(SizeOf(place->type)) - place->rest.constant;
    const uint64_t length = std::min<uint64_t>(std::max<int64_t>(left, 1), size - done);
    if (left > 0 && !(IsScalar(place->type) && visit(*place, done, length))) return false;
    done += length;
  }
  return true;
}

llvm::Value* TypedMemory::LoadScalar(const ByteOffset& offset, llvm::Type* type) {
  llvm::Value* bits = nullptr;
  const auto load = [&](const Place& place, uint64_t at, uint64_t /*length*/) {
    llvm::Value* piece =
        ToBits(builder_, builder_.CreateLoad(place.type, AddressOf(place), is_volatile_));
    if (!place.rest.IsZero()) {
      piece = builder_.CreateLShr(piece, InBits(builder_, place.rest, piece->getType()));
    }
    piece = builder_.CreateZExtOrTrunc(piece, BitsType(builder_, type));
    if (at != 0) piece = builder_.CreateShl(piece, 8 * at);
    bits = bits != nullptr ? builder_.CreateOr(bits, piece) : piece;
    return true;
  };
  if (!ForEachScalar(offset, SizeOf(type), load)) return nullptr;
  return bits != nullptr ? FromBits(builder_, bits, type) : llvm::Constant::getNullValue(type);
}

// Writes the first `length` bytes of `bits` into a scalar, and keeps its others.
bool TypedMemory::StoreWithin(const Place& place, llvm::Value* bits, uint64_t length) {
  if (memory_.dialect.is_shared && !place.type->isIntegerTy(32)) return false;
  llvm::Value* address = AddressOf(place);
  llvm::IntegerType* type = BitsType(builder_, place.type);
  llvm::Value* position = InBits(builder_, place.rest, type);
  llvm::Value* mask = builder_.CreateShl(
      builder_.getInt(llvm::APInt::getLowBitsSet(type->getBitWidth(), 8 * length)), position);
  bits = builder_.CreateShl(builder_.CreateZExtOrTrunc(bits, type), position);
  bits = builder_.CreateAnd(bits, mask);
  llvm::Value* others = builder_.CreateNot(mask);
  if (memory_.dialect.is_shared) {
    constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
    builder_.CreateAtomicRMW(llvm::AtomicRMWInst::And, address, others, {}, kRelaxed);
    builder_.CreateAtomicRMW(llvm::AtomicRMWInst::Or, address, bits, {}, kRelaxed);
    return true;
  }
  llvm::Value* old = ToBits(builder_, builder_.CreateLoad(place.type, address, is_volatile_));
  bits = builder_.CreateOr(builder_.CreateAnd(old, others), bits);
  builder_.CreateStore(FromBits(builder_, bits, place.type), address, is_volatile_);
  return true;
}

bool TypedMemory::StoreScalar(const ByteOffset& offset, llvm::Value* value) {
  llvm::Value* bits = ToBits(builder_, value);
  const auto store = [&](const Place& place, uint64_t at, uint64_t length) {
    llvm::Value* piece = at != 0 ? builder_.CreateLShr(bits, 8 * at) : bits;
    if (length != SizeOf(place.type)) return StoreWithin(place, piece, length);
    llvm::Value* address = AddressOf(place);
    builder_.CreateStore(FromBits(builder_, piece, place.type), address, is_volatile_);
    return true;
  };
  return ForEachScalar(offset, SizeOf(value->getType()), store);
}

bool TypedMemory::Replace(llvm::Instruction& access, const ByteOffset& offset) {
  set_volatile(access.isVolatile());
  if (access.isAtomic()) {
    const auto [operand, type] = *MemoryOperandOf(access);
    llvm::Value* pointer = PointerTo(offset, type);
    if (pointer != nullptr) operand->set(pointer);
    return pointer != nullptr;
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    if (!Store(offset, store->getValueOperand())) return false;
  } else {
    llvm::Value* value = Load(offset, access.getType());
    if (value == nullptr) return false;
    access.replaceAllUsesWith(value);
  }
  access.eraseFromParent();
  return true;
}

bool RetypeAccess(llvm::Instruction& access, RootType root_type) {
  return RetypeAccessAt(
      access, [&](Builder& builder, llvm::Value* pointer) -> std::optional<TypedPlace> {
        ByteAddress address = ByteAddressOf(pointer, access.getDataLayout());
        llvm::Type* type = root_type(address.root);
        if (type == nullptr || !type->isSized()) return std::nullopt;
        Unscale(address.offset);
        return TypedPlace{TypedMemory(builder, {address.root, type}), std::move(address.offset)};
      });
}

bool RetypeAccessAt(llvm::Instruction& access, PlaceFinder place_of) {
  const auto doubting = [&](Builder& builder, llvm::Value* pointer) {
    std::optional<TypedPlace> place = place_of(builder, pointer);
    if (place) place->memory.DoubtIndices();
    return place;
  };
  const llvm::Instruction* before = access.getPrevNode();
  if (Retype(access, doubting)) return true;
  // There are too many places to choose among, so take back what was written and trust the indices.
  for (llvm::Instruction* made = access.getPrevNode(); made != before;) {
    llvm::Instruction* last = std::exchange(made, made->getPrevNode());
    if (llvm::isa<llvm::StoreInst>(last)) last->eraseFromParent();
  }
  return Retype(access, place_of);
}

}  // namespace weft
