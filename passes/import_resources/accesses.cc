#include "passes/import_resources/accesses.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Operator.h"
#include "passes/import_resources/handles.h"
#include "passes/import_resources/shapes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::import_resources {
namespace {

constexpr unsigned kTexelComponents = 4;
// The most scalars and vectors that one access may fall into.
constexpr unsigned kMaxPieces = 1 << 16;

const llvm::DataLayout& LayoutOf(const llvm::IRBuilderBase& builder) {
  return builder.GetInsertBlock()->getDataLayout();
}

// Clang widens indices to 64 bits, which the device need not have.
llvm::Value* AsWord(llvm::IRBuilderBase& builder, llvm::Value* index) {
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(index)) {
    llvm::Value* narrow = llvm::cast<llvm::Instruction>(index)->getOperand(0);
    if (narrow->getType()->isIntegerTy(32)) return narrow;
  }
  return builder.CreateSExtOrTrunc(index, builder.getInt32Ty());
}

// Takes the multiples of `stride` out of an address, and gives their number.
llvm::Value* TakeIndex(llvm::IRBuilderBase& builder, Address& rest, int64_t stride) {
  const int64_t whole = llvm::divideFloorSigned(rest.offset, stride);
  rest.offset -= whole * stride;
  const auto word = [&](int64_t value) { return builder.getInt32(static_cast<uint32_t>(value)); };
  llvm::Value* sum = whole != 0 ? word(whole) : nullptr;
  rest.scaled.remove_if([&](const auto& term) {
    const int64_t scale = term.second.getSExtValue();
    if (scale % stride != 0) return false;
    llvm::Value* index = AsWord(builder, term.first);
    if (scale != stride) index = builder.CreateMul(index, word(scale / stride));
    sum = sum != nullptr ? builder.CreateAdd(index, sum) : index;
    return true;
  });
  return sum != nullptr ? sum : word(0);
}

bool IsAtStart(const Address& address) { return address.offset == 0 && address.scaled.empty(); }

// The outermost value at an address that has the type `wanted`, or else the scalar there.
struct Place {
  llvm::SmallVector<llvm::Value*, 4> path;
  llvm::Type* type = nullptr;
};

std::optional<Place> Find(llvm::IRBuilderBase& builder, const Memory& memory, Address rest,
                          llvm::Type* wanted) {
  const llvm::DataLayout& layout = LayoutOf(builder);
  Place place = {{builder.getInt32(0)}, memory.buffer_type};
  const auto descend = [&](llvm::Value* index) {
    place.path.push_back(index);
    place.type = llvm::GetElementPtrInst::getTypeAtIndex(place.type, index);
  };
  llvm::Type* type = memory.clang_type;
  if (memory.buffer_type->isArrayTy() && !type->isAggregateType() && rest.offset > 0) {
    const auto stride = static_cast<int64_t>(layout.getTypeAllocSize(type));
    const int64_t further = rest.offset / stride;
    rest.offset %= stride;
    descend(further == 0 ? memory.index
                         : builder.CreateAdd(memory.index, builder.getInt32(further)));
  } else if (memory.index != nullptr) {
    descend(memory.index);
  }
  while (!IsAtStart(rest) || place.type != wanted) {
    if (const std::optional<Sequence> sequence = AsSequence(type, layout)) {
      if (sequence->stride == 0) return std::nullopt;
      descend(TakeIndex(builder, rest, static_cast<int64_t>(sequence->stride)));
      type = sequence->element;
    } else if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      const llvm::StructLayout& offsets = *layout.getStructLayout(record);
      if (static_cast<uint64_t>(rest.offset) >= offsets.getSizeInBytes()) return std::nullopt;
      const unsigned element = offsets.getElementContainingOffset(rest.offset);
      const llvm::SmallVector<unsigned, 8> members = MembersOf(*record);
      const unsigned* member = llvm::find(members, element);
      if (member == members.end()) return std::nullopt;
      descend(builder.getInt32(member - members.begin()));
      rest.offset -= static_cast<int64_t>(offsets.getElementOffset(element));
      type = record->getElementType(element);
    } else {
      break;
    }
  }
  return IsAtStart(rest) ? std::optional(std::move(place)) : std::nullopt;
}

