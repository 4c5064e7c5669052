#include "passes/select_instructions/memory.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/MathExtras.h"
#include "passes/select_instructions/composites.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/heaps.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"

namespace weft::selection {
namespace {

using spv::StorageClass;

std::optional<uint64_t> ConstantIndex(Code& code, Id index) {
  auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(code.builder.facts(index).constant);
  return number != nullptr ? std::optional(number->getLimitedValue()) : std::nullopt;
}

// The size in bytes of the largest scalar in a type, which Vulkan takes as its least alignment.
uint32_t ScalarAlignment(const Type* whole) {
  uint32_t alignment = 1;
  llvm::SmallSetVector<const Type*, 16> types;
  types.insert(whole);
  for (size_t i = 0; i < types.size(); ++i) {
    const Type* type = types[i];
    if (type->Is(Op::OpTypePointer)) return 8;
    if (type->Is(Op::OpTypeStruct)) {
      types.insert_range(type->members);
    } else if (type->IsComposite()) {
      types.insert(type->element);
    } else {
      alignment = std::max<uint32_t>(alignment, type->width != 0 ? type->width / 8 : 4);
    }
  }
  return alignment;
}

// The alignment of one part of device memory, given that of the whole.
uint32_t PartAlignment(const Type* whole, uint32_t alignment, std::optional<uint64_t> index) {
  if (index && *index < whole->offsets.size()) {
    return llvm::MinAlign(alignment, whole->offsets[*index]);
  }
  if (whole->stride != 0) return llvm::MinAlign(alignment, whole->stride * index.value_or(1));
  return std::min(alignment, ScalarAlignment(whole));
}

// The memory operands of an access.
Words AccessOperands(Code& code, Id pointer, bool is_volatile, llvm::MaybeAlign align) {
  const Type* type = code.TypeOf(pointer);
  uint32_t alignment = 0;
  if (type->storage == StorageClass::PhysicalStorageBuffer) {
    alignment = std::max(code.builder.facts(pointer).alignment, ScalarAlignment(type->element));
  } else if (code.builder.kernel() && align) {
    alignment = align->value();
  }
  const uint32_t mask = (is_volatile ? Word(spv::MemoryAccessMask::Volatile) : 0) |
                        (alignment != 0 ? Word(spv::MemoryAccessMask::Aligned) : 0);
  if (alignment != 0) return {mask, alignment};
  return mask != 0 ? Words{mask} : Words{};
}

bool HasOblongMatrix(const Type* type) {
  if (type->Is(Op::OpTypeMatrix)) return type->count != type->element->count;
  if (type->IsArray()) return HasOblongMatrix(type->element);
  return llvm::any_of(type->members, HasOblongMatrix);
}

// Under a device pointer to an array, SPIRV-Tools takes every matrix for column-major, and so may
// refuse a right layout. No such pointer is left where each element is accessed by itself.
bool IsAccessedByElements(const Type* pointer) {
  const Type* pointee = pointer->element;
  return pointer->storage == StorageClass::PhysicalStorageBuffer && pointee->Is(Op::OpTypeArray) &&
         pointee->count <= kMaxOperands && HasOblongMatrix(pointee);
}

Id Read(Code& code, Id pointer, bool is_volatile, llvm::MaybeAlign align) {
  const Type* type = code.TypeOf(pointer)->element;
  if (IsAccessedByElements(code.TypeOf(pointer))) {
    Words elements;
    for (uint32_t i = 0; i < type->count; ++i) {
      const Id element = AccessChain(code, pointer, code.types.Uint(i));
      elements.push_back(Read(code, element, is_volatile, align));
    }
    return Construct(code, type, elements);
  }
  const Words operands = AccessOperands(code, pointer, is_volatile, align);
  return is_volatile ? code.Emit(Op::OpLoad, type, pointer, operands)
                     : code.Pure(Op::OpLoad, type, pointer, operands);
}

// `value` has the pointee's type.
void Write(Code& code, Id pointer, Id value, bool is_volatile, llvm::MaybeAlign align) {
  if (!IsAccessedByElements(code.TypeOf(pointer))) {
    code.Emit(Op::OpStore, nullptr, {pointer, value},
              AccessOperands(code, pointer, is_volatile, align));
    return;
  }
  const Type* type = code.TypeOf(pointer)->element;
  for (uint32_t i = 0; i < type->count; ++i) {
    const Id element = Convert(code, Extract(code, value, i), type->element);
    Write(code, AccessChain(code, pointer, code.types.Uint(i)), element, is_volatile, align);
  }
}

// Adds the zeros that lead from memory of `type` to a first member that matches `wanted`.
bool DescendTo(Selector& s, const Type* type, llvm::Type* wanted, Words& indices) {
  while (!s.types.Matches(type, wanted)) {
    if (!type->IsComposite() || type->Part(0) == type) return false;
    type = type->Part(0);
    indices.push_back(s.types.Uint(0));
  }
  return true;
}

// Constants become 32 bits wide, as a struct's indices must be.
Id Index(Selector& s, llvm::Value* index) {
  auto* number = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (number != nullptr && number->getValue().isIntN(31))
    return s.types.Uint(number->getZExtValue());
  if (index->getType()->isIntegerTy(1)) {
    return SelectCast(s, llvm::Instruction::SExt, index,
                      llvm::Type::getInt32Ty(index->getContext()));
  }
  // Widening an index only to use it would ask for 64-bit integers. SPIR-V's indices are signed.
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index) && !s.builder.kernel()) {
    llvm::Value* narrow = llvm::cast<llvm::CastInst>(index)->getOperand(0);
    if (narrow->getType()->isIntegerTy(32)) return s.Get(narrow);
  }
  return s.Get(index);
}

