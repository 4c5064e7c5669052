#include "passes/parse_hlsl/generate/places.h"

#include <functional>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "pipeline/ir/access_paths.h"

namespace weft::hlsl {
namespace {

// Memory that no other invocation sees, so that a vector may be rewritten whole.
bool IsPrivate(const llvm::Value* pointer) {
  const llvm::Value* root = weft::RootOf(pointer);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  return llvm::isa<llvm::AllocaInst>(root) || (global != nullptr && global->hasInitializer());
}

llvm::Value* ComponentAddress(Builder& b, const Place& whole, int component) {
  if (whole.type->components() == 1) return whole.ir;
  if (!whole.type->HasRows()) return ElementAddress(b, whole, b.ir().getInt32(component));
  const int columns = static_cast<int>(whole.type->columns);
  return ElementAddress(
      b, whole, {b.ir().getInt32(component / columns), b.ir().getInt32(component % columns)});
}

llvm::Value* LoadResources(Builder& b, const Place& place) {
  if (!place.type->Is(Type::Kind::kArray)) return b.Handle(place.ir, place.type, place.index);
  const Type* element = place.type->element;
  llvm::Value* array = llvm::PoisonValue::get(b.Lower(place.type));
  if (place.type->count == 0) b.Error("an unbounded array of resources cannot be copied");
  for (unsigned i = 0; i < place.type->count; ++i) {
    llvm::Value* index = b.ir().CreateAdd(place.index, b.ir().getInt32(i * LeafCount(element)));
    array = b.ir().CreateInsertValue(array,
                                     LoadResources(b, {place.kind, place.ir, element, index}), i);
  }
  return array;
}

llvm::Value* LoadWhole(Builder& b, const Place& place) {
  switch (place.kind) {
    case Place::Kind::kValue:
      return place.ir;
    case Place::Kind::kMemory:
      return b.ir().CreateAlignedLoad(b.Lower(place.type), place.ir, llvm::Align(4));
    case Place::Kind::kResources:
      return LoadResources(b, place);
    case Place::Kind::kTexel: {
      const llvm::ArrayRef<Expr*> operands = place.subscript->operands;
      const Value subscripts[] = {{place.sample, operands[1]->type},
                                  {place.index, operands.back()->type}};
      return EmitBuiltin(b, *place.subscript->builtin, {place.ir, operands[0]->type},
                         llvm::ArrayRef(subscripts).take_back(operands.size() - 1));
    }
  }
  return nullptr;
}

void StoreWhole(Builder& b, const Place& place, llvm::Value* value) {
  if (place.kind == Place::Kind::kMemory) {
    b.ir().CreateAlignedStore(value, place.ir, llvm::Align(4));
  } else if (place.kind == Place::Kind::kTexel) {
    const llvm::ArrayRef<Expr*> operands = place.subscript->operands;
    EmitTexelStore(b, {place.ir, operands[0]->type}, {place.index, operands.back()->type},
                   place.sample, {value, place.type});
  } else {
    b.Error("this cannot be assigned to");
  }
}

// `whole` with the place's part of it replaced.
llvm::Value* Merge(Builder& b, const Place& place, llvm::Value* whole, llvm::Value* part) {
  if (place.bits != nullptr) return b.InsertBits(whole, *place.bits, part);
  if (place.component != nullptr) return b.ir().CreateInsertElement(whole, part, place.component);
  for (const auto [from, to] : llvm::enumerate(place.components)) {
    whole = b.ir().CreateInsertElement(whole, b.Swizzle(part, static_cast<int>(from)), to);
  }
  return whole;
}

}  // namespace

llvm::Value* ElementAddress(Builder& b, const Place& whole, llvm::ArrayRef<llvm::Value*> indices) {
  llvm::SmallVector<llvm::Value*, 4> path = {b.ir().getInt32(0)};
  llvm::append_range(path, indices);
  // Not through the builder, which would fold a constant path into a constant expression.
  return b.ir().Insert(llvm::GetElementPtrInst::Create(b.Lower(whole.type), whole.ir, path));
}

Place MemberPlace(Builder& b, const Place& whole, unsigned index, const Type* type) {
  if (whole.kind == Place::Kind::kMemory) {
    return {Place::Kind::kMemory, ElementAddress(b, whole, b.ir().getInt32(index)), type};
  }
  return {Place::Kind::kValue, b.ir().CreateExtractValue(Load(b, whole), index), type};
}

Place ComponentPlace(Builder& b, Place whole, llvm::Value* index) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  const size_t length =
      whole.components.empty() ? whole.type->components() : whole.components.size();
  const Type* scalar = b.types().Get(whole.type->scalar);
  const auto choose = [&](auto of_component) {
    const llvm::SmallVector<uint32_t, 4> choices(llvm::map_range(whole.components, of_component));
    return b.ir().CreateExtractElement(llvm::ConstantDataVector::get(b.ir().getContext(), choices),
                                       index);
  };
  if (constant != nullptr) {
    const int chosen = static_cast<int>(std::min<uint64_t>(constant->getZExtValue(), length - 1));
    whole.components = {whole.components.empty() ? chosen : whole.components[chosen]};
  } else if (whole.components.empty()) {
    whole.component = index;
  } else if (whole.type->components() == 1 ||
             (whole.type->HasRows() && whole.kind != Place::Kind::kMemory)) {
    llvm::Value* value = Load(b, whole);
    return {Place::Kind::kValue, b.ir().CreateExtractElement(value, index), scalar};
  } else if (whole.type->HasRows()) {
    const unsigned columns = whole.type->columns;
    llvm::Value* row = choose([&](unsigned component) { return component / columns; });
    llvm::Value* column = choose([&](unsigned component) { return component % columns; });
    return {Place::Kind::kMemory, ElementAddress(b, whole, {row, column}), scalar};
  } else {
    whole.component = choose(std::identity());
    whole.components.clear();
  }
  return whole;
}

