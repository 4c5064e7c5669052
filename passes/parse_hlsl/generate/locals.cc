// Parameters and local variables.

#include "passes/parse_hlsl/generate/frame.h"

namespace weft::hlsl {
namespace {

void ShowLocal(Frame& f, const Variable& variable, unsigned parameter = 0) {
  if (!f.builder.debug || !f.builder.is_reachable()) return;
  const Place& place = f.locals[&variable];
  f.builder.debug->DescribeLocal(f.ir(), f.builder.ForDebugger(variable), place.ir, parameter);
}

void ShowParameters(Frame& f, const Function& function) {
  const Attributes none = Attributes::Get(f.builder.module().getContext());
  llvm::SmallVector<Declaration, 8> parameters;
  if (function.object != nullptr) {
    parameters.push_back(Declaration::Get("this", f.builder.Declare(function.object), none));
    f.builder.debug->DescribeLocal(f.ir(), parameters.back(), f.builder.function()->getArg(0), 1);
  }
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(f.builder.ForDebugger(*parameter));
    ShowLocal(f, *parameter, parameters.size());
  }
  f.builder.debug->DescribeSignature(
      *f.builder.function(),
      Declaration::Get("", f.builder.Declare(function.result), none, {}, parameters));
}

}  // namespace

// A variable that is never written again is just its value. Arrays and long vectors stay in memory,
// where they can be indexed, unless they are constants.
void Define(Frame& f, const Variable& variable, llvm::Value* value) {
  const auto is_array = [](const Type* part) {
    return part->Is(Type::Kind::kArray) || part->IsLongVector() ||
           part->IsObject(ObjectKind::Class::kPatch);
  };
  // A hit object starts out as the one without a hit.
  const auto is_hit = [](const Type* part) {
    return part->IsObject(ObjectKind::Class::kHitObject);
  };
  if (value == nullptr && Contains(variable.type, is_hit)) {
    value = llvm::Constant::getNullValue(f.builder.Lower(variable.type));
  }
  if (value != nullptr && !variable.is_written &&
      (llvm::isa<llvm::Constant>(value) || !Contains(variable.type, is_array))) {
    f.locals[&variable] = {Place::Kind::kValue, value, variable.type};
    return;
  }
  llvm::Value* memory = value != nullptr ? f.builder.Spill(value)
                                         : f.builder.Temporary(f.builder.Lower(variable.type));
  f.locals[&variable] = {Place::Kind::kMemory, memory, variable.type};
}

void DefineParameters(Frame& f) {
  const Function& function = *f.source;
  llvm::Argument* argument =
      f.builder.function()->arg_begin() + (function.object != nullptr ? 1 : 0);
  for (const Variable* parameter : function.parameters) {
    const Type* type = parameter->type;
    if (!IsPassedByAddress(*parameter)) {
      Define(f, *parameter, f.builder.Precise(argument, parameter->is_precise()));
    } else if (type->IsUnbounded() && type->Innermost()->IsResource()) {
      f.locals[parameter] = {Place::Kind::kResources, argument, type, f.ir().getInt32(0)};
    } else {
      f.locals[parameter] = {Place::Kind::kMemory, argument, type};
    }
    ++argument;
  }
  if (f.builder.debug) ShowParameters(f, function);
}

llvm::Value* EmitInitializer(Frame& f, const Variable& variable) {
  return f.builder.Precise(Emit(f, *variable.initializer), variable.is_precise());
}

void EmitDeclaration(Frame& f, const Variable& variable) {
  f.builder.NoteFeatures(variable.annotations);
  if (const Type* type = variable.type->Innermost(); type->Is(Type::Kind::kSpirv)) {
    f.builder.NoteFeatures(f.builder.program.spirv_type_annotations.lookup(type->plain));
  }
  if (variable.storage == Variable::Storage::kLocal) {
    // A copy of a ray query is the same query. `finish-intrinsics` sees to the other copies.
    if (variable.type->IsObject(ObjectKind::Class::kRayQuery) && variable.initializer != nullptr) {
      const Place original = PlaceOf(f, *variable.initializer);
      if (original.kind != Place::Kind::kMemory)
        return Define(f, variable, Load(f.builder, original));
      f.locals[&variable] = original;
      return;
    }
    Define(f, variable, variable.initializer != nullptr ? EmitInitializer(f, variable) : nullptr);
    return ShowLocal(f, variable);
  }
  if (variable.storage != Variable::Storage::kLocalStatic || variable.initializer == nullptr ||
      f.builder.evaluator.InitialValue(variable) != nullptr) {
    return;
  }
  // Initialized the first time that control passes here.
  const Place is_set = {Place::Kind::kMemory,
                        f.builder.NewGlobal(f.ir().getInt1Ty(), f.ir().getFalse(), "is_set"),
                        f.builder.types().Get(Scalar::kBool)};
  llvm::BasicBlock* first_time = f.builder.NewBlock();
  llvm::BasicBlock* merge = f.builder.NewBlock();
  f.builder.Branch(Load(f.builder, is_set), merge, first_time);
  f.builder.Enter(first_time);
  Store(f.builder, f.globals.PlaceOf(variable), EmitInitializer(f, variable));
  Store(f.builder, is_set, f.ir().getTrue());
  f.builder.Join(merge);
}

}  // namespace weft::hlsl
