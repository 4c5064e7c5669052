// Calls, and the passing of `out` and `inout` arguments.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "passes/parse_hlsl/generate/frame.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::hlsl {
namespace {

// The variable that an lvalue is part of; null for `this` and for a buffer's element.
const Variable* RootVariable(const Expr* expr) {
  while (expr->kind >= Expr::Kind::kField && expr->kind <= Expr::Kind::kSwizzle) {
    expr = expr->operands[0];
  }
  return expr->Is(Expr::Kind::kVariable) ? expr->variable : nullptr;
}

// HLSL copies arguments in and out. Passing the address instead is the same unless the callee can
// reach the variable another way. Memory that invocations share always goes by address, as in DXC,
// since a copy would undo their writes.
bool NeedsCopy(const Expr& call, size_t index) {
  const Variable* root = RootVariable(call.operands[index]);
  if (root == nullptr) return false;
  if (root->storage == Variable::Storage::kStatic) return true;
  if (root->storage > Variable::Storage::kParameter) return false;
  const size_t first = call.has_object ? 1 : 0;
  for (size_t other = 0; other < call.operands.size(); ++other) {
    const bool by_address =
        other < first || IsPassedByAddress(*call.function->parameters[other - first]);
    if (other != index && by_address && RootVariable(call.operands[other]) == root) return true;
  }
  return false;
}

// Whether the user has decorated the parameter Aliased.
bool MayAlias(const Variable& parameter) {
  const Annotation* decoration = Find(parameter.annotations, Attr::kVkExtDecorate);
  return decoration != nullptr && !decoration->arguments.empty() &&
         decoration->arguments[0]->integer == static_cast<int>(spv::Decoration::Aliased);
}

// Hands out temporaries for `out` and `inout` arguments, and copies them back after the call.
class Arguments {
 public:
  explicit Arguments(Builder& builder) : b_(builder) {}

  llvm::Value* Copy(const Place& place, const Type* from, const Type* to, bool copies_in) {
    llvm::Value* temporary =
        copies_in ? b_.Spill(b_.Convert({Load(b_, place), from}, to)) : b_.Temporary(b_.Lower(to));
    copies_.push_back({place, from, {Place::Kind::kMemory, temporary, to}});
    return temporary;
  }

  void CopyBack() {
    for (const auto& [place, type, temporary] : copies_) {
      Store(b_, place, b_.Convert({Load(b_, temporary), temporary.type}, type));
    }
  }

 private:
  struct Pending {
    Place place;
    const Type* type;
    Place temporary;
  };

  Builder& b_;
  llvm::SmallVector<Pending, 2> copies_;
};

}  // namespace

llvm::Value* EmitCall(Frame& f, const Expr& expr) {
  const Function& function = *expr.function;
  if (Find(function.annotations, Attr::kVkExtTypeDef) != nullptr) {
    f.builder.NoteFeatures(function.annotations);
    return nullptr;
  }
  Arguments copies(f.builder);
  llvm::SmallVector<llvm::Value*, 8> arguments;
  if (expr.has_object) {
    const Expr& object = *expr.operands[0];
    const Place place = PlaceOf(f, object);
    const bool is_protected =
        function.writes_object && object.category != Expr::Category::kWritable;
    arguments.push_back(is_protected ? f.builder.Spill(Load(f.builder, place))
                                     : Address(f.builder, place, object.type));
  }
  for (const Variable* parameter : function.parameters) {
    const size_t index = arguments.size();
    const Expr& argument = *expr.operands[index];
    if (!IsPassedByAddress(*parameter)) {
      arguments.push_back(Emit(f, argument));
      continue;
    }
    const Place place = PlaceOf(f, argument);
    const bool must_be_itself = parameter->passing == Passing::kIn ||
                                parameter->type->IsObject(ObjectKind::Class::kRayQuery) ||
                                Find(parameter->annotations, Attr::kVkExtReference) != nullptr ||
                                MayAlias(*parameter);
    const bool is_shared_component = place.components.size() == 1 || place.component != nullptr;
    const bool can_be_itself = place.kind == Place::Kind::kMemory &&
                               (place.is_whole() || is_shared_component) &&
                               argument.type->plain == parameter->type->plain;
    if (must_be_itself || argument.category != Expr::Category::kWritable ||
        (can_be_itself && !NeedsCopy(expr, index))) {
      arguments.push_back(Address(f.builder, place, parameter->type));
    } else {
      // An `out` argument is copied in too where it can be, so that the callee may leave it alone.
      const bool copies_in = parameter->passing == Passing::kInOut ||
                             (place.kind == Place::Kind::kMemory &&
                              LeafCount(argument.type) >= LeafCount(parameter->type));
      arguments.push_back(copies.Copy(place, argument.type, parameter->type, copies_in));
    }
  }
  f.builder.MoveTo(expr.position);
  llvm::Value* result = Find(function.annotations, Attr::kVkExtInstruction) != nullptr
                            ? f.functions.CallInlineSpirv(function, arguments)
                            : f.builder.CallFunction(f.functions.FunctionFor(function), arguments);
  copies.CopyBack();
  return result;
}

llvm::Value* EmitBuiltinCall(Frame& f, const Expr& expr) {
  const BuiltinSignature& signature = *expr.builtin;
  Value object;
  if (expr.has_object) {
    const Expr& operand = *expr.operands[0];
    const bool by_address = operand.type->IsObject(ObjectKind::Class::kRayQuery);
    object = {by_address ? Address(f.builder, PlaceOf(f, operand), operand.type) : Emit(f, operand),
              operand.type};
  }
  Arguments copies(f.builder);
  llvm::SmallVector<Value, 6> arguments;
  for (const auto [parameter, argument] :
       llvm::zip_equal(signature.parameters, expr.operands.drop_front(expr.has_object ? 1 : 0))) {
    if (parameter.passing == Passing::kIn) {
      arguments.push_back({Emit(f, *argument), parameter.type});
      continue;
    }
    const Place place = PlaceOf(f, *argument);
    llvm::Value* pointer = nullptr;
    if (parameter.passing != Passing::kReference) {
      pointer =
          copies.Copy(place, argument->type, parameter.type, parameter.passing == Passing::kInOut);
    } else if (place.kind == Place::Kind::kTexel) {
      const llvm::ArrayRef<Expr*> subscript = place.subscript->operands;
      pointer = EmitTexelPointer(f.builder, {place.ir, subscript[0]->type},
                                 {place.index, subscript[1]->type});
    } else {
      if (place.bits != nullptr) f.builder.Error("a bit-field has no address");
      pointer = Address(f.builder, place, parameter.type);
    }
    arguments.push_back({pointer, parameter.type});
  }
  f.builder.MoveTo(expr.position);
  llvm::Value* result = EmitBuiltin(f.builder, signature, object, arguments);
  copies.CopyBack();
  return result;
}

}  // namespace weft::hlsl
