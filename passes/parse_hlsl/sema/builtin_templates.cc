#include "passes/parse_hlsl/sema/builtin_templates.h"

#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

using Form = BuiltinTemplate::Form;

// vk::integral_constant and vk::Literal are only operands of other types. They are kept as SPIR-V
// types with an opcode that no instruction has.
constexpr uint32_t kOperandOpcode = 0;

bool IsOperand(const Type* type) {
  return type->Is(Type::Kind::kSpirv) && type->count == kOperandOpcode;
}

// Takes arguments from the front of a list.
class ArgumentReader {
 public:
  explicit ArgumentReader(llvm::ArrayRef<TemplateArgument> arguments) : rest_(arguments) {}

  bool done() const { return rest_.empty(); }
  const Type* NextType(const Type* fallback = nullptr) {
    if (done()) return fallback;
    const TemplateArgument& argument = rest_.consume_front();
    return argument.is_value ? nullptr : argument.type;
  }
  // -1 if it is not a number.
  int64_t NextNumber(int64_t fallback = -1) {
    if (done()) return fallback;
    const TemplateArgument& argument = rest_.consume_front();
    return argument.is_value && argument.value <= UINT32_MAX ? argument.value : -1;
  }

 private:
  llvm::ArrayRef<TemplateArgument> rest_;
};

bool MayBeLong(const Sema& sema, const BuiltinTemplate& generic) {
  return generic.form == Form::kVector && sema.program.options.shader_model_minor >= 9;
}

// These return null for arguments that their template does not take.

const Type* ApplyNumeric(Sema& sema, const BuiltinTemplate& generic,
                         llvm::ArrayRef<TemplateArgument> arguments) {
  ArgumentReader reader(arguments);
  const Type* element = reader.NextType(sema.types.Get(Scalar::kFloat));
  const int64_t rows = generic.form == Form::kMatrix ? reader.NextNumber(4) : 1;
  const int64_t columns = reader.NextNumber(4);
  const int64_t longest = MayBeLong(sema, generic) ? layout::kMaxLongVector : 4;
  if (!reader.done() || element == nullptr || !element->Is(Type::Kind::kScalar) || rows < 1 ||
      rows > 4 || columns < 1 || columns > longest) {
    return nullptr;
  }
  const Type* type = generic.form == Form::kMatrix
                         ? sema.types.Matrix(element->scalar, rows, columns)
                         : sema.types.Vector(element->scalar, columns);
  return sema.types.WithModifiers(type, element->modifiers & ~kConst);
}

const Type* ApplyObject(Sema& sema, const ObjectKind& kind,
                        llvm::ArrayRef<TemplateArgument> arguments, const TemplateUse& use) {
  ArgumentReader reader(arguments);
  const Type* element = nullptr;
  if (kind.element() != ObjectKind::Element::kNone) {
    const bool is_texel = kind.element() == ObjectKind::Element::kTexel;
    element = reader.NextType(is_texel ? sema.types.Vector(Scalar::kFloat, 4) : nullptr);
    if (element == nullptr || element->Is(Type::Kind::kVoid) || element->Is(Type::Kind::kString) ||
        (element->IsUnbounded()) ||
        (is_texel && (!IsAllScalars(element) || LeafCount(element) - 1 >= 4)) ||
        HoldsResources(element)) {
      return nullptr;
    }
    if (kind.object_class != ObjectKind::Class::kPointer &&
        !RequireValueType(sema, element, use.after)) {
      return sema.types.Error();
    }
    element = Orient(sema, element, use.row_major_by_default);
  }
  const int64_t count = kind.takes_count() ? reader.NextNumber(0) : 0;
  // A ray query's second set of flags has no meaning in SPIR-V.
  if (kind.object_class == ObjectKind::Class::kRayQuery) reader.NextNumber();
  if (!reader.done() || count < 0) return nullptr;
  if (kind.object_class == ObjectKind::Class::kPatch && (count == 0 || count > 32)) return nullptr;
  const Type* type = sema.types.Object(&kind, element, count);
  DiagnoseObjectType(sema.diagnoser, type, arguments, use.name);
  return type;
}

const Type* ApplySpirv(Sema& sema, const BuiltinTemplate& generic,
                       llvm::ArrayRef<TemplateArgument> arguments) {
  ArgumentReader reader(arguments);
  if (generic.form == Form::kIntegralConstant) {
    const Type* type = reader.NextType();
    if (arguments.size() != 2 || type == nullptr || !HasScalars(type) || IsFloat(type->scalar) ||
        !arguments[1].is_value) {
      return nullptr;
    }
    return sema.types.Spirv(
        kOperandOpcode, SpirvOperand{SpirvOperand::Kind::kConstant, sema.types.Get(type->scalar),
                                     arguments[1].value});
  }
  if (generic.form == Form::kLiteral) {
    const Type* constant = reader.NextType();
    if (constant == nullptr || !IsOperand(constant) || !reader.done()) return nullptr;
    SpirvOperand operand = constant->operands.front();
    operand.kind = SpirvOperand::Kind::kLiteral;
    return sema.types.Spirv(kOperandOpcode, operand);
  }
  const int64_t opcode = reader.NextNumber();
  const int64_t size = generic.form == Form::kSpirvType ? reader.NextNumber() : 0;
  const int64_t alignment = generic.form == Form::kSpirvType ? reader.NextNumber() : 0;
  if (opcode <= 0 || opcode > UINT16_MAX || size < 0 || alignment < 0) return nullptr;
  llvm::SmallVector<SpirvOperand, 4> operands;
  while (!reader.done()) {
    const Type* type = reader.NextType();
    if (type == nullptr) return nullptr;
    operands.push_back(IsOperand(type) ? type->operands.front()
                                       : SpirvOperand{SpirvOperand::Kind::kType, type, 0});
  }
  return sema.types.Spirv(opcode, operands, size, alignment);
}