class Splitter {
 public:
  Splitter(llvm::IRBuilderBase& builder, const Memory& memory)
      : builder_(builder), memory_(memory) {}

  // A pointer to a value of that type, or to a scalar of its size, and what it points to.
  std::pair<llvm::Value*, llvm::Type*> Pointer(const Address& address, llvm::Type* type) {
    const std::optional<Place> place =
        ++pieces_ <= kMaxPieces ? Find(builder_, memory_, address, type) : std::nullopt;
    if (!place || (place->type != type && !llvm::CastInst::isBitCastable(type, place->type)))
      return {};
    return {builder_.CreateInBoundsGEP(memory_.buffer_type, memory_.buffer, place->path),
            place->type};
  }

  llvm::Value* Load(const Address& address, llvm::Type* type) {
    if (const auto [pointer, stored] = Pointer(address, type); pointer != nullptr) {
      return builder_.CreateBitCast(builder_.CreateLoad(stored, pointer), type);
    }
    llvm::Value* value = llvm::PoisonValue::get(type);
    const bool loaded =
        ForEachPart(address, type, [&](unsigned i, const Address& at, llvm::Type* of) {
          llvm::Value* part = Load(at, of);
          if (part == nullptr) return false;
          value = type->isVectorTy()
                      ? builder_.CreateInsertElement(value, part, builder_.getInt32(i))
                      : builder_.CreateInsertValue(value, part, i);
          return true;
        });
    return loaded ? value : nullptr;
  }

  bool Store(const Address& address, llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (const auto [pointer, stored] = Pointer(address, type); pointer != nullptr) {
      builder_.CreateStore(builder_.CreateBitCast(value, stored), pointer);
      return true;
    }
    return ForEachPart(address, type, [&](unsigned i, const Address& at, llvm::Type* /*of*/) {
      return Store(at, type->isVectorTy()
                           ? builder_.CreateExtractElement(value, builder_.getInt32(i))
                           : builder_.CreateExtractValue(value, i));
    });
  }

 private:
  bool ForEachPart(const Address& address, llvm::Type* type,
                   llvm::function_ref<bool(unsigned, const Address&, llvm::Type*)> visit) {
    const llvm::DataLayout& layout = LayoutOf(builder_);
    const auto part = [&](unsigned index, uint64_t offset, llvm::Type* of) {
      Address at = address;
      at.offset += static_cast<int64_t>(offset);
      return pieces_ <= kMaxPieces && visit(index, at, of);
    };
    if (!Declare(type, layout)) return false;
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      return llvm::all_of(MembersOf(*record), [&](unsigned i) {
        return part(i, layout.getStructLayout(record)->getElementOffset(i),
                    record->getElementType(i));
      });
    }
    const std::optional<Sequence> sequence = AsSequence(type, layout);
    return sequence && llvm::all_of(llvm::seq<unsigned>(sequence->count), [&](unsigned i) {
             return part(i, i * sequence->stride, type->getContainedType(0));
           });
  }

  llvm::IRBuilderBase& builder_;
  const Memory& memory_;
  unsigned pieces_ = 0;
};

// Vulkan's images give 32 or 64 bits, whatever they hold.
llvm::Value* Resize(llvm::IRBuilderBase& builder, const Texel& texel, llvm::Value* value,
                    llvm::Type* type) {
  if (type->isFPOrFPVectorTy()) return builder.CreateFPCast(value, type);
  return builder.CreateIntCast(value, type, texel.image->getName() == "spirv.SignedImage");
}

llvm::Type* SampledType(llvm::IRBuilderBase& builder, const Texel& texel) {
  llvm::Type* scalar = texel.image->getTypeParameter(0);
  if (scalar->getScalarSizeInBits() >= 32) return scalar;
  return scalar->isIntegerTy() ? builder.getInt32Ty() : builder.getFloatTy();
}

