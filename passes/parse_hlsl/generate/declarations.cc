#include "passes/parse_hlsl/generate/declarations.h"

#include "llvm/IR/Constants.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

DeclaredType Mark(DeclaredType type, bool holds, Attr attribute) {
  return holds ? type.WithAttributes(type.attributes().With(attribute)) : type;
}

}  // namespace

DeclaredType Declarations::Of(const Type* type) {
  if (llvm::MDNode* known = described_.lookup(type)) return DeclaredType(known);
  // Only a buffer pointer leads back to a struct, and its pointee need not be spelled out again.
  if (type->Is(Kind::kStruct) && under_way_.contains(type->record)) {
    return DeclaredType::Scalar(context_, DeclaredType::Kind::kUint);
  }
  const DeclaredType declared = Describe(type);
  described_[type] = declared.node();
  return declared;
}

const Type* Declarations::Outline(const Type* type) {
  TypeTable& types = program_.types;
  if (type->Is(Kind::kArray)) return types.Array(Outline(type->element), type->count);
  if (!type->IsResource() || type->object->element() != ObjectKind::Element::kAny) return type;
  return types.Object(type->object, types.Void());
}

DeclaredType Declarations::Describe(const Type* type) {
  switch (type->kind) {
    case Kind::kScalar:
    case Kind::kEnum:
      return DescribeScalar(type);
    case Kind::kVector:
      return DeclaredType::Vector(DescribeScalar(type), type->columns);
    case Kind::kMatrix:
      return Mark(DeclaredType::Matrix(DescribeScalar(type), type->rows, type->columns),
                  (type->modifiers & kRowMajor) != 0, Attr::kRowMajor);
    case Kind::kArray:
      return DeclaredType::Array(Of(type->element), type->count);
    case Kind::kStruct:
      return DescribeStruct(type);
    case Kind::kObject:
      return DescribeObject(type);
    case Kind::kSpirv:
      return DescribeSpirv(type);
    default:
      return DeclaredType::Scalar(context_, DeclaredType::Kind::kVoid);
  }
}

DeclaredType Declarations::DescribeScalar(const Type* type) {
  const Scalar scalar = type->scalar;
  // As in DXC, an enum is signed whatever it is based on.
  const bool is_signed = IsSigned(scalar) || type->Is(Kind::kEnum);
  DeclaredType::Kind kind = is_signed ? DeclaredType::Kind::kInt : DeclaredType::Kind::kUint;
  if (scalar == Scalar::kBool) kind = DeclaredType::Kind::kBool;
  if (IsFloat(scalar)) kind = DeclaredType::Kind::kFloat;
  DeclaredType declared = DeclaredType::Scalar(context_, kind, BitWidth(scalar));
  declared = Mark(declared, IsRelaxed(scalar), Attr::kRelaxed);
  declared = Mark(declared, scalar == Scalar::kHalf, Attr::kHalf);
  declared = Mark(declared, (type->modifiers & kSnorm) != 0, Attr::kSnorm);
  return Mark(declared, (type->modifiers & kUnorm) != 0, Attr::kUnorm);
}

DeclaredType Declarations::DescribeStruct(const Type* type) {
  const Record& record = *type->record;
  const Attributes none = Attributes::Get(context_);
  under_way_.insert(&record);
  llvm::SmallVector<Declaration, 16> members;
  if (record.base != nullptr) {
    members.push_back(Declaration::Get("", Of(record.base), none.With(Attr::kBase)));
  }
  for (const Field& field : record.fields) {
    if (field.index < members.size()) continue;
    Declaration member = field.declaration != nullptr
                             ? Of(*field.declaration, Of(field.member_type()))
                             : Declaration::Get(field.name, Of(field.type), none);
    members.push_back(field.bit_width != 0 ? member.With(Attr::kBitFields) : member);
  }
  under_way_.erase(&record);
  const DeclaredType declared = DeclaredType::Struct(context_, record.name, members);
  const UserRecord* user = AsUserRecord(type);
  return user != nullptr ? declared.WithAttributes(Of(user->annotations)) : declared;
}

