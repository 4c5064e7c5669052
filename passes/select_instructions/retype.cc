#include "passes/select_instructions/retype.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

namespace weft::selection {
namespace {

namespace match = llvm::PatternMatch;

// The most pieces that one access may fall into.
constexpr unsigned kMaxPieces = 1 << 16;

struct Term {
  llvm::Value* index;
  int64_t scale;
};

// A byte offset from a root: a constant and a sum of scaled indices.
struct Address {
  Address Plus(uint64_t bytes) const {
    Address result = *this;
    result.offset += static_cast<int64_t>(bytes);
    return result;
  }

  llvm::Value* root = nullptr;
  llvm::Type* type = nullptr;
  int64_t offset = 0;
  llvm::SmallVector<Term, 2> terms;
};

// The value in memory that an address falls in, and how far into it.
struct Place {
  llvm::Value* pointer;
  llvm::Type* type;
  int64_t offset = 0;
  llvm::Value* more = nullptr;  // a further offset, known only at run time
};

bool IsScalar(const llvm::Type* type) { return type->isIntegerTy() || type->isFloatingPointTy(); }

uint64_t PartCount(llvm::Type* type) {
  if (type->isStructTy()) return type->getStructNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

llvm::Type* PartType(llvm::Type* type, uint64_t index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

// Sees through the arithmetic that scales an index, so that it can select an element again.
void AddTerm(Address& address, llvm::Value* index, int64_t scale) {
  llvm::Value* inner = nullptr;
  const llvm::APInt* number = nullptr;
  while (index->getType()->getScalarSizeInBits() >= 32) {
    const auto small = [&] { return number->isSignedIntN(31) && llvm::isInt<31>(scale); };
    if (match::match(index, match::m_Shl(match::m_Value(inner), match::m_APInt(number))) &&
        number->ult(31) && small()) {
      scale *= int64_t{1} << number->getZExtValue();
    } else if (match::match(index, match::m_Mul(match::m_Value(inner), match::m_APInt(number))) &&
               small()) {
      scale *= number->getSExtValue();
    } else if (match::match(index,
                            match::m_AddLike(match::m_Value(inner), match::m_APInt(number))) &&
               small()) {
      address.offset += scale * number->getSExtValue();
    } else if (!match::match(index, match::m_ZExtOrSExt(match::m_Value(inner))) ||
               !inner->getType()->isIntegerTy(32)) {
      break;
    }
    index = inner;
  }
  address.terms.push_back({index, scale});
}

class Retyper {
 public:
  Retyper(llvm::Instruction& access, RootType root_type)
      : builder_(&access), layout_(access.getDataLayout()), root_type_(root_type) {}

  std::optional<Address> AddressOf(llvm::Value* pointer) {
    const unsigned width = layout_.getIndexTypeSizeInBits(pointer->getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
    llvm::APInt offset(width, 0);
    while (true) {
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(pointer)) {
        pointer = cast->getPointerOperand();
        continue;
      }
      auto* path = llvm::dyn_cast<llvm::GEPOperator>(pointer);
      if (path == nullptr) break;
      if (layout_.getIndexTypeSizeInBits(path->getType()) != width ||
          !path->collectOffset(layout_, width, indices, offset)) {
        return std::nullopt;
      }
      pointer = path->getPointerOperand();
    }
    Address address = {pointer, root_type_(pointer), offset.getSExtValue(), {}};
    if (address.type == nullptr || !address.type->isSized()) return std::nullopt;
    for (const auto& [index, scale] : indices) AddTerm(address, index, scale.getSExtValue());
    return address;
  }

  // The pointer to a value of exactly this type, or null.
  llvm::Value* PointerTo(const Address& address, llvm::Type* type) {
    const std::optional<Place> place = Find(address, type);
    return place && place->type == type && IsAtStart(*place) ? place->pointer : nullptr;
  }

  llvm::Value* Load(const Address& address, llvm::Type* type) {
    if (llvm::Value* pointer = PointerTo(address, type)) return builder_.CreateLoad(type, pointer);
    if (IsScalar(type)) return LoadScalar(address, type);
    if (!type->isAggregateType() && !type->isVectorTy()) return nullptr;
    llvm::Value* result = llvm::PoisonValue::get(type);
    for (unsigned i = 0; i < PartCount(type); ++i) {
      llvm::Value* part = Load(address.Plus(PartOffset(type, i)), PartType(type, i));
      if (part == nullptr) return nullptr;
      result = type->isVectorTy() ? builder_.CreateInsertElement(result, part, builder_.getInt32(i))
                                  : builder_.CreateInsertValue(result, part, i);
    }
    return result;
  }

  bool Store(const Address& address, llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (llvm::Value* pointer = PointerTo(address, type))
      return builder_.CreateStore(value, pointer);
    if (IsScalar(type)) return StoreScalar(address, value);
    for (unsigned i = 0; i < PartCount(type); ++i) {
      llvm::Value* part = type->isVectorTy()
                              ? builder_.CreateExtractElement(value, builder_.getInt32(i))
                              : builder_.CreateExtractValue(value, i);
      if (!Store(address.Plus(PartOffset(type, i)), part)) return false;
    }
    return type->isAggregateType() || type->isVectorTy();
  }

  // Covers `size` bytes with the largest values that the target has there.
  bool Fill(llvm::MemIntrinsic& fill, uint64_t size) {
    const std::optional<Address> target = AddressOf(fill.getRawDest());
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&fill);
    const std::optional<Address> source = copy ? AddressOf(copy->getRawSource()) : target;
    if (!target || !source) return false;
    // All loads come first, since memmove's ranges may overlap.
    llvm::SmallVector<std::pair<uint64_t, llvm::Value*>, 4> pieces;
    for (uint64_t done = 0; done < size;) {
      const std::optional<Place> place = Find(target->Plus(done), nullptr, size - done);
      if (!place) return false;
      if (place->offset >= static_cast<int64_t>(StoreSize(place->type))) {
        ++done;  // padding
        continue;
      }
      const bool whole = IsAtStart(*place) && StoreSize(place->type) <= size - done;
      llvm::Type* type = whole ? place->type : builder_.getInt8Ty();
      llvm::Value* value = copy ? Load(source->Plus(done), type)
                                : Repeated(llvm::cast<llvm::MemSetInst>(fill).getValue(), type);
      if (value == nullptr) return false;
      pieces.emplace_back(done, value);
      done += std::max<uint64_t>(StoreSize(type), 1);
    }
    return llvm::all_of(
        pieces, [&](const auto& piece) { return Store(target->Plus(piece.first), piece.second); });
  }

 private:
  static bool IsAtStart(const Place& place) { return place.offset == 0 && place.more == nullptr; }

  uint64_t StoreSize(llvm::Type* type) const { return layout_.getTypeStoreSize(type); }

  uint64_t PartOffset(llvm::Type* type, uint64_t index) const {
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      return layout_.getStructLayout(record)->getElementOffset(index);
    }
    return index * layout_.getTypeAllocSize(PartType(type, 0));
  }

  llvm::Value* Sum(llvm::ArrayRef<Term> terms, int64_t divisor, int64_t constant) {
    llvm::Type* word = builder_.getInt32Ty();
    const auto number = [&](int64_t value) {
      return builder_.getInt32(static_cast<uint32_t>(value));
    };
    llvm::Value* sum = constant != 0 || terms.empty() ? number(constant) : nullptr;
    for (const Term& term : terms) {
      llvm::Value* value = builder_.CreateSExtOrTrunc(term.index, word);
      if (term.scale != divisor) value = builder_.CreateMul(value, number(term.scale / divisor));
      sum = sum != nullptr ? builder_.CreateAdd(value, sum) : value;
    }
    return sum;
  }

  // Picks the element of `stride` bytes that `rest` falls in, and leaves the offset into it.
  llvm::Value* TakeIndex(Address& rest, int64_t stride) {
    llvm::SmallVector<Term, 2> whole;
    llvm::SmallVector<Term, 2> finer;
    for (const Term& term : rest.terms) (term.scale % stride == 0 ? whole : finer).push_back(term);
    llvm::Type* element = PartType(rest.type, 0);
    // A finer step is taken to stay within a struct, as an index into one of its arrays does.
    if (finer.empty() || element->isStructTy()) {
      const int64_t count = llvm::divideFloorSigned(rest.offset, stride);
      rest.offset -= count * stride;
      rest.terms = finer;
      return Sum(whole, stride, count);
    }
    llvm::Value* bytes = Sum(rest.terms, 1, rest.offset);
    llvm::Value* size = builder_.getInt32(stride);
    // Keep what is known of the low bits, so that scalars are still met at their start.
    int64_t grain = std::gcd(stride, rest.offset);
    for (const Term& term : rest.terms) grain = std::gcd(grain, term.scale);
    llvm::Value* within = builder_.CreateURem(bytes, size);
    rest.offset = 0;
    rest.terms = {{builder_.CreateUDiv(within, builder_.getInt32(grain)), grain}};
    return builder_.CreateUDiv(bytes, size);
  }

  // Descends until the memory is a `wanted` or at most `room` bytes, or else to a scalar.
  std::optional<Place> Find(Address rest, llvm::Type* wanted, uint64_t room = 0) {
    if (++pieces_ > kMaxPieces) return std::nullopt;
    llvm::Type* root_type = rest.type;
    llvm::SmallVector<llvm::Value*, 4> path = {builder_.getInt32(0)};
    while (rest.type->isAggregateType() || rest.type->isVectorTy()) {
      const uint64_t size = StoreSize(rest.type);
      if (rest.offset == 0 && rest.terms.empty() &&
          (rest.type == wanted || (size != 0 && size <= room))) {
        break;
      }
      if (auto* record = llvm::dyn_cast<llvm::StructType>(rest.type)) {
        if (record->getNumElements() == 0) break;
        const unsigned member = MemberAt(record, rest.offset);
        rest.offset -= static_cast<int64_t>(PartOffset(record, member));
        rest.type = record->getElementType(member);
        path.push_back(builder_.getInt32(member));
        continue;
      }
      const auto stride = static_cast<int64_t>(PartOffset(rest.type, 1));
      if (stride == 0) return std::nullopt;
      if (rest.type->isVectorTy() && rest.terms.empty() &&
          rest.offset >= static_cast<int64_t>(size)) {
        break;  // in the padding after three components
      }
      path.push_back(TakeIndex(rest, stride));
      rest.type = PartType(rest.type, 0);
    }
    // Only bytes within one scalar can be chosen at run time, never a struct's member.
    const auto size = static_cast<int64_t>(StoreSize(rest.type));
    const auto leaves = [&](const Term& term) { return std::abs(term.scale) >= size; };
    if (rest.offset < 0 || llvm::any_of(rest.terms, leaves)) return std::nullopt;
    return Place{builder_.Insert(llvm::GetElementPtrInst::Create(root_type, rest.root, path)),
                 rest.type, rest.offset, rest.terms.empty() ? nullptr : Sum(rest.terms, 1, 0)};
  }

  unsigned MemberAt(llvm::StructType* record, int64_t offset) const {
    unsigned member = record->getNumElements() - 1;
    while (member > 0 && static_cast<int64_t>(PartOffset(record, member)) > offset) --member;
    return member;
  }

  llvm::Value* ToBits(llvm::Value* value) {
    llvm::Type* bits = builder_.getIntNTy(8 * StoreSize(value->getType()));
    return builder_.CreateZExtOrBitCast(value, bits);
  }

  llvm::Value* FromBits(llvm::Value* bits, llvm::Type* type) {
    bits = builder_.CreateZExtOrTrunc(bits, builder_.getIntNTy(type->getScalarSizeInBits()));
    return builder_.CreateBitCast(bits, type);
  }

  // The position in bits of a place within its scalar.
  llvm::Value* BitPosition(const Place& place, llvm::Type* type) {
    llvm::Value* bytes = builder_.getInt32(place.offset);
    if (place.more != nullptr) bytes = builder_.CreateAdd(place.more, bytes);
    return builder_.CreateZExtOrTrunc(builder_.CreateShl(bytes, 3), type);
  }

  // Calls `visit` for each scalar in memory that overlaps `size` bytes, with the offset into those
  // bytes and the length of the overlap.
  template <typename Visit>
  bool ForEachScalar(const Address& address, uint64_t size, Visit visit) {
    for (uint64_t done = 0; done < size;) {
      const std::optional<Place> place = Find(address.Plus(done), nullptr);
      if (!place) return false;
      const int64_t left = static_cast<int64_t>(StoreSize(place->type)) - place->offset;
      if (left > 0 && !IsScalar(place->type)) return false;
      const uint64_t length = std::min<uint64_t>(std::max<int64_t>(left, 1), size - done);
      if (left > 0) visit(*place, done, length);
      done += length;
    }
    return true;
  }

  llvm::Value* LoadScalar(const Address& address, llvm::Type* type) {
    const uint64_t size = StoreSize(type);
    llvm::Type* bits_type = builder_.getIntNTy(8 * size);
    llvm::Value* bits = nullptr;
    const bool found = ForEachScalar(address, size, [&](const Place& place, uint64_t at, uint64_t) {
      llvm::Value* piece = ToBits(builder_.CreateLoad(place.type, place.pointer));
      if (!IsAtStart(place))
        piece = builder_.CreateLShr(piece, BitPosition(place, piece->getType()));
      piece = builder_.CreateZExtOrTrunc(piece, bits_type);
      if (at != 0) piece = builder_.CreateShl(piece, 8 * at);
      bits = bits != nullptr ? builder_.CreateOr(bits, piece) : piece;
    });
    if (!found) return nullptr;
    return bits != nullptr ? FromBits(bits, type) : llvm::Constant::getNullValue(type);
  }

  bool StoreScalar(const Address& address, llvm::Value* value) {
    llvm::Value* bits = ToBits(value);
    const uint64_t size = StoreSize(value->getType());
    return ForEachScalar(address, size, [&](const Place& place, uint64_t at, uint64_t length) {
      llvm::Value* piece = at != 0 ? builder_.CreateLShr(bits, 8 * at) : bits;
      if (length != StoreSize(place.type)) {
        llvm::Value* old = ToBits(builder_.CreateLoad(place.type, place.pointer));
        llvm::Type* type = old->getType();
        llvm::Value* position = BitPosition(place, type);
        llvm::Value* mask = builder_.CreateShl(
            builder_.getInt(llvm::APInt::getLowBitsSet(type->getIntegerBitWidth(), 8 * length)),
            position);
        piece = builder_.CreateShl(builder_.CreateZExtOrTrunc(piece, type), position);
        piece = builder_.CreateOr(builder_.CreateAnd(old, builder_.CreateNot(mask)),
                                  builder_.CreateAnd(piece, mask));
      }
      builder_.CreateStore(FromBits(piece, place.type), place.pointer);
    });
  }

  // The value of `type` that has `byte` in each of its bytes.
  llvm::Value* Repeated(llvm::Value* byte, llvm::Type* type) {
    if (match::match(byte, match::m_Zero())) return llvm::Constant::getNullValue(type);
    if (IsScalar(type)) {
      const unsigned width = 8 * StoreSize(type);
      llvm::Value* ones = builder_.getInt(llvm::APInt::getSplat(width, llvm::APInt(8, 1)));
      return FromBits(builder_.CreateMul(builder_.CreateZExt(byte, ones->getType()), ones), type);
    }
    if (PartCount(type) > kMaxPieces || !(type->isAggregateType() || type->isVectorTy())) {
      return nullptr;
    }
    llvm::Value* result = llvm::PoisonValue::get(type);
    llvm::Value* part = nullptr;
    for (unsigned i = 0; i < PartCount(type); ++i) {
      if (i == 0 || type->isStructTy()) part = Repeated(byte, PartType(type, i));
      if (part == nullptr) return nullptr;
      result = type->isVectorTy() ? builder_.CreateInsertElement(result, part, builder_.getInt32(i))
                                  : builder_.CreateInsertValue(result, part, i);
    }
    return result;
  }

  llvm::IRBuilder<> builder_;
  const llvm::DataLayout& layout_;
  RootType root_type_;
  unsigned pieces_ = 0;
};

// An atomic access cannot be split, so it only gets a typed pointer.
bool RetypeAtomic(Retyper& retyper, llvm::Instruction& access) {
  const bool is_store = llvm::isa<llvm::StoreInst>(access);
  const unsigned operand = is_store ? 1 : 0;
  llvm::Type* type = llvm::isa<llvm::LoadInst>(access) ? access.getType()
                                                       : access.getOperand(1 - operand)->getType();
  const std::optional<Address> address = retyper.AddressOf(access.getOperand(operand));
  llvm::Value* pointer = address ? retyper.PointerTo(*address, type) : nullptr;
  if (pointer == nullptr) return false;
  llvm::Instruction* typed = access.clone();
  typed->setOperand(operand, pointer);
  typed->insertBefore(access.getIterator());
  access.replaceAllUsesWith(typed);
  return true;
}

}  // namespace

bool RetypeAccess(llvm::Instruction& access, RootType root_type) {
  Retyper retyper(access, root_type);
  if (access.isAtomic()) return RetypeAtomic(retyper, access);
  if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    auto* size = llvm::dyn_cast<llvm::ConstantInt>(fill->getLength());
    return size != nullptr && retyper.Fill(*fill, size->getLimitedValue());
  }
  const std::optional<Address> address =
      retyper.AddressOf(llvm::getLoadStorePointerOperand(&access));
  if (!address) return false;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    return retyper.Store(*address, store->getValueOperand());
  }
  llvm::Value* value = retyper.Load(*address, access.getType());
  if (value != nullptr) access.replaceAllUsesWith(value);
  return value != nullptr;
}

}  // namespace weft::selection