llvm::Value* Read(llvm::IRBuilderBase& builder, const Texel& texel) {
  const bool is_writable =
      ObjectType(texel.image, LayoutOf(builder))->object()->Has(ObjectKind::kWritable);
  return CallOperation(builder, is_writable ? IrOp::kSpirvImageRead : IrOp::kSpirvImageFetch,
                       llvm::FixedVectorType::get(SampledType(builder, texel), kTexelComponents),
                       {texel.handle, texel.coordinate});
}

// The components of a texel that an access of this type covers.
llvm::SmallVector<llvm::Value*, 4> Components(llvm::IRBuilderBase& builder, const Texel& texel,
                                              Address rest, llvm::Type* type) {
  llvm::Type* scalar = texel.image->getTypeParameter(0);
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  llvm::Value* first = TakeIndex(builder, rest, scalar->getScalarSizeInBits() / 8);
  if (type->getScalarType() != scalar || count > kTexelComponents || !IsAtStart(rest)) return {};
  llvm::SmallVector<llvm::Value*, 4> components = {first};
  for (unsigned i = 1; i < count; ++i)
    components.push_back(builder.CreateAdd(first, builder.getInt32(i)));
  return components;
}

}  // namespace

Address AddressOf(llvm::Value* pointer, const llvm::DataLayout& layout) {
  const unsigned width = layout.getIndexTypeSizeInBits(pointer->getType());
  Address address;
  llvm::APInt offset(width, 0);
  while (true) {
    auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
    if (step != nullptr ? layout.getIndexTypeSizeInBits(step->getType()) != width ||
                              !step->collectOffset(layout, width, address.scaled, offset)
                        : !llvm::isa<llvm::AddrSpaceCastOperator>(pointer)) {
      break;
    }
    pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
  }
  address.root = pointer;
  address.offset = offset.getSExtValue();
  return address;
}

llvm::Value* Load(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
                  llvm::Type* type) {
  return Splitter(builder, memory).Load(address, type);
}

bool Store(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
           llvm::Value* value) {
  return Splitter(builder, memory).Store(address, value);
}

llvm::Value* PointerTo(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
                       llvm::Type* type) {
  const auto [pointer, stored] = Splitter(builder, memory).Pointer(address, type);
  return stored == type ? pointer : nullptr;
}

llvm::Value* Load(llvm::IRBuilderBase& builder, const Texel& texel, const Address& address,
                  llvm::Type* type) {
  const llvm::SmallVector<llvm::Value*, 4> components = Components(builder, texel, address, type);
  if (components.empty()) return nullptr;
  llvm::Value* whole = Read(builder, texel);
  llvm::Value* value = llvm::PoisonValue::get(type);
  for (const auto [index, component] : llvm::enumerate(components)) {
    llvm::Value* part = Resize(builder, texel, builder.CreateExtractElement(whole, component),
                               type->getScalarType());
    value = type->isVectorTy() ? builder.CreateInsertElement(value, part, builder.getInt32(index))
                               : part;
  }
  return value;
}

bool Store(llvm::IRBuilderBase& builder, const Texel& texel, const Address& address,
           llvm::Value* value) {
  llvm::Type* type = value->getType();
  const llvm::SmallVector<llvm::Value*, 4> components = Components(builder, texel, address, type);
  const DeclaredType object = *ObjectType(texel.image, LayoutOf(builder));
  if (components.empty() || !object.object()->Has(ObjectKind::kWritable)) return false;
  llvm::Type* sampled = SampledType(builder, texel);
  const unsigned held = object.element().IsScalar() ? 1 : object.element().count();
  llvm::Value* whole =
      IsAtStart(address) && components.size() >= held
          ? llvm::Constant::getNullValue(llvm::FixedVectorType::get(sampled, kTexelComponents))
          : Read(builder, texel);
  for (const auto [index, component] : llvm::enumerate(components)) {
    llvm::Value* part =
        type->isVectorTy() ? builder.CreateExtractElement(value, builder.getInt32(index)) : value;
    whole = builder.CreateInsertElement(whole, Resize(builder, texel, part, sampled), component);
  }
  CallOperation(builder, IrOp::kSpirvImageWrite, builder.getVoidTy(),
                {texel.handle, texel.coordinate, whole});
  return true;
}

}  // namespace weft::import_resources
