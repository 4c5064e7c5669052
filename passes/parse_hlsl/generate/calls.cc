// Calls, and the passing of `out` and `inout` arguments.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "passes/parse_hlsl/generate/frame.h"
#include "passes/parse_hlsl/generate/steps.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::hlsl {
namespace {

using Category = Expr::Category;
using Storage = Variable::Storage;

// The variable that an lvalue is part of; null for `this` and for a buffer's element.
const Variable* RootVariable(const Expr& expr) {
  const Expr& root = RootOf(expr);
  return root.Is(Expr::Kind::kVariable) ? root.variable : nullptr;
}

// The members that lead from its root to `expr`.
llvm::SmallVector<unsigned, 4> MembersTo(const Expr& expr) {
  llvm::SmallVector<unsigned, 4> members;
  for (const Expr* part = &expr; part != nullptr; part = WholeOf(*part)) {
    if (part->Is(Expr::Kind::kField)) members.push_back(part->field->index);
    if (part->Is(Expr::Kind::kBase)) members.push_back(0);
  }
  std::ranges::reverse(members);
  return members;
}

bool MayOverlap(const Expr& a, const Expr& b) {
  return RootVariable(a) == RootVariable(b) &&
         llvm::all_of(llvm::zip(MembersTo(a), MembersTo(b)),
                      [](const auto& pair) { return std::get<0>(pair) == std::get<1>(pair); });
}

// HLSL copies arguments in and out. Passing the address instead is the same unless the callee can
// reach the variable another way. Memory that invocations share always goes by address, as in DXC,
// since a copy would undo their writes.
bool NeedsCopy(const Expr& call, size_t index) {
  const Variable* root = RootVariable(*call.operands[index]);
  if (root == nullptr) return false;
  if (root->storage == Storage::kStatic || root->storage == Storage::kUniform) return true;
  if (!root->is_local() && root->storage != Storage::kLocalStatic) return false;
  const size_t first = call.has_object ? 1 : 0;
  for (size_t other = 0; other < call.operands.size(); ++other) {
    const bool by_address =
        other < first || IsPassedByAddress(*call.function->parameters[other - first]);
    if (other != index && by_address && MayOverlap(*call.operands[other], *call.operands[index])) {
      return true;
    }
  }
  return false;
}

// Whether it may be part of a mesh shader's outputs, which cannot be read: it is in a parameter
// that has the type of one.
bool MayBeMeshOutput(const Program& program, const Expr& expr) {
  const Variable* root = RootVariable(expr);
  if (root == nullptr || root->passing == Passing::kIn) return false;
  return llvm::any_of(program.entry_points, [&](const Function* entry) {
    return llvm::any_of(entry->parameters, [&](const Variable* output) {
      return output->type->plain == root->type->plain &&
             llvm::any_of(output->annotations, [](const Annotation& annotation) {
               return llvm::is_contained({Attr::kVertices, Attr::kPrimitives, Attr::kIndices},
                                         annotation.id);
             });
    });
  });
}

// Whether it is in a constant buffer, which a local variable may stand for.
bool IsInConstantBuffer(const Expr& expr) {
  const Expr* whole = WholeOf(expr);
  return expr.Is(Expr::Kind::kContents) || (whole != nullptr && IsInConstantBuffer(*whole));
}

// A callee may write to a `const` local or static, as in DXC. Anything else that is read-only, it
// gets a copy of.
llvm::Value* Lend(Builder& b, const Expr& expr, const Place& place, bool is_written) {
  const Variable* root = RootVariable(expr);
  const bool is_own = expr.category == Category::kWritable ||
                      (root != nullptr && root->is_private() && root->is_written &&
                       !IsInConstantBuffer(expr) && place.kind == Place::Kind::kMemory);
  return is_written && !is_own ? b.Spill(Load(b, place)) : Address(b, place, expr.type);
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

  llvm::Value* Copy(const Expr& argument, const Place& place, const Type* to, bool copies_in) {
    llvm::Value* temporary = copies_in ? b_.Spill(b_.Convert({Load(b_, place), argument.type}, to))
                                       : b_.Temporary(b_.Lower(to));
    copies_.push_back({&argument, place, {Place::Kind::kMemory, temporary, to}});
    return temporary;
  }

  void CopyBack() {
    for (const auto& [argument, place, temporary] : copies_) {
      llvm::Value* value = b_.Convert({Load(b_, temporary), temporary.type}, argument->type);
      Store(b_, place, b_.Precise(value, IsPrecise(*argument)));
    }
  }

 private:
  struct Pending {
    const Expr* argument;
    Place place;
    Place temporary;
  };

  Builder& b_;
  llvm::SmallVector<Pending, 2> copies_;
};

// Argument `index` of a call, whose parameter takes a pointer.
llvm::Value* PassAddress(Frame& f, const Expr& call, size_t index, const Variable& parameter,
                         Arguments& copies) {
  Builder& b = f.builder;
  const Expr& argument = *call.operands[index];
  const Type* type = parameter.type;
  const Place place = PlaceOf(f, argument);
  if (type->IsUnbounded()) {
    const bool is_copied = parameter.passing == Passing::kIn && parameter.is_written &&
                           !HoldsResources(type) && !argument.type->IsUnbounded();
    return is_copied ? b.Spill(Load(b, place)) : Address(b, place, type);
  }
  if (parameter.passing == Passing::kIn || type->IsObject(ObjectKind::Class::kRayQuery) ||
      Find(parameter.annotations, Attr::kVkExtReference) != nullptr || MayAlias(parameter)) {
    return Address(b, place, type);
  }
  if (argument.category != Category::kWritable) {
    return Lend(b, argument, place, parameter.is_written);
  }
  const bool is_one_component = place.components.size() == 1 || place.component != nullptr;
  const bool can_be_itself = place.kind == Place::Kind::kMemory &&
                             (place.is_whole() || is_one_component) &&
                             argument.type->plain == type->plain;
  const bool is_out = parameter.passing == Passing::kOut;
  if (MayBeMeshOutput(b.program, argument)) {
    // Other calls and invocations may write the rest of a struct or an array.
    const bool needs_copy =
        is_out ? type->IsNumeric() && parameter.reads != 0 : NeedsCopy(call, index);
    return can_be_itself && !needs_copy ? Address(b, place, type)
                                        : copies.Copy(argument, place, type, !is_out);
  }
  if (can_be_itself && !NeedsCopy(call, index)) return Address(b, place, type);
  // An `out` argument is copied in too where it can be, so that the callee may leave it alone.
  const bool copies_in = !is_out || (place.kind == Place::Kind::kMemory &&
                                     LeafCount(argument.type) >= LeafCount(type));
  return copies.Copy(argument, place, type, copies_in);
}

}  // namespace

