// Finds where an expression's value is, and reads and writes it there.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Storage = Variable::Storage;

const llvm::Value* RootOf(const llvm::Value* pointer) {
  while (const auto* path = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    pointer = path->getPointerOperand();
  }
  return pointer;
}

// Memory that no other invocation sees, so that a vector may be rewritten whole.
bool IsPrivate(const llvm::Value* pointer) {
  const llvm::Value* root = RootOf(pointer);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  return llvm::isa<llvm::AllocaInst>(root) || (global != nullptr && global->hasInitializer());
}

// A matrix that is an array of rows in the IR.
bool HasRows(const Type* type) { return type->rows > 1 && type->columns > 1; }

}  // namespace

Place Generator::PlaceOf(const Expr& expr) {
  switch (expr.kind) {
    case Expr::Kind::kVariable:
      return VariablePlace(*expr.variable);
    case Expr::Kind::kThis:
      return {Place::Kind::kMemory, function_->getArg(0), expr.type};
    case Expr::Kind::kBase:
      return MemberPlace(PlaceOf(*expr.operands[0]), 0, expr.type);
    case Expr::Kind::kField: {
      Place member = MemberPlace(PlaceOf(*expr.operands[0]), expr.field->index, expr.type);
      if (expr.field->bit_width != 0) member.bits = expr.field;
      return member;
    }
    case Expr::Kind::kContents:
      return {Place::Kind::kMemory,
              Operation(IrOp::kBuffer, ir().getPtrTy(), Emit(*expr.operands[0])), expr.type};
    case Expr::Kind::kIndex:
      return ElementPlace(expr);
    case Expr::Kind::kSwizzle:
      return SwizzlePlace(expr);
    case Expr::Kind::kAssign:
    case Expr::Kind::kIncrement:
      if (expr.category == Expr::Category::kValue) break;
      Emit(expr);
      return PlaceOf(*expr.operands[0]);
    case Expr::Kind::kBuiltin:
      if (expr.builtin->result_kind == BuiltinSignature::Result::kValue) break;
      if (expr.builtin->result_kind != BuiltinSignature::Result::kTexel) {
        return {Place::Kind::kMemory, EmitBuiltinCall(expr), expr.type};
      }
      if (expr.operands.size() != 2) return {Place::Kind::kValue, EmitBuiltinCall(expr), expr.type};
      return {Place::Kind::kTexel, Emit(*expr.operands[0]), expr.type, Emit(*expr.operands[1]),
              &expr};
    default:
      break;
  }
  return {Place::Kind::kValue, Emit(expr), expr.type};
}

Place Generator::VariablePlace(const Variable& variable) {
  const bool is_local = variable.storage <= Storage::kParameter;
  const bool may_fold = variable.storage == Storage::kConstant ||
                        variable.storage == Storage::kStatic ||
                        variable.storage == Storage::kLocalStatic;
  if (is_evaluating_ || (may_fold && !variable.is_written)) {
    if (llvm::Constant* value = ConstantOf(variable)) {
      return {Place::Kind::kValue, value, variable.type};
    }
  }
  if (is_evaluating_) {
    // Something that is no constant, and that no fold sees through.
    return {Place::Kind::kMemory, Temporary(Lower(variable.type)), variable.type};
  }
  if (!is_local) return GlobalPlace(variable);
  // A `case` label may have jumped past its declaration.
  if (!locals_.contains(&variable)) Define(variable, nullptr);
  return locals_[&variable];
}

llvm::Value* Generator::ElementAddress(const Place& whole, llvm::ArrayRef<llvm::Value*> indices) {
  llvm::SmallVector<llvm::Value*, 4> path = {ir().getInt32(0)};
  llvm::append_range(path, indices);
  // Not through the builder, which would fold a constant path into a constant expression.
  return ir().Insert(llvm::GetElementPtrInst::Create(Lower(whole.type), whole.ir, path));
}

llvm::Value* Generator::ComponentAddress(const Place& whole, int component) {
  if (whole.type->components() == 1) return whole.ir;
  if (!HasRows(whole.type)) return ElementAddress(whole, ir().getInt32(component));
  const int columns = static_cast<int>(whole.type->columns);
  return ElementAddress(whole,
                        {ir().getInt32(component / columns), ir().getInt32(component % columns)});
}

