// Finds the place that a name, a member, a subscript or a swizzle stands for.

#include "llvm/ADT/Sequence.h"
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
  // A long vector is indexed where it lies, as an array is, so that the rest of it is not touched.
  const bool is_in_place = container->IsLongVector() && (whole.kind == Place::Kind::kMemory ||
                                                         !llvm::isa<llvm::ConstantInt>(index));
  if (container->IsNumeric() && !container->HasRows() && !is_in_place) {
    // The only row of a matrix, or the only component of a vector, is all of it.
    return expr.type->components() == container->components()
               ? whole
               : ComponentPlace(f.builder, whole, index);
  }
  if (whole.corner != nullptr) {
    const Type* row = f.builder.types().Vector(container->scalar, whole.type->columns);
    return {.kind = Place::Kind::kMemory,
            .ir = ElementAddress(f.builder, whole, index),
            .type = row,
            .components = llvm::to_vector<4>(llvm::seq<int>(container->columns))};
  }
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (whole.kind != Place::Kind::kMemory && constant != nullptr &&
      constant->getZExtValue() < f.builder.Lower(container)->getArrayNumElements()) {
    return MemberPlace(f.builder, whole, constant->getZExtValue(), expr.type);
  }
  whole = {Place::Kind::kMemory, Address(f.builder, whole, container), container};
  return {Place::Kind::kMemory, ElementAddress(f.builder, whole, index), expr.type};
}

// Some components of the operand of `expr`.
Place ComponentsPlace(Frame& f, const Expr& expr, llvm::ArrayRef<uint8_t> chosen) {
  Place place = PlaceOf(f, *expr.operands[0]);
  if (place.bits != nullptr || place.component != nullptr) {
    if (chosen.size() == 1) return place;
    place = {Place::Kind::kValue, Load(f.builder, place), expr.operands[0]->type};
  }
  llvm::SmallVector<int, 4> components;
  for (const int component : chosen) {
    components.push_back(place.components.empty() ? component : place.components[component]);
  }
  place.components = components;
  place.corner = expr.type->HasRows() ? expr.type : nullptr;
  return place;
}

// Of a cast to a smaller matrix.
Place CornerPlace(Frame& f, const Expr& expr) {
  llvm::SmallVector<uint8_t, 16> chosen;
  for (unsigned i = 0; i < expr.type->components(); ++i) {
    chosen.push_back(i / expr.type->columns * expr.operands[0]->type->columns +
                     i % expr.type->columns);
  }
  return ComponentsPlace(f, expr, chosen);
}

Place TexelPlace(Frame& f, const Expr& expr) {
  Place place = {.kind = Place::Kind::kTexel,
                 .ir = Emit(f, *expr.operands[0]),
                 .type = expr.type,
                 .subscript = &expr};
  if (expr.operands.size() == 3) place.sample = Emit(f, *expr.operands[1]);
  place.index = Emit(f, *expr.operands.back());
  return place;
}

Place VariablePlace(Frame& f, const Variable& variable) {
  const bool may_fold = variable.storage == Storage::kConstant ||
                        variable.storage == Storage::kStatic ||
                        variable.storage == Storage::kLocalStatic;
  if (may_fold && !variable.is_written) {
    if (llvm::Constant* value = f.builder.evaluator.InitialValue(variable)) {
      return {Place::Kind::kValue, value, variable.type};
    }
  }
  if (!variable.is_local()) return f.globals.PlaceOf(variable);
  // A `case` label may have jumped past its declaration.
  if (!f.locals.contains(&variable)) Define(f, variable, nullptr);
  return f.locals[&variable];
}

}  // namespace

llvm::Value* Index(Frame& f, const Expr& expr) {
  return f.builder.Convert({Emit(f, expr), expr.type}, f.builder.types().Get(Scalar::kUint));
}

bool IsPrecise(const Expr& target) {
  for (const Expr* part = &target;; part = part->operands[0]) {
    if (part->Is(Expr::Kind::kComma)) return IsPrecise(*part->operands.back());
    if (part->Is(Expr::Kind::kVariable)) return part->variable->is_precise();
    if (part->Is(Expr::Kind::kField) && part->field->is_precise) return true;
    if (part->operands.empty()) return false;
  }
}

Place PlaceOf(Frame& f, const Expr& expr) {
  // Otherwise `(a = b).x` is part of the value, and `a` is not read again.
  const bool names_place = expr.is_addressed && expr.category != Expr::Category::kValue;
  switch (expr.kind) {
    case Expr::Kind::kVariable:
      return VariablePlace(f, *expr.variable);
    case Expr::Kind::kThis:
      return {Place::Kind::kMemory, f.builder.function()->getArg(0), expr.type};
    case Expr::Kind::kBase:
      return MemberPlace(f.builder, PlaceOf(f, *expr.operands[0]), 0, expr.type);
    case Expr::Kind::kField: {
      Place member = MemberPlace(f.builder, PlaceOf(f, *expr.operands[0]), expr.field->index,
                                 expr.field->member_type());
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
      return ComponentsPlace(f, expr, {expr.components, expr.type->components()});
    case Expr::Kind::kConvert:
      if (!names_place) break;
      return CornerPlace(f, expr);
    case Expr::Kind::kAssign:
    case Expr::Kind::kIncrement:
      if (!names_place) break;
      return EmitUpdate(f, expr).place;
    case Expr::Kind::kComma:
      if (!names_place) break;
      for (const Expr* operand : expr.operands.drop_back()) Emit(f, *operand);
      return PlaceOf(f, *expr.operands.back());
    case Expr::Kind::kBuiltin:
      if (expr.builtin->result_kind == BuiltinSignature::Result::kValue) break;
      if (expr.builtin->result_kind != BuiltinSignature::Result::kTexel) {
        return {Place::Kind::kMemory, EmitBuiltinCall(f, expr), expr.type};
      }
      return TexelPlace(f, expr);
    default:
      break;
  }
  return {Place::Kind::kValue, Emit(f, expr), expr.type};
}

}  // namespace weft::hlsl