bool HasBool(const llvm::Type* type) {
  return HoldsType(type, [](const llvm::Type* part) { return part->isIntegerTy(1); });
}

Id KernelPointerTo(Selector& s, llvm::Value* pointer, llvm::Type* type) {
  const Id id = s.Get(pointer);
  return Convert(s, id, s.types.Pointer(s.TypeOf(id)->storage, s.types.Plain(type)));
}

Id SelectKernelPointer(Selector& s, llvm::GEPOperator& path) {
  llvm::Type* source = path.getSourceElementType();
  Words operands = {0};
  // An array without a length is a pointer to its elements.
  auto indices = path.indices();
  if (source->isArrayTy() && source->getArrayNumElements() == 0 && path.getNumIndices() > 1) {
    source = source->getArrayElementType();
    indices = llvm::drop_begin(indices);
  }
  operands[0] = KernelPointerTo(s, path.getPointerOperand(), source);
  if (indices.empty() || s.builder.failed()) return operands[0];
  for (llvm::Value* index : indices) operands.push_back(Index(s, index));
  const Type* type =
      s.types.Pointer(s.TypeOf(operands[0])->storage, s.types.Plain(path.getResultElementType()));
  return s.Pure(path.isInBounds() ? Op::OpInBoundsPtrAccessChain : Op::OpPtrAccessChain, type,
                operands);
}

}  // namespace

Id AccessChain(Code& code, Id base, llvm::ArrayRef<Id> indices) {
  if (indices.empty()) return base;
  const Facts from = code.builder.facts(base);
  const Type* pointee = from.type->element;
  uint32_t alignment = from.alignment;
  for (const Id index : indices) {
    const std::optional<uint64_t> number = ConstantIndex(code, index);
    if (alignment != 0) alignment = PartAlignment(pointee, alignment, number);
    pointee = pointee->Part(number.value_or(0));
  }
  Words operands = {base};
  if (const auto& origin = code.Definition(base); origin.opcode == Op::OpAccessChain) {
    operands.assign(origin.operands.begin(), origin.operands.end());
  }
  llvm::append_range(operands, indices);
  const Id id =
      code.Pure(Op::OpAccessChain, code.types.Pointer(from.type->storage, pointee), operands);
  code.builder.facts(id).alignment = alignment;
  code.builder.facts(id).non_uniform = from.non_uniform;
  return id;
}