Place Generator::MemberPlace(const Place& whole, unsigned index, const Type* type) {
  if (whole.kind == Place::Kind::kMemory) {
    return {Place::Kind::kMemory, ElementAddress(whole, ir().getInt32(index)), type};
  }
  return {Place::Kind::kValue, ir().CreateExtractValue(Load(whole), index), type};
}

llvm::Value* Generator::Index(const Expr& expr) {
  return Convert(Typed(expr), types().Get(Scalar::kUint));
}

Place Generator::ElementPlace(const Expr& expr) {
  const Type* container = expr.operands[0]->type;
  Place whole = PlaceOf(*expr.operands[0]);
  llvm::Value* index = Index(*expr.operands[1]);
  if (whole.kind == Place::Kind::kResources) {
    const auto* first = llvm::dyn_cast<llvm::Constant>(whole.index);
    if (const uint64_t stride = LeafCount(expr.type); stride != 1) {
      index = ir().CreateMul(index, ir().getInt32(stride));
    }
    if (first == nullptr || !first->isNullValue()) index = ir().CreateAdd(whole.index, index);
    return {Place::Kind::kResources, whole.ir, expr.type, index};
  }
  if (container->IsNumeric() && !HasRows(container)) {
    // The only row of a matrix, or the only component of a vector, is all of it.
    return expr.type->components() == container->components() ? whole
                                                              : ComponentPlace(whole, index);
  }
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (whole.kind != Place::Kind::kMemory && constant != nullptr &&
      constant->getZExtValue() < Lower(container)->getArrayNumElements()) {
    return MemberPlace(whole, constant->getZExtValue(), expr.type);
  }
  whole = {Place::Kind::kMemory, Address(whole, container), container};
  return {Place::Kind::kMemory, ElementAddress(whole, index), expr.type};
}

Place Generator::ComponentPlace(Place whole, llvm::Value* index) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  const size_t length =
      whole.components.empty() ? whole.type->components() : whole.components.size();
  if (constant != nullptr) {
    const int chosen = static_cast<int>(std::min<uint64_t>(constant->getZExtValue(), length - 1));
    whole.components = {whole.components.empty() ? chosen : whole.components[chosen]};
  } else if (whole.components.empty()) {
    whole.component = index;
  } else if (HasRows(whole.type) || whole.type->components() == 1) {
    return {Place::Kind::kValue, ir().CreateExtractElement(Load(whole), index),
            types().Get(whole.type->scalar)};
  } else {
    const llvm::SmallVector<uint32_t, 4> choices(whole.components.begin(), whole.components.end());
    whole.component = ir().CreateExtractElement(
        llvm::ConstantDataVector::get(module().getContext(), choices), index);
    whole.components.clear();
  }
  return whole;
}

Place Generator::SwizzlePlace(const Expr& expr) {
  Place place = PlaceOf(*expr.operands[0]);
  const llvm::ArrayRef<uint8_t> chosen(expr.components, expr.type->components());
  if (place.bits != nullptr || place.component != nullptr) {
    if (chosen.size() == 1) return place;
    place = {Place::Kind::kValue, Load(place), expr.operands[0]->type};
  }
  llvm::SmallVector<int, 4> components;
  for (const int component : chosen) {
    components.push_back(place.components.empty() ? component : place.components[component]);
  }
  place.components = components;
  return place;
}

llvm::Value* Generator::Spill(llvm::Value* value) {
  llvm::Value* temporary = Temporary(value->getType());
  ir().CreateAlignedStore(value, temporary, llvm::Align(4));
  return temporary;
}

// A pointer to the place's value, which is a copy unless the place is memory of that shape.
llvm::Value* Generator::Address(const Place& place, const Type* type) {
  if (place.kind == Place::Kind::kMemory) {
    if (place.is_whole()) return place.ir;
    if (place.component != nullptr) return ElementAddress(place, place.component);
    if (place.components.size() == 1) return ComponentAddress(place, place.components[0]);
  }
  if (place.kind == Place::Kind::kResources && type->Is(Type::Kind::kArray) && type->count == 0) {
    return place.ir;
  }
  llvm::Value* value = Load(place);
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant != nullptr && !is_evaluating_ ? ConstantGlobal(constant) : Spill(value);
}