DeclaredType Declarations::DescribeObject(const Type* type) {
  if (type->IsObject(ObjectKind::Class::kRayQuery)) {
    return DeclaredType::Object(*type->object, Of(program_.types.Void()));  // whatever its flags
  }
  const DeclaredType element = Of(type->element != nullptr ? type->element : program_.types.Void());
  if (type->IsObject(ObjectKind::Class::kPointer)) {
    return DeclaredType::Pointer(element, type->count);
  }
  return Mark(DeclaredType::Object(*type->object, element, type->count),
              (type->modifiers & kCoherent) != 0, Attr::kGloballyCoherent);
}

DeclaredType Declarations::DescribeSpirv(const Type* type) {
  const auto [definer, defined] = program_.late_types.lookup(type->plain);
  if (defined != nullptr) return Of(defined);
  if (definer != nullptr) {
    program_.reporter.Error(definer->position, "this type is used, but '" +
                                                   QualifiedName(*definer) +
                                                   "' is never called to give it its operands");
  }
  llvm::SmallVector<AttributeArgument, 8> operands;
  for (const SpirvOperand& operand : type->operands) {
    if (operand.kind == SpirvOperand::Kind::kType) {
      operands.emplace_back(Of(operand.type));
    } else if (operand.kind == SpirvOperand::Kind::kLiteral) {
      operands.emplace_back(operand.value);
    } else {
      llvm::Constant* value = llvm::ConstantInt::get(Of(operand.type).ValueType(), operand.value,
                                                     /*IsSigned=*/true, /*ImplicitTrunc=*/true);
      operands.emplace_back(Attribute::Get(context_, Attr::kConstant, {value}));
    }
  }
  Attributes attributes = Of(program_.spirv_type_annotations.lookup(type->plain));
  if (type->rows != 0) attributes = attributes.With(Attr::kExtent, {type->rows, type->columns});
  return DeclaredType::Spirv(context_, type->count, operands).WithAttributes(attributes);
}

Attributes Declarations::Of(Annotations annotations, llvm::ArrayRef<Attribute> more) {
  llvm::SmallVector<Attribute, 4> attributes;
  for (const Annotation& annotation : annotations) {
    if (annotation.id == Attr::kClipPlanes) continue;  // its arguments are code
    llvm::SmallVector<AttributeArgument, 4> arguments;
    for (const Expr* argument : annotation.arguments) {
      if (argument->Is(Expr::Kind::kString)) {
        arguments.emplace_back(argument->text->text);
      } else if (argument->Is(Expr::Kind::kInteger)) {
        arguments.emplace_back(argument->integer);
      } else {
        arguments.emplace_back(argument_value_(*argument));
      }
    }
    attributes.push_back(Attribute::Get(context_, annotation.id, arguments));
  }
  llvm::append_range(attributes, more);
  return Attributes::Get(context_, attributes);
}

Declaration Declarations::Of(const Variable& variable, DeclaredType type,
                             llvm::ArrayRef<Attribute> more) {
  Attributes attributes = Of(variable.annotations, more);
  if (variable.storage == Variable::Storage::kParameter) {
    if (variable.passing != Passing::kOut) attributes = attributes.With(Attr::kIn);
    if (variable.passing != Passing::kIn) attributes = attributes.With(Attr::kOut);
  }
  return Declaration::Get(variable.name != nullptr ? variable.name->text : "", type, attributes,
                          program_.sources.Locate(variable.position));
}

Declaration Declarations::Of(const Function& function) {
  llvm::SmallVector<Declaration, 8> parameters;
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(Of(*parameter, Of(parameter->type)));
  }
  return Declaration::Get(function.name->text, Of(function.result), Of(function.annotations),
                          program_.sources.Locate(function.position), parameters);
}

}  // namespace weft::hlsl