Id TryPointerTo(Selector& s, llvm::Value* pointer, llvm::Type* type) {
  if (s.builder.kernel()) return KernelPointerTo(s, pointer, type);
  const Id id = s.GetPointer(pointer);
  if (id == 0 || !s.TypeOf(id)->Is(Op::OpTypePointer)) return id;  // a specialization constant
  Words zeros;
  return DescendTo(s, s.TypeOf(id)->element, type, zeros) ? AccessChain(s, id, zeros) : 0;
}

Id PointerTo(Selector& s, llvm::Value* pointer, llvm::Type* type) {
  const Id id = TryPointerTo(s, pointer, type);
  if (id != 0 && s.TypeOf(id)->Is(Op::OpTypePointer)) return id;
  return s.Fail(s.types.Pointer(StorageClass::Function, s.types.Int(32)),
                "this operation needs a variable of type '" + Describe(type) + "'");
}

Id Load(Code& code, Id pointer) { return Read(code, pointer, false, std::nullopt); }

void Store(Code& code, Id pointer, Id value) {
  Write(code, pointer, Convert(code, value, code.TypeOf(pointer)->element), false, std::nullopt);
}

Id SelectElementPointer(Selector& s, llvm::GEPOperator& path) {
  if (path.getType()->isVectorTy())
    return s.Fail(s.types.Int(32), "SPIR-V has no vectors of pointers");
  if (s.builder.kernel()) return SelectKernelPointer(s, path);
  const Id base = s.GetPointer(path.getPointerOperand());
  if (base == 0 || path.getNumIndices() == 0) return base;
  const Type* pointer = s.TypeOf(base);
  auto* first = llvm::dyn_cast<llvm::Constant>(path.getOperand(1));
  Words indices;
  if (!pointer->Is(Op::OpTypePointer) || first == nullptr || !first->isNullValue() ||
      !DescendTo(s, pointer->element, path.getSourceElementType(), indices)) {
    return 0;
  }
  const Type* type = pointer->element;
  for (size_t i = 0; i < indices.size(); ++i) type = type->Part(0);
  for (llvm::Value* index : llvm::drop_begin(path.indices())) {
    if (!type->IsComposite()) break;  // a vector of one component
    indices.push_back(Index(s, index));
    type = type->Part(ConstantIndex(s, indices.back()).value_or(0));
  }
  return AccessChain(s, base, indices);
}

Id SelectVariable(Selector& s, llvm::AllocaInst& variable) {
  llvm::Type* type = variable.getAllocatedType();
  if (variable.isArrayAllocation()) {
    auto* count = llvm::dyn_cast<llvm::ConstantInt>(variable.getArraySize());
    if (count == nullptr) return s.Fail(s.types.Int(32), "'alloca' needs a constant size");
    type = llvm::ArrayType::get(type, count->getLimitedValue());
  }
  const Id id = s.Variable(s.types.Plain(type));
  if (s.builder.kernel()) {
    s.builder.Decorate(s.Use(id), spv::Decoration::Alignment,
                       {static_cast<uint32_t>(variable.getAlign().value())});
  }
  return id;
}

Id SelectLoad(Selector& s, llvm::LoadInst& load, Id pointer) {
  const Type* type = s.TypeOf(pointer);
  if (!type->Is(Op::OpTypePointer)) return AsValue(s, pointer, load.getType());
  return AsValue(s, Read(s, pointer, load.isVolatile(), load.getAlign()), load.getType());
}

void SelectStore(Selector& s, llvm::StoreInst& store, Id pointer) {
  const Type* type = s.TypeOf(pointer);
  if (!type->Is(Op::OpTypePointer)) {
    s.builder.Fail("a specialization constant cannot be written");
    return;
  }
  // A bool is stored as 0 or 1, even inside a struct that comes straight from another buffer.
  llvm::Value* value = store.getValueOperand();
  const Id id = value->getType()->isAggregateType() && HasBool(value->getType())
                    ? Convert(s, s.GetPlain(value), type->element)
                    : s.Get(value, type->element);
  Write(s, pointer, id, store.isVolatile(), store.getAlign());
}

