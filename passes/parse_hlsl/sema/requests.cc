#include "passes/parse_hlsl/sema/requests.h"

#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "passes/parse_hlsl/sema/instances.h"

namespace weft::hlsl {
namespace {

struct Numeric {
  Type::Kind kind;
  Scalar scalar;
  uint8_t rows;
  uint8_t columns;
};

const Type* TypeOf(TypeTable& types, uint32_t word) {
  const auto [kind, scalar, rows, columns] = std::bit_cast<Numeric>(word);
  return kind == Type::Kind::kMatrix   ? types.Matrix(scalar, rows, columns)
         : kind == Type::Kind::kVector ? types.Vector(scalar, columns)
                                       : types.Get(scalar);
}

std::optional<uint32_t> WordOf(TypeTable& types, const TemplateArgument& argument) {
  const Type* type = argument.type;
  if (argument.is_value || !type->IsNumeric() || type->IsLongVector()) return std::nullopt;
  const auto word =
      std::bit_cast<uint32_t>(Numeric{type->kind, type->scalar, static_cast<uint8_t>(type->rows),
                                      static_cast<uint8_t>(type->columns)});
  return TypeOf(types, word) == type ? std::optional(word) : std::nullopt;
}

}  // namespace

void NumberTemplate(Sema& sema, Template& generic) {
  if (generic.scope->kind != Scope::Kind::kNamespace) return;
  llvm::TinyPtrVector<Template*>& overloads = sema.instances.function_templates[generic.name];
  generic.overload = overloads.size();
  overloads.push_back(&generic);
}

bool NoteRequest(Sema& sema, const Template& generic, llvm::ArrayRef<TemplateArgument> arguments,
                 Position at, bool is_call) {
  if (!sema.journal.is_open() || !generic.overload) return false;
  // There, a function that nothing mentions may draw a warning for the instances that it calls.
  if (sema.program.options.shader_model_minor == kAnyShaderModel) return false;
  Request request = {
      .name = generic.name, .overload = *generic.overload, .is_call = is_call, .position = at};
  for (const TemplateArgument& argument : arguments) {
    const std::optional<uint32_t> word = WordOf(sema.types, argument);
    if (!word) return false;
    request.types.push_back(*word);
  }
  sema.journal.Note(std::move(request));
  return true;
}

bool Fulfil(Sema& sema, const Request& request) {
  const llvm::ArrayRef<Template*> overloads = sema.instances.function_templates[request.name];
  if (request.overload >= overloads.size()) return false;
  llvm::SmallVector<TemplateArgument, 2> arguments;
  for (const uint32_t word : request.types) arguments.push_back({TypeOf(sema.types, word)});
  std::string why_not;
  Function* instance =
      Deduce(sema, *overloads[request.overload], arguments, {}, request.position, why_not, nullptr);
  if (instance != nullptr && request.is_call) Use(sema, *instance, request.position);
  return instance != nullptr;
}

}  // namespace weft::hlsl