llvm::Value* EmitCall(Frame& f, const Expr& expr) {
  if (llvm::Constant* value = f.builder.evaluator.Evaluate(expr)) return value;
  const Function& function = *expr.function;
  if (Find(function.annotations, Attr::kVkExtTypeDef) != nullptr) {
    f.builder.NoteFeatures(function.annotations);
    return nullptr;
  }
  Arguments copies(f.builder);
  llvm::SmallVector<llvm::Value*, 8> arguments;
  if (expr.has_object) {
    const Expr& object = *expr.operands[0];
    arguments.push_back(Lend(f.builder, object, PlaceOf(f, object), function.writes_object));
  }
  for (const Variable* parameter : function.parameters) {
    const size_t index = arguments.size();
    arguments.push_back(IsPassedByAddress(*parameter)
                            ? PassAddress(f, expr, index, *parameter, copies)
                            : Emit(f, *expr.operands[index]));
  }
  f.builder.MoveTo(expr.position);
  llvm::Value* result = Find(function.annotations, Attr::kVkExtInstruction) != nullptr
                            ? f.functions.CallInlineSpirv(function, arguments)
                            : f.builder.CallFunction(f.functions.FunctionFor(function), arguments);
  if (Find(function.annotations, Attr::kVkExtInstruction) == nullptr) {
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      if (!argument->getType()->isPointerTy() || !IsPrecise(*expr.operands[index])) continue;
      f.functions.precise_parameters.push_back(f.functions.FunctionFor(function)->getArg(index));
    }
  }
  MarkResume(f.builder);
  copies.CopyBack();
  return result;
}

llvm::Value* EmitBuiltinCall(Frame& f, const Expr& expr) {
  const BuiltinSignature& signature = *expr.builtin;
  Value object;
  if (expr.has_object) {
    const Expr& operand = *expr.operands[0];
    const bool by_address = operand.type->object->IsAddressed();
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
      pointer = copies.Copy(*argument, place, parameter.type, parameter.passing == Passing::kInOut);
    } else if (place.kind == Place::Kind::kTexel) {
      const llvm::ArrayRef<Expr*> subscript = place.subscript->operands;
      if (place.sample != nullptr) f.builder.Error("one sample of a texel has no address");
      pointer = EmitTexelPointer(f.builder, {place.ir, subscript[0]->type},
                                 {place.index, subscript.back()->type});
    } else {
      if (place.bits != nullptr) f.builder.Error("a bit-field has no address");
      pointer = Address(f.builder, place, parameter.type);
    }
    arguments.push_back({pointer, parameter.type});
  }
  f.builder.MoveTo(expr.position);
  llvm::Value* result = EmitBuiltin(f.builder, signature, object, arguments);
  const auto is_result = [&](const Value& argument) { return argument.ir == result; };
  if (result != nullptr && llvm::none_of(arguments, is_result)) f.builder.Relax(result, expr.type);
  copies.CopyBack();
  return result;
}

}  // namespace weft::hlsl
