// Finds the place that a name, a member, a subscript or a swizzle stands for.

#include "passes/parse_hlsl/generate/frame.h"

namespace weft::hlsl {
namespace {

using Storage = Variable::Storage;

Place ElementPlace(Frame& f, const Expr& expr) {
  const Type* container = expr.operands[0]->type;
  Place whole = PlaceOf(f, *expr.operands[0]);
  llvm::Value* index = Index(f, *expr.operands[1]);
  if (whole.kind == Place::Kind::kResources) {
    const auto* first = llvm::dyn_cast<llvm::Constant>(whole.index);
    if (const uint64_t stride = LeafCount(expr.type); stride != 1) {
      index = f.ir().CreateMul(index, f.ir().getInt32(stride));
    }
    if (first == nullptr || !first->isNullValue()) index = f.ir().CreateAdd(whole.index, index);
    return {Place::Kind::kResources, whole.ir, expr.type, index};
  }
  if (container->IsNumeric() && !container->HasRows()) {
    // The only row of a matrix, or the only component of a vector, is all of it.
    return expr.type->components() == container->components()
               ? whole
               : ComponentPlace(f.builder, whole, index);
  }
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (whole.kind != Place::Kind::kMemory && constant != nullptr &&
      constant->getZExtValue() < f.builder.Lower(container)->getArrayNumElements()) {
    return MemberPlace(f.builder, whole, constant->getZExtValue(), expr.type);
  }
  whole = {Place::Kind::kMemory, Address(f.builder, whole, container), container};
  return {Place::Kind::kMemory, ElementAddress(f.builder, whole, index), expr.type};
}

Place SwizzlePlace(Frame& f, const Expr& expr) {
  Place place = PlaceOf(f, *expr.operands[0]);
  const llvm::ArrayRef<uint8_t> chosen(expr.components, expr.type->components());
  if (place.bits != nullptr || place.component != nullptr) {
    if (chosen.size() == 1) return place;
    place = {Place::Kind::kValue, Load(f.builder, place), expr.operands[0]->type};
  }
  llvm::SmallVector<int, 4> components;
  for (const int component : chosen) {
    components.push_back(place.components.empty() ? component : place.components[component]);
  }
  place.components = components;
  return place;
}

Place VariablePlace(Frame& f, const Variable& variable) {
  const bool is_local = variable.storage <= Storage::kParameter;
  const bool may_fold = variable.storage == Storage::kConstant ||
                        variable.storage == Storage::kStatic ||
                        variable.storage == Storage::kLocalStatic;
  if (may_fold && !variable.is_written) {
    if (llvm::Constant* value = f.builder.evaluator.InitialValue(variable)) {
      return {Place::Kind::kValue, value, variable.type};
    }
  }
  if (!is_local) return f.globals.PlaceOf(variable);
  // A `case` label may have jumped past its declaration.
  if (!f.locals.contains(&variable)) Define(f, variable, nullptr);
  return f.locals[&variable];
}

}  // namespace

llvm::Value* Index(Frame& f, const Expr& expr) {
  return f.builder.Convert({Emit(f, expr), expr.type}, f.builder.types().Get(Scalar::kUint));
}

Place PlaceOf(Frame& f, const Expr& expr) {
  switch (expr.kind) {
    case Expr::Kind::kVariable:
      return VariablePlace(f, *expr.variable);
    case Expr::Kind::kThis:
      return {Place::Kind::kMemory, f.builder.function()->getArg(0), expr.type};
    case Expr::Kind::kBase:
      return MemberPlace(f.builder, PlaceOf(f, *expr.operands[0]), 0, expr.type);
    case Expr::Kind::kField: {
      Place member =
          MemberPlace(f.builder, PlaceOf(f, *expr.operands[0]), expr.field->index, expr.type);
      if (expr.field->bit_width != 0) member.bits = expr.field;
      return member;
    }
    case Expr::Kind::kContents:
      return {Place::Kind::kMemory,
              f.builder.Operation(IrOp::kBuffer, f.ir().getPtrTy(), Emit(f, *expr.operands[0])),
              expr.type};
    case Expr::Kind::kIndex:
      return ElementPlace(f, expr);
    case Expr::Kind::kSwizzle:
      return SwizzlePlace(f, expr);
    case Expr::Kind::kAssign:
    case Expr::Kind::kIncrement:
      if (expr.category == Expr::Category::kValue) break;
      Emit(f, expr);
      return PlaceOf(f, *expr.operands[0]);
    case Expr::Kind::kBuiltin:
      if (expr.builtin->result_kind == BuiltinSignature::Result::kValue) break;
      if (expr.builtin->result_kind != BuiltinSignature::Result::kTexel) {
        return {Place::Kind::kMemory, EmitBuiltinCall(f, expr), expr.type};
      }
      if (expr.operands.size() != 2)
        return {Place::Kind::kValue, EmitBuiltinCall(f, expr), expr.type};
      return {Place::Kind::kTexel, Emit(f, *expr.operands[0]), expr.type,
              Emit(f, *expr.operands[1]), &expr};
    default:
      break;
  }
  return {Place::Kind::kValue, Emit(f, expr), expr.type};
}

}  // namespace weft::hlsl
