#include "pipeline/execute/debugger/value.h"

#include <algorithm>
#include <utility>

#include "llvm/Support/SaveAndRestore.h"

namespace weft::debugger {
namespace {

using spv::Op;

constexpr size_t kLongestText = 120;
constexpr unsigned kMaxTypeDepth = 256;

Type Sequence(Op opcode, const Type& element, uint32_t count) {
  return {.opcode = opcode,
          .width = opcode == Op::OpTypeArray ? 0 : element.width,
          .element = &element,
          .count = count,
          .stride = 1,
          .scalars = llvm::SaturatingMultiply(element.scalars, uint64_t{count})};
}

std::string NameOf(const Type& type, uint64_t count) {
  if (!type.name.empty()) return type.name;
  switch (type.opcode) {
    case Op::OpTypeBool:
      return "bool";
    case Op::OpTypeInt:
      return (type.is_signed ? "int" : "uint") +
             (type.width == 32 ? "" : std::to_string(type.width) + "_t");
    case Op::OpTypeFloat:
      return type.width == 16 ? "half" : type.width == 32 ? "float" : "double";
    case Op::OpTypeVector:
      return NameOf(*type.element, 0) + std::to_string(count);
    case Op::OpTypeMatrix:
      return NameOf(*type.element->element, 0) + std::to_string(count) + "x" +
             std::to_string(type.element->count);
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray: {
      std::string name = NameOf(*type.element, type.element->count);
      return name.insert(std::min(name.find('['), name.size()), "[" + std::to_string(count) + "]");
    }
    default:
      return "";
  }
}

}  // namespace

Value::Value(const Type& type, Reader read, uint64_t scalars)
    : type_(&type), read_(std::move(read)), scalars_(std::max(scalars, type.scalars)) {}

Value::Value(const Type& scalar, Cell cell) : Value(scalar, [cell](uint64_t) { return cell; }) {}

uint64_t Value::PartCount() const {
  if (type_->Is(Op::OpTypeStruct)) return type_->members.size();
  return type_->IsComposite() && type_->element->scalars != 0 ? scalars_ / type_->element->scalars
                                                              : 0;
}

Value Value::Part(uint64_t index) const {
  const bool is_member = type_->Is(Op::OpTypeStruct);
  Value part = *this;
  part.type_ = is_member ? type_->members[index].type : type_->element;
  const uint64_t start =
      is_member ? type_->members[index].first_scalar : index * part.type_->scalars;
  part.first_ += start;
  part.scalars_ = OpenEnd({part.type_}) ? scalars_ - start : part.type_->scalars;
  return part;
}

std::string Value::PartName(uint64_t index) const {
  if (type_->Is(Op::OpTypeStruct) && !type_->members[index].name.empty())
    return type_->members[index].name;
  if (type_->Is(Op::OpTypeVector) && index < 4) return {"xyzw"[index]};
  return "[" + std::to_string(index) + "]";
}

Value Value::Swizzle(llvm::ArrayRef<uint32_t> components) const {
  if (components.size() == 1) return Part(components.front());
  Value some(*type_, [whole = *this, components = components.vec()](uint64_t index) {
    return whole.Part(components[index]).Scalar();
  });
  some.scalars_ = components.size();
  return some;
}

std::string Value::Text() const {
  std::string text;
  AppendText(text);
  return text;
}

void Value::AppendText(std::string& text) const {
  if (IsScalar()) {
    const Cell cell = Scalar();
    text += cell.undefined == kUnavailable ? "unavailable"
            : cell.undefined != 0          ? "undefined"
            : type_->Is(Op::OpTypeBool)    ? (cell.bits != 0 ? "true" : "false")
                                           : spirv::FormatScalar(cell.bits, *type_);
    return;
  }
  const bool is_vector = type_->Is(Op::OpTypeVector);
  text += is_vector ? '(' : '{';
  for (uint64_t i = 0; i < PartCount(); ++i) {
    if (i != 0) text += ", ";
    if (text.size() > kLongestText) {
      text += "...";
      break;
    }
    if (type_->Is(Op::OpTypeStruct)) text += PartName(i) + " = ";
    Part(i).AppendText(text);
  }
  text += is_vector ? ')' : '}';
}

std::string Value::TypeName() const { return NameOf(*type_, PartCount()); }

const Type& SourceTypes::Of(Id debug_type) {
  if (const Type* known = known_.lookup(debug_type)) return *known;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  const Type& type = Keep(depth_ > kMaxTypeDepth ? Type() : Read(debug_type));
  known_[debug_type] = &type;
  return type;
}

Type SourceTypes::Read(Id node) {
  switch (info_.KindOf(node)) {
    case DEBUG_INFO(TypeBasic): {
      const uint32_t encoding = info_.Number(node, 2), width = info_.Number(node, 1);
      const bool is_float = encoding == NonSemanticShaderDebugInfo100Float;
      return {.opcode = encoding == NonSemanticShaderDebugInfo100Boolean ? Op::OpTypeBool
                        : is_float                                       ? Op::OpTypeFloat
                                                                         : Op::OpTypeInt,
              .name = info_.Text(node, 0).str(),
              .width = std::clamp(width, 8U, 64U),
              .is_signed = encoding == NonSemanticShaderDebugInfo100Signed,
              .scalars = 1};
    }
    case DEBUG_INFO(TypeQualifier):
      return Of(info_.Operand(node, 0));
    case DEBUG_INFO(Typedef):
      return Of(info_.Operand(node, 1));
    case DEBUG_INFO(TypeVector):
      return Sequence(Op::OpTypeVector, Of(info_.Operand(node, 0)), info_.Number(node, 1));
    case DEBUG_INFO(TypeMatrix): {
      const Type& row = Of(info_.Operand(node, 0));
      return Sequence(row.element ? Op::OpTypeMatrix : Op::OpTypeArray, row, info_.Number(node, 1));
    }
    case DEBUG_INFO(TypeArray): {
      const Type* type = &Of(info_.Operand(node, 0));
      for (size_t i = info_.OperandCount(node); i-- > 1;)
        type = &Keep(Sequence(Op::OpTypeArray, *type, info_.Number(node, i)));
      return *type;
    }
    case DEBUG_INFO(TypeComposite): {
      constexpr size_t kFirstMember = 9;
      Type type = {.opcode = Op::OpTypeStruct, .name = info_.Text(node, 0).ltrim('@').str()};
      for (size_t i = kFirstMember; i < info_.OperandCount(node); ++i) {
        const Id member = info_.Operand(node, i);
        if (info_.KindOf(member) != DEBUG_INFO(TypeMember)) continue;
        type.members.push_back({.name = info_.Text(member, 0).str(),
                                .type = &Of(info_.Operand(member, 1)),
                                .first_scalar = type.scalars});
        type.scalars += type.members.back().type->scalars;
      }
      return type;
    }
    default:
      return {};
  }
}

}  // namespace weft::debugger