const Annotation* TypeDefinitionOf(const Function& function) {
  const Annotation* definition = Find(function.annotations, Attr::kVkExtTypeDef);
  const bool is_sound = definition != nullptr && definition->arguments.size() == 2 &&
                        definition->arguments[1]->Is(Expr::Kind::kInteger);
  return is_sound ? definition : nullptr;
}

}  // namespace

const Type* ApplyBuiltin(Sema& sema, const BuiltinTemplate& generic,
                         llvm::ArrayRef<TemplateArgument> arguments, const TemplateUse& use) {
  const Type* type = nullptr;
  std::string wanted = "other arguments";
  switch (generic.form) {
    case Form::kVector:
    case Form::kMatrix:
      type = ApplyNumeric(sema, generic, arguments);
      wanted = "a scalar type and sizes from 1 to 4";
      if (generic.form == Form::kVector) {
        wanted = std::string("a scalar type and a length from 1 to ") +
                 (MayBeLong(sema, generic) ? "" : "4, or from shader model 6.9 on, to ") +
                 std::to_string(layout::kMaxLongVector);
      }
      break;
    case Form::kObject:
      type = ApplyObject(sema, *generic.object, arguments, use);
      if (generic.object->element() == ObjectKind::Element::kAny)
        wanted = "a type without resources";
      if (generic.object->element() == ObjectKind::Element::kTexel)
        wanted = "a type of one to four scalars";
      if (generic.object->takes_count()) wanted += ", and maybe a number";
      break;
    case Form::kExtResultId:
      if (arguments.size() == 1) type = ArgumentReader(arguments).NextType();
      break;
    case Form::kExtType:
      if (const auto found =
              sema.program.defined_types.find(ArgumentReader(arguments).NextNumber());
          found != sema.program.defined_types.end()) {
        type = found->second;
      }
      wanted = "the number of an earlier [[vk::ext_type_def]]";
      break;
    default:
      type = ApplySpirv(sema, generic, arguments);
  }
  if (type != nullptr) return type;
  sema.reporter.Error(use.name, "'" + QualifiedName(generic) + "' takes " + wanted);
  return sema.types.Error();
}

void DeclareTypeDefinition(Sema& sema, const Function& function) {
  const Annotation* definition = TypeDefinitionOf(function);
  if (definition == nullptr ||
      sema.program.defined_types.contains(definition->arguments[0]->integer))
    return;
  sema.journal.ChangeForAll(sema.program.defined_types);
  const int64_t number = definition->arguments[0]->integer;
  const int64_t opcode = definition->arguments[1]->integer;
  if (function.parameters.empty()) {
    sema.program.defined_types[number] = sema.types.Spirv(opcode, {});
    return;
  }
  // No type that a shader spells has a literal of `void`.
  const Type* late = sema.types.Spirv(
      opcode, SpirvOperand{SpirvOperand::Kind::kLiteral, sema.types.Void(), number});
  sema.program.defined_types[number] = late;
  sema.program.late_types[late] = {.definer = &function};
}

void NoteTypeDefinition(Sema& sema, const Function& function, llvm::ArrayRef<Expr*> arguments) {
  const Annotation* definition = TypeDefinitionOf(function);
  if (definition == nullptr) return;
  DeclareTypeDefinition(sema, function);  // it may be a template's instance
  auto& late_types = sema.program.late_types;
  llvm::SmallVector<SpirvOperand, 4> operands;
  for (const auto [parameter, argument] : llvm::zip_equal(function.parameters, arguments)) {
    const Type* type = argument->type->plain;
    if (const auto late = late_types.find(type); late != late_types.end()) {
      type = late->second.type;
      if (type == nullptr) {
        return sema.reporter.Error(argument->position, "this type is not defined yet");
      }
    }
    if (type->Is(Type::Kind::kSpirv)) {
      operands.push_back({SpirvOperand::Kind::kType, type, 0});
      continue;
    }
    const std::optional<int64_t> value = ConstantInteger(sema, argument, "a type's operand");
    if (!value) return;
    const bool is_literal = Find(parameter->annotations, Attr::kVkExtLiteral) != nullptr;
    operands.push_back({is_literal ? SpirvOperand::Kind::kLiteral : SpirvOperand::Kind::kConstant,
                        sema.types.Get(type->scalar), *value});
  }
  sema.journal.ChangeForAll(sema.program.defined_types);
  // The first call counts, as in DXC.
  const auto late = late_types.find(sema.program.defined_types[definition->arguments[0]->integer]);
  if (late == late_types.end() || late->second.type != nullptr) return;
  late->second.type = sema.types.Spirv(definition->arguments[1]->integer, operands);
}

}  // namespace weft::hlsl