llvm::Value* Address(Builder& b, const Place& place, const Type* type) {
  if (place.kind == Place::Kind::kMemory) {
    if (place.is_whole()) return place.ir;
    if (place.component != nullptr) return ElementAddress(b, place, place.component);
    if (place.components.size() == 1) return ComponentAddress(b, place, place.components[0]);
  }
  if (place.kind == Place::Kind::kResources && type->IsUnbounded()) {
    return place.ir;
  }
  llvm::Value* value = Load(b, place);
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant != nullptr ? b.ConstantGlobal(constant) : b.Spill(value);
}

llvm::Value* Load(Builder& b, const Place& place) {
  if (place.is_whole()) return LoadWhole(b, place);
  const bool is_one_component = place.component != nullptr || place.components.size() == 1;
  if (place.kind == Place::Kind::kMemory && is_one_component &&
      (place.type->HasRows() || (place.component != nullptr && !IsPrivate(place.ir)))) {
    const Type* scalar = b.types().Get(place.type->scalar);
    return LoadWhole(b, {Place::Kind::kMemory, Address(b, place, scalar), scalar});
  }
  llvm::Value* whole = LoadWhole(b, place);
  if (place.bits != nullptr) return b.ExtractBits(whole, *place.bits);
  if (place.component != nullptr) return b.ir().CreateExtractElement(whole, place.component);
  if (place.corner != nullptr) return b.Convert({whole, place.type}, place.corner);
  return b.Components({whole, place.type}, place.components);
}

void Store(Builder& b, const Place& place, llvm::Value* value) {
  if (place.is_whole()) return StoreWhole(b, place, value);
  if (place.components.size() == place.type->components() && !place.type->HasRows()) {
    llvm::SmallVector<int, 4> inverse(place.components.size());
    for (const auto [from, to] : llvm::enumerate(place.components)) {
      inverse[to] = static_cast<int>(from);
    }
    return StoreWhole(b, place, b.Swizzle(value, inverse));
  }
  if (place.kind != Place::Kind::kMemory || place.bits != nullptr ||
      (IsPrivate(place.ir) && !place.type->HasRows())) {
    return StoreWhole(b, place, Merge(b, place, LoadWhole(b, place), value));
  }
  // Other invocations may be writing the other components.
  const Type* scalar = b.types().Get(place.type->scalar);
  if (place.component != nullptr) {
    return StoreWhole(b, {Place::Kind::kMemory, Address(b, place, scalar), scalar}, value);
  }
  for (const auto [from, to] : llvm::enumerate(place.components)) {
    const int index = static_cast<int>(from);
    llvm::Value* address = ComponentAddress(b, place, to);
    StoreWhole(b, {Place::Kind::kMemory, address, scalar},
               place.corner != nullptr ? b.Components({value, place.corner}, index)
                                       : b.Swizzle(value, index));
  }
}

}  // namespace weft::hlsl
