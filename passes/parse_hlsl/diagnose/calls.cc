// Arguments whose types fit, but that their function cannot take.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"
#include "pipeline/ir/operands.h"

namespace weft::hlsl {

void DiagnoseArgument(Diagnoser& d, const Expr& argument, const Variable& parameter) {
  if (parameter.passing == Passing::kIn) {
    // DXC does not compare the coherence of a method's arguments.
    if (parameter.function->object != nullptr)
      DiagnoseCoherence(d, argument, parameter.type, kAdvice);
    return DiagnoseImplicitConversion(d, argument, parameter.type);
  }
  if (argument.type->components() > 1 &&
      argument.type->components() < parameter.type->components()) {
    d.reporter.Extension(argument.position,
                         Quote(argument.type) + " for a result of " + Quote(parameter.type));
  }
  if (!parameter.is_groupshared) return;
  const Expr& whole = RootOf(argument);
  const bool is_shared = whole.Is(Expr::Kind::kVariable) && whole.variable->is_groupshared;
  if (is_shared && argument.type->plain == parameter.type->plain) return;
  d.reporter.Tolerate(argument.position,
                      "this argument must be a 'groupshared' " + Quote(parameter.type));
}

void DiagnoseBuiltinTemplateArguments(Diagnoser& d, llvm::StringRef name, const Type* object,
                                      Position at) {
  const bool is_raw = object != nullptr && object->IsObject(ObjectKind::Class::kByteBuffer) &&
                      (name == "Load" || name == "Store");
  if (is_raw && d.program.options.hlsl_version < 2018) {
    d.reporter.Extension(at, Quote(name) + " with a template argument before HLSL 2018");
  } else if (!is_raw && !name.starts_with("vk::")) {
    d.reporter.Tolerate(at, Quote(name) + " takes no template arguments");
  }
}

void DiagnoseBuiltinArguments(Diagnoser& d, llvm::StringRef name, llvm::ArrayRef<Expr*> arguments) {
  if (name == "Store") return;  // takes any type
  for (const Expr* argument : arguments) DiagnoseUseAsNumber(d, *argument);
  if (name == "printf") {
    for (const Expr* argument : llvm::drop_begin(arguments)) {
      if (!argument->type->Is(Type::Kind::kVoid) && !HoldsResources(argument->type)) continue;
      d.reporter.Error(argument->position, "'printf' cannot print " + Quote(argument->type));
    }
  } else if (name == "pack_clamp_s8" || name == "pack_clamp_u8") {
    const Scalar scalar = arguments[0]->type->scalar;
    if (IsSigned(scalar) || !IsInteger(scalar)) return;
    d.reporter.Tolerate(arguments[0]->position, Quote(name) + " takes signed integers");
  } else if (name == "DispatchMesh") {
    const Expr& payload = RootOf(*arguments.back());
    if (!payload.Is(Expr::Kind::kVariable) || payload.variable->is_groupshared) return;
    d.reporter.Extension(payload.position, "a payload that is not 'groupshared'");
  } else if (name == "Barrier") {
    if (const Type* type = arguments[0]->type;
        type->IsResource() && !type->object->Has(ObjectKind::kWritable)) {
      d.reporter.Tolerate(arguments[0]->position, "'Barrier' takes flags or a writable resource");
    }
    constexpr int64_t kKnownFlags[] = {kAllMemoryFlags, kGroupSync | kGroupScope | kDeviceScope};
    for (const auto [argument, known] : llvm::zip(arguments, kKnownFlags)) {
      if ((IntegerOf(d, *argument).value_or(0) & ~known) == 0) continue;
      d.reporter.Tolerate(argument->position, "'Barrier' has no such flag");
    }
  }
}

}  // namespace weft::hlsl
