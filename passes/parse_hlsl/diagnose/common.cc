#include "passes/parse_hlsl/diagnose/common.h"

#include <functional>

#include "llvm/IR/Constants.h"

namespace weft::hlsl {

std::optional<int64_t> IntegerOf(Diagnoser& d, const Expr& expr) {
  if (expr.Is(Expr::Kind::kInteger)) return expr.integer;
  const Type* type = expr.type;
  if (!expr.is_constant || IsFloat(type->scalar) ||
      (!type->Is(Type::Kind::kScalar) && !type->Is(Type::Kind::kEnum))) {
    return std::nullopt;
  }
  // What cannot be computed is an error only if the generator reaches it.
  const llvm::Constant* value = nullptr;
  d.reporter.Attempt([&] { value = d.evaluator.Evaluate(expr); });
  const auto* integer = llvm::dyn_cast_if_present<llvm::ConstantInt>(value);
  if (integer == nullptr) return std::nullopt;
  return IsSigned(type->scalar) ? integer->getSExtValue()
                                : static_cast<int64_t>(integer->getZExtValue());
}

const Expr& WithoutImplicitConversions(const Expr& expr) {
  const Expr* written = &expr;
  while (written->Is(Expr::Kind::kConvert) && !written->is_cast) written = written->operands[0];
  return *written;
}

bool HasMeshRole(const Variable& parameter) {
  return llvm::any_of(parameter.annotations, [](const Annotation& annotation) {
    return llvm::is_contained({Attr::kVertices, Attr::kIndices, Attr::kPrimitives}, annotation.id);
  });
}

void DiagnoseRemoved(Diagnoser& d, Position at, const llvm::Twine& what) {
  const unsigned version = d.program.options.hlsl_version;
  if (version >= kHlsl202y) {
    d.reporter.Error(at, "HLSL 202x and later have no " + what);
  } else if (version == kHlsl202x) {
    d.reporter.Warning(at, "hlsl-202x-removals", "HLSL 202x has no " + what);
  }
}

void RequireModel(Diagnoser& d, unsigned minor, const llvm::Twine& what, Position at) {
  if (d.program.options.shader_model_minor >= minor) return;
  d.reporter.Warning(at, "hlsl-availability", what + " needs shader model 6." + llvm::Twine(minor));
}

void RefuseLongVectors(Diagnoser& d, const Type* type, const llvm::Twine& where, Position at) {
  if (d.program.options.shader_model_minor < 9) return;  // there are none
  if (!Contains(type, std::mem_fn(&Type::IsLongVector))) return;
  d.reporter.Error(at, where + " cannot hold a vector of more than 4 components");
}

}  // namespace weft::hlsl