void SelectCopy(Selector& s, llvm::MemCpyInst& copy) {
  auto* size = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  if (size != nullptr && size->isZero()) return;
  const Id target = s.Get(copy.getRawDest());
  const llvm::Align align =
      std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne());
  s.Emit(Op::OpCopyMemorySized, nullptr,
         {target, s.Get(copy.getRawSource()), s.Get(copy.getLength())},
         AccessOperands(s, target, copy.isVolatile(), align));
}

Id SelectHandle(Selector& s, llvm::CallInst& call) {
  const std::optional<DirectHandle> handle = AsDirectHandle(&call);
  if (!handle || !handle->index->getType()->isIntegerTy(32)) return s.Unsupported(call);
  if (IsViewOfHeap(*handle->resource)) return SelectFromHeap(s, *handle);
  const Id variable = s.globals.Variable(handle->resource);
  if (!s.TypeOf(variable)->Is(Op::OpTypePointer)) return s.Unsupported(call);

  llvm::SmallVector<uint32_t, 2> lengths;
  for (const Type* type = s.TypeOf(variable)->element; type->IsArray(); type = type->element) {
    lengths.push_back(type->count);
  }
  if (lengths.empty()) return variable;
  // The index counts through all dimensions.
  Words indices(lengths.size());
  indices[0] = s.Get(handle->index);
  for (size_t i = lengths.size() - 1; i > 0; --i) {
    const Type* word = s.types.Int(32);
    const Id operands[] = {Convert(s, indices[0], word), s.types.Uint(lengths[i])};
    indices[i] = s.Pure(Op::OpUMod, word, operands);
    indices[0] = s.Pure(Op::OpUDiv, word, operands);
  }
  const Id pointer = AccessChain(s, variable, indices);
  s.builder.facts(pointer).non_uniform = s.non_uniform.contains(&call);
  return pointer;
}

Id SelectBuffer(Selector& s, llvm::CallInst& call) {
  if (call.arg_size() != 1) return s.Unsupported(call);
  const Id block = s.Get(call.getArgOperand(0));
  if (!s.TypeOf(block)->Is(Op::OpTypePointer)) return s.Unsupported(call);
  return s.TypeOf(block)->element->wrapper ? AccessChain(s, block, s.types.Uint(0)) : block;
}

Id SelectAddress(Selector& s, llvm::CallInst& call) {
  if (call.arg_size() != 3) return s.Unsupported(call);
  auto* pointee = llvm::dyn_cast<llvm::GlobalVariable>(call.getArgOperand(1));
  auto* alignment = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
  const auto declaration = pointee != nullptr ? Declaration::Of(*pointee) : std::nullopt;
  if (!declaration) return s.Unsupported(call);
  if (alignment == nullptr || !(alignment->isZero() || alignment->getValue().isPowerOf2())) {
    return s.Fail(s.types.Int(32), "the alignment must be a constant power of two");
  }
  const Type* contents = s.types.Declared(declaration->type());
  const Type* type = s.types.Pointer(StorageClass::PhysicalStorageBuffer, contents);
  const Id pointer = Convert(s, s.Get(call.getArgOperand(0)), type);
  // One address may be followed with several alignments, of which the least holds for all.
  uint32_t& known = s.builder.facts(pointer).alignment;
  const uint32_t stated =
      alignment->isZero() ? ScalarAlignment(contents) : alignment->getLimitedValue(1U << 31);
  known = known == 0 ? stated : std::min(known, stated);
  return contents->wrapper ? AccessChain(s, pointer, s.types.Uint(0)) : pointer;
}

Id LoadResource(Selector& s, llvm::Value* handle) {
  const Id pointer = s.Get(handle);
  const Type* type = s.TypeOf(pointer);
  if (!type->Is(Op::OpTypePointer)) return s.Fail(type, "this operand is not a resource");
  const Id resource = s.Shared(Op::OpLoad, type->element, pointer);
  s.builder.facts(resource).non_uniform = s.builder.facts(pointer).non_uniform;
  return resource;
}

}  // namespace weft::selection