llvm::Value* Generator::LoadResources(const Place& place) {
  if (!place.type->Is(Type::Kind::kArray)) return Handle(place.ir, place.type, place.index);
  const Type* element = place.type->element;
  llvm::Value* array = llvm::PoisonValue::get(Lower(place.type));
  if (place.type->count == 0) Error("an unbounded array of resources cannot be copied");
  for (unsigned i = 0; i < place.type->count; ++i) {
    llvm::Value* index = ir().CreateAdd(place.index, ir().getInt32(i * LeafCount(element)));
    array = ir().CreateInsertValue(array, LoadResources({place.kind, place.ir, element, index}), i);
  }
  return array;
}

llvm::Value* Generator::LoadWhole(const Place& place) {
  switch (place.kind) {
    case Place::Kind::kValue:
      return place.ir;
    case Place::Kind::kMemory:
      return ir().CreateAlignedLoad(Lower(place.type), place.ir, llvm::Align(4));
    case Place::Kind::kResources:
      return LoadResources(place);
    case Place::Kind::kTexel: {
      const llvm::ArrayRef<Expr*> operands = place.subscript->operands;
      return EmitBuiltin(*this, *place.subscript->builtin, {place.ir, operands[0]->type},
                         Value{place.index, operands[1]->type});
    }
  }
  return nullptr;
}

llvm::Value* Generator::Load(const Place& place) {
  if (place.is_whole()) return LoadWhole(place);
  const bool is_one_component = place.component != nullptr || place.components.size() == 1;
  if (place.kind == Place::Kind::kMemory && is_one_component &&
      (HasRows(place.type) || (place.component != nullptr && !IsPrivate(place.ir)))) {
    const Type* scalar = types().Get(place.type->scalar);
    return LoadWhole({Place::Kind::kMemory, Address(place, scalar), scalar});
  }
  llvm::Value* whole = LoadWhole(place);
  if (place.bits != nullptr) return ExtractBits(whole, *place.bits);
  if (place.component != nullptr) return ir().CreateExtractElement(whole, place.component);
  if (!HasRows(place.type)) return Swizzle(whole, place.components);
  llvm::SmallVector<llvm::Value*, 4> components;
  for (const unsigned component : place.components) {
    llvm::Value* row = ir().CreateExtractValue(whole, component / place.type->columns);
    components.push_back(ir().CreateExtractElement(row, component % place.type->columns));
  }
  return Gather(components);
}

void Generator::StoreWhole(const Place& place, llvm::Value* value) {
  if (place.kind == Place::Kind::kMemory) {
    ir().CreateAlignedStore(value, place.ir, llvm::Align(4));
  } else if (place.kind == Place::Kind::kTexel) {
    const llvm::ArrayRef<Expr*> operands = place.subscript->operands;
    EmitTexelStore(*this, {place.ir, operands[0]->type}, {place.index, operands[1]->type},
                   {value, place.type});
  } else {
    Error("this cannot be assigned to");
  }
}

// `whole` with the place's part of it replaced.
llvm::Value* Generator::Merge(const Place& place, llvm::Value* whole, llvm::Value* part) {
  if (place.bits != nullptr) return InsertBits(whole, *place.bits, part);
  if (place.component != nullptr) return ir().CreateInsertElement(whole, part, place.component);
  for (const auto [from, to] : llvm::enumerate(place.components)) {
    whole = ir().CreateInsertElement(whole, Swizzle(part, static_cast<int>(from)), to);
  }
  return whole;
}

void Generator::Store(const Place& place, llvm::Value* value) {
  if (place.is_whole()) return StoreWhole(place, value);
  if (place.components.size() == place.type->components() && !HasRows(place.type)) {
    llvm::SmallVector<int, 4> inverse(place.components.size());
    for (const auto [from, to] : llvm::enumerate(place.components)) {
      inverse[to] = static_cast<int>(from);
    }
    return StoreWhole(place, Swizzle(value, inverse));
  }
  if (place.kind != Place::Kind::kMemory || place.bits != nullptr ||
      (IsPrivate(place.ir) && !HasRows(place.type))) {
    return StoreWhole(place, Merge(place, LoadWhole(place), value));
  }
  // Other invocations may be writing the other components.
  const Type* scalar = types().Get(place.type->scalar);
  if (place.component != nullptr) {
    return StoreWhole({Place::Kind::kMemory, Address(place, scalar), scalar}, value);
  }
  for (const auto [from, to] : llvm::enumerate(place.components)) {
    StoreWhole({Place::Kind::kMemory, ComponentAddress(place, to), scalar},
               Swizzle(value, static_cast<int>(from)));
  }
}

}  // namespace weft::hlsl
