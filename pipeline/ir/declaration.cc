// The nodes behind the views:
//
//   attribute    !{name, arguments...}
//   attributes   !{attribute...}
//   type         !{kind, attributes, count, element, extra, fields...}
//   declaration  !{name, type, attributes, file, line, column, parameters...}
//
// A type's `extra` is its name, its column count, or its SPIR-V operands.

#include "pipeline/ir/declaration.h"

#include <algorithm>
#include <array>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/SaveAndRestore.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

using Kind = DeclaredType::Kind;
using Operands = llvm::SmallVector<llvm::Metadata*, 12>;

enum TypeOperand : uint8_t { kKind, kTypeAttributes, kCount, kElement, kExtra, kFields };
enum DeclarationOperand : uint8_t { kName, kType, kAttributes, kFile, kLine, kColumn, kParameters };

constexpr std::array<llvm::StringLiteral, 12> kKindNames = {"void",   "bool",   "int",     "uint",
                                                            "float",  "vector", "matrix",  "array",
                                                            "struct", "object", "pointer", "spirv"};

// A name's length and first letter are enough to tell its kind.
constexpr size_t KeyOfKind(llvm::StringRef name) { return (name.data()[0] + 8 * name.size()) % 64; }
constexpr std::array<Kind, 64> kKindsByKey = [] {
  std::array<Kind, 64> kinds = {};
  for (size_t i = 0; i < kKindNames.size(); ++i) kinds[KeyOfKind(kKindNames[i])] = Kind(i);
  return kinds;
}();
static_assert(std::ranges::count(kKindsByKey, Kind::kVoid) == 64 - (kKindNames.size() - 1) &&
              kKindsByKey[KeyOfKind(kKindNames[0])] == Kind::kVoid);

// The string that an attribute or a type starts with.
llvm::StringRef Head(const llvm::Metadata* node) {
  return llvm::cast<llvm::MDString>(llvm::cast<llvm::MDNode>(node)->getOperand(0))->getString();
}

llvm::Metadata* Number(llvm::LLVMContext& context, int64_t value) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(context), value));
}

llvm::Metadata* OperandOrNull(const llvm::MDNode* node, unsigned index) {
  return index < node->getNumOperands() ? node->getOperand(index).get() : nullptr;
}

std::optional<int64_t> NumberAt(const llvm::MDNode* node, unsigned index) {
  auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(OperandOrNull(node, index));
  if (number == nullptr) return std::nullopt;
  if (number->getBitWidth() == 1) return number->getZExtValue();
  return number->getValue().trySExtValue();
}

std::optional<llvm::StringRef> StringAt(const llvm::MDNode* node, unsigned index) {
  auto* text = llvm::dyn_cast_or_null<llvm::MDString>(OperandOrNull(node, index));
  return text != nullptr ? std::optional(text->getString()) : std::nullopt;
}

llvm::MDNode* NodeAt(const llvm::MDNode* node, unsigned index) {
  return llvm::dyn_cast_or_null<llvm::MDNode>(OperandOrNull(node, index));
}

llvm::MDNode* Replace(llvm::MDNode* node, unsigned index, llvm::Metadata* operand) {
  if (node->getOperand(index) == operand) return node;
  Operands operands(node->op_begin(), node->op_end());
  operands[index] = operand;
  return llvm::MDTuple::get(node->getContext(), operands);
}

llvm::SmallVector<Declaration, 8> DeclarationsFrom(const llvm::MDNode* node, unsigned first) {
  llvm::SmallVector<Declaration, 8> result;
  for (unsigned i = first; i < node->getNumOperands(); ++i) result.emplace_back(NodeAt(node, i));
  return result;
}

DeclaredType MakeType(llvm::LLVMContext& context, Kind kind, unsigned count,
                      llvm::Metadata* element = nullptr, llvm::Metadata* extra = nullptr,
                      llvm::ArrayRef<Declaration> fields = {}) {
  Operands operands = {llvm::MDString::get(context, kKindNames[static_cast<size_t>(kind)]),
                       Attributes::Get(context).node(), Number(context, count), element, extra};
  for (Declaration field : fields) operands.push_back(field.node());
  return DeclaredType(llvm::MDTuple::get(context, operands));
}

llvm::Type* VectorOrScalar(llvm::Type* element, unsigned count) {
  return count == 1 ? element : llvm::FixedVectorType::get(element, count);
}

// Checks shapes. The limit on depth also refuses a type that contains itself.
class ShapeChecker {
 public:
  bool IsDeclaration(const llvm::MDNode* node) {
    if (!IsTuple(node) || !StringAt(node, kName) || !StringAt(node, kFile) ||
        !NumberAt(node, kLine) || !NumberAt(node, kColumn)) {
      return false;
    }
    return IsType(NodeAt(node, kType)) && IsAttributes(NodeAt(node, kAttributes)) &&
           AreDeclarations(node, kParameters);
  }

  bool IsType(const llvm::MDNode* node) {
    if (!IsTuple(node) || node->getNumOperands() < kFields) return false;
    if (good_types_.contains(node)) return true;
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (depth_ > kMaxDepth) return false;
    const int64_t count = NumberAt(node, kCount).value_or(-1);
    const bool good = llvm::is_contained(kKindNames, StringAt(node, kKind).value_or("")) &&
                      count >= 0 && count <= UINT32_MAX &&
                      IsAttributes(NodeAt(node, kTypeAttributes)) && HasParts(node, count);
    if (good) good_types_.insert(node);
    return good;
  }

 private:
  static constexpr unsigned kMaxDepth = 1024;

  static bool IsTuple(const llvm::MDNode* node) { return node != nullptr && node->isUniqued(); }

  static bool IsAttribute(const llvm::MDNode* node) { return IsTuple(node) && StringAt(node, 0); }

  static bool IsAttributes(const llvm::MDNode* node) {
    return IsTuple(node) && llvm::all_of(node->operands(), [](const llvm::MDOperand& operand) {
             return IsAttribute(llvm::dyn_cast_or_null<llvm::MDNode>(operand.get()));
           });
  }

  bool AreDeclarations(const llvm::MDNode* node, unsigned first) {
    for (unsigned i = first; i < node->getNumOperands(); ++i) {
      if (!IsDeclaration(NodeAt(node, i))) return false;
    }
    return true;
  }

  // Of a SPIR-V type: numbers, constants and other types.
  bool AreOperands(const llvm::MDNode* instruction) {
    for (unsigned i = 1; i < instruction->getNumOperands(); ++i) {
      const llvm::MDNode* nested = NodeAt(instruction, i);
      if (nested != nullptr && nested->getNumOperands() >= kFields && !IsType(nested)) return false;
    }
    return true;
  }

  bool HasParts(const llvm::MDNode* node, int64_t count) {
    const DeclaredType type(const_cast<llvm::MDNode*>(node));
    const auto is_side = [](int64_t length) { return length >= 1 && length <= 1024; };
    const auto has_element = [&] { return IsType(NodeAt(node, kElement)); };
    switch (type.kind()) {
      case Kind::kVoid:
      case Kind::kBool:
        return true;
      case Kind::kInt:
      case Kind::kUint:
        return count == 8 || count == 16 || count == 32 || count == 64;
      case Kind::kFloat:
        return count == 16 || count == 32 || count == 64;
      case Kind::kVector:
        return is_side(count) && has_element() && type.element().IsScalar();
      case Kind::kMatrix:
        return is_side(count) && is_side(NumberAt(node, kExtra).value_or(0)) && has_element() &&
               type.element().IsScalar();
      case Kind::kArray:
        return has_element() && !type.element().Is(Kind::kVoid);
      case Kind::kPointer:
        return has_element();
      case Kind::kObject:
        return has_element() && type.object() != nullptr;
      case Kind::kStruct:
        return StringAt(node, kExtra) && count + kFields == node->getNumOperands() &&
               AreDeclarations(node, kFields);
      case Kind::kSpirv:
        return IsAttribute(NodeAt(node, kExtra)) && AreOperands(NodeAt(node, kExtra));
    }
    return false;
  }

  llvm::SmallDenseSet<const llvm::MDNode*, 8> good_types_;
  unsigned depth_ = 0;
};

// A struct that holds another twice, and so on, has exponentially many paths to its scalars.
using KnownStructs = llvm::SmallDenseMap<const llvm::MDNode*, llvm::Type*>;

llvm::Type* AggregateValueType(DeclaredType type, KnownStructs& known) {
  if (type.Is(Kind::kArray)) {
    return llvm::ArrayType::get(AggregateValueType(type.element(), known), type.count());
  }
  if (!type.Is(Kind::kStruct)) return type.ValueType();
  if (llvm::Type* found = known.lookup(type.node())) return found;
  llvm::SmallVector<llvm::Type*, 8> members;
  for (Declaration field : type.fields())
    members.push_back(AggregateValueType(field.type(), known));
  return known[type.node()] = llvm::StructType::get(type.context(), members);
}

// LLVM's own spelling of an arbitrary SPIR-V type.
llvm::Type* SpirvValueType(DeclaredType type) {
  constexpr unsigned kOpTypeInt = 21;
  constexpr unsigned kOpTypePointer = 32;
  llvm::LLVMContext& context = type.context();
  llvm::SmallVector<llvm::Type*, 8> operands;
  const Attribute instruction = type.instruction();
  const auto constant_type = [&](llvm::Type* of, uint64_t value) {
    return llvm::TargetExtType::get(context, "spirv.IntegralConstant", {of},
                                    {static_cast<unsigned>(value)});
  };
  for (unsigned i = 0; i < instruction.size(); ++i) {
    if (const std::optional<int64_t> literal = instruction.Int(i)) {
      operands.push_back(llvm::TargetExtType::get(context, "spirv.Literal", {},
                                                  {static_cast<unsigned>(*literal)}));
    } else if (const std::optional<DeclaredType> operand = instruction.Type(i)) {
      // What a pointer points to is the shader's own memory, which has no signedness.
      const bool keeps_sign = operand->Is(Kind::kInt) && type.count() != kOpTypePointer;
      operands.push_back(keeps_sign ? SpirvValueType(DeclaredType::Spirv(context, kOpTypeInt,
                                                                         {operand->width(), 1}))
                                    : operand->ValueType());
    } else if (const llvm::MDNode* nested = NodeAt(instruction.node(), i + 1)) {
      if (auto* value =
              llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(OperandOrNull(nested, 1))) {
        operands.push_back(constant_type(value->getType(), value->getLimitedValue()));
      }
    }
  }
  return llvm::TargetExtType::get(context, "spirv.Type", operands, {type.count(), 0, 0});
}

}  // namespace

llvm::Metadata* AttributeArgument::ToMetadata(llvm::LLVMContext& context) const {
  if (const auto* number = std::get_if<int64_t>(&value_)) return Number(context, *number);
  if (const auto* text = std::get_if<llvm::StringRef>(&value_)) {
    return llvm::MDString::get(context, *text);
  }
  return std::get<llvm::Metadata*>(value_);
}

Attribute Attribute::Get(llvm::LLVMContext& context, Attr id,
                         llvm::ArrayRef<AttributeArgument> arguments) {
  Operands operands = {llvm::MDString::get(context, RowOf(id).name)};
  for (const AttributeArgument& argument : arguments) {
    operands.push_back(argument.ToMetadata(context));
  }
  return Attribute(llvm::MDTuple::get(context, operands));
}

bool Attribute::Is(Attr id) const { return name() == RowOf(id).name; }

bool Attribute::IsAnyOf(std::initializer_list<Attr> ids) const {
  const llvm::StringRef own = name();
  return llvm::any_of(ids, [&](Attr id) { return own == RowOf(id).name; });
}

llvm::StringRef Attribute::name() const { return Head(node()); }

std::optional<int64_t> Attribute::Int(unsigned index) const { return NumberAt(node(), index + 1); }

std::optional<llvm::StringRef> Attribute::String(unsigned index) const {
  return StringAt(node(), index + 1);
}

std::optional<DeclaredType> Attribute::Type(unsigned index) const {
  llvm::MDNode* operand = NodeAt(node(), index + 1);
  return ShapeChecker().IsType(operand) ? std::optional(DeclaredType(operand)) : std::nullopt;
}

llvm::Constant* Attribute::Constant(unsigned index) const {
  return llvm::mdconst::dyn_extract_or_null<llvm::Constant>(OperandOrNull(node(), index + 1));
}

Attributes Attributes::Get(llvm::LLVMContext& context, llvm::ArrayRef<Attribute> attributes) {
  Operands operands;
  for (Attribute attribute : attributes) operands.push_back(attribute.node());
  return Attributes(llvm::MDTuple::get(context, operands));
}

llvm::SmallVector<Attribute, 4> Attributes::All() const {
  llvm::SmallVector<Attribute, 4> result;
  for (unsigned i = 0; i < node()->getNumOperands(); ++i) result.emplace_back(NodeAt(node(), i));
  return result;
}

llvm::SmallVector<Attribute, 4> Attributes::All(Attr id) const {
  llvm::SmallVector<Attribute, 4> result;
  for (const llvm::MDOperand& attribute : node()->operands()) {
    if (Head(attribute) == RowOf(id).name) result.emplace_back(llvm::cast<llvm::MDNode>(attribute));
  }
  return result;
}

std::optional<Attribute> Attributes::Find(Attr id) const {
  for (const llvm::MDOperand& attribute : node()->operands()) {
    if (Head(attribute) == RowOf(id).name) return Attribute(llvm::cast<llvm::MDNode>(attribute));
  }
  return std::nullopt;
}

std::optional<int64_t> Attributes::Int(Attr id) const {
  const std::optional<Attribute> attribute = Find(id);
  return attribute ? attribute->Int() : std::nullopt;
}

std::optional<llvm::StringRef> Attributes::String(Attr id) const {
  const std::optional<Attribute> attribute = Find(id);
  return attribute ? attribute->String() : std::nullopt;
}

Attributes Attributes::With(Attribute attribute) const {
  Operands operands(node()->op_begin(), node()->op_end());
  operands.push_back(attribute.node());
  return Attributes(llvm::MDTuple::get(context(), operands));
}

Attributes Attributes::With(Attr id, llvm::ArrayRef<AttributeArgument> arguments) const {
  return With(Attribute::Get(context(), id, arguments));
}

Attributes Attributes::Without(Attr id) const {
  llvm::SmallVector<Attribute, 4> all = All();
  llvm::erase_if(all, [&](Attribute attribute) { return attribute.Is(id); });
  return Get(context(), all);
}

DeclaredType DeclaredType::Scalar(llvm::LLVMContext& context, Kind kind, unsigned width) {
  return MakeType(context, kind, kind == Kind::kVoid || kind == Kind::kBool ? 0 : width);
}

DeclaredType DeclaredType::Vector(DeclaredType element, unsigned count) {
  return MakeType(element.context(), Kind::kVector, count, element.node());
}

DeclaredType DeclaredType::Matrix(DeclaredType element, unsigned rows, unsigned columns) {
  return MakeType(element.context(), Kind::kMatrix, rows, element.node(),
                  Number(element.context(), columns));
}

DeclaredType DeclaredType::Array(DeclaredType element, unsigned count) {
  return MakeType(element.context(), Kind::kArray, count, element.node());
}

DeclaredType DeclaredType::Struct(llvm::LLVMContext& context, llvm::StringRef name,
                                  llvm::ArrayRef<Declaration> fields) {
  return MakeType(context, Kind::kStruct, fields.size(), nullptr,
                  llvm::MDString::get(context, name), fields);
}

DeclaredType DeclaredType::Object(const ObjectKind& kind, DeclaredType element, unsigned count) {
  return MakeType(element.context(), Kind::kObject, count, element.node(),
                  llvm::MDString::get(element.context(), kind.name));
}

DeclaredType DeclaredType::Pointer(DeclaredType pointee, unsigned alignment) {
  return MakeType(pointee.context(), Kind::kPointer, alignment, pointee.node());
}

DeclaredType DeclaredType::Spirv(llvm::LLVMContext& context, unsigned opcode,
                                 llvm::ArrayRef<AttributeArgument> operands) {
  return MakeType(context, Kind::kSpirv, opcode, nullptr,
                  Attribute::Get(context, Attr::kOperands, operands).node());
}

Kind DeclaredType::kind() const { return kKindsByKey[KeyOfKind(Head(node()))]; }

unsigned DeclaredType::count() const { return NumberAt(node(), kCount).value_or(0); }
unsigned DeclaredType::columns() const { return NumberAt(node(), kExtra).value_or(0); }
DeclaredType DeclaredType::element() const { return DeclaredType(NodeAt(node(), kElement)); }
llvm::StringRef DeclaredType::name() const { return StringAt(node(), kExtra).value_or(""); }
Attribute DeclaredType::instruction() const { return Attribute(NodeAt(node(), kExtra)); }
Attributes DeclaredType::attributes() const { return Attributes(NodeAt(node(), kTypeAttributes)); }

const ObjectKind* DeclaredType::object() const {
  return Is(Kind::kObject) ? ObjectNamed(name()) : nullptr;
}

Declaration DeclaredType::field(unsigned index) const {
  return Declaration(NodeAt(node(), kFields + index));
}

llvm::SmallVector<Declaration, 8> DeclaredType::fields() const {
  return DeclarationsFrom(node(), kFields);
}

DeclaredType DeclaredType::WithAttributes(Attributes attributes) const {
  return DeclaredType(Replace(node(), kTypeAttributes, attributes.node()));
}

DeclaredType DeclaredType::WithElement(DeclaredType element) const {
  return DeclaredType(Replace(node(), kElement, element.node()));
}

DeclaredType DeclaredType::WithFields(llvm::ArrayRef<Declaration> fields) const {
  return Struct(context(), name(), fields).WithAttributes(attributes());
}

DeclaredType DeclaredType::Innermost() const {
  DeclaredType type = *this;
  while (type.Is(Kind::kArray)) type = type.element();
  return type;
}

llvm::Type* DeclaredType::ValueType() const {
  switch (kind()) {
    case Kind::kVoid:
      return llvm::Type::getVoidTy(context());
    case Kind::kBool:
      return llvm::Type::getInt1Ty(context());
    case Kind::kInt:
    case Kind::kUint:
      return llvm::Type::getIntNTy(context(), width());
    case Kind::kFloat:
      if (width() == 16) return llvm::Type::getHalfTy(context());
      return width() == 32 ? llvm::Type::getFloatTy(context()) : llvm::Type::getDoubleTy(context());
    case Kind::kVector:
      return VectorOrScalar(element().ValueType(), count());
    case Kind::kMatrix:
      if (count() == 1 || columns() == 1) {
        return VectorOrScalar(element().ValueType(), count() * columns());
      }
      return llvm::ArrayType::get(VectorOrScalar(element().ValueType(), columns()), count());
    case Kind::kArray:
    case Kind::kStruct: {
      KnownStructs known;
      return AggregateValueType(*this, known);
    }
    case Kind::kObject:
      if (object()->Is(ObjectKind::Class::kPatch))
        return llvm::ArrayType::get(element().ValueType(), count());
      if (object()->Is(ObjectKind::Class::kHitObject)) return llvm::Type::getInt32Ty(context());
      return HandleType(context(), ToString());
    case Kind::kPointer:
      return llvm::Type::getInt64Ty(context());
    case Kind::kSpirv:
      return SpirvValueType(*this);
  }
  return nullptr;
}

std::string DeclaredType::ToString() const {
  const std::string size = std::to_string(count());
  std::string kind_name = kKindNames[static_cast<size_t>(kind())].str();
  switch (kind()) {
    case Kind::kInt:
    case Kind::kUint:
    case Kind::kFloat:
      if (Is(Kind::kFloat) && width() == 64) return "double";
      return width() == 32 ? kind_name : kind_name + size + "_t";
    case Kind::kVector:
      return element().ToString() + size;
    case Kind::kMatrix:
      return element().ToString() + size + "x" + std::to_string(columns());
    case Kind::kArray: {
      std::string bounds;
      for (DeclaredType type = *this; type.Is(Kind::kArray); type = type.element()) {
        bounds += "[" + (type.count() == 0 ? "" : std::to_string(type.count())) + "]";
      }
      return Innermost().ToString() + bounds;
    }
    case Kind::kStruct:
      return name().str();
    case Kind::kObject:
      if (element().Is(Kind::kVoid)) return name().str();
      return name().str() + "<" + element().ToString() + ">";
    case Kind::kPointer:
      return "vk::BufferPointer<" + element().ToString() + ">";
    case Kind::kSpirv:
      return "vk::SpirvType<" + size + ">";
    default:
      return kind_name;
  }
}

Declaration Declaration::Get(llvm::StringRef name, DeclaredType type, Attributes attributes,
                             const Location& location, llvm::ArrayRef<Declaration> parameters) {
  llvm::LLVMContext& context = type.context();
  Operands operands = {llvm::MDString::get(context, name),
                       type.node(),
                       attributes.node(),
                       llvm::MDString::get(context, location.file),
                       Number(context, location.line),
                       Number(context, location.column)};
  for (Declaration parameter : parameters) operands.push_back(parameter.node());
  return Declaration(llvm::MDTuple::get(context, operands));
}

std::optional<Declaration> Declaration::Of(const llvm::GlobalObject& global) {
  llvm::MDNode* node = global.getMetadata(kDeclarationMetadata);
  return node != nullptr ? std::optional(Declaration(node)) : std::nullopt;
}

void Declaration::AttachTo(llvm::GlobalObject& global) const {
  global.setMetadata(kDeclarationMetadata, node());
}

llvm::StringRef Declaration::name() const { return StringAt(node(), kName).value_or(""); }
DeclaredType Declaration::type() const { return DeclaredType(NodeAt(node(), kType)); }
Attributes Declaration::attributes() const { return Attributes(NodeAt(node(), kAttributes)); }

Location Declaration::location() const {
  return {StringAt(node(), kFile).value_or("").str(),
          static_cast<unsigned>(NumberAt(node(), kLine).value_or(0)),
          static_cast<unsigned>(NumberAt(node(), kColumn).value_or(0))};
}

llvm::SmallVector<Declaration, 8> Declaration::parameters() const {
  return DeclarationsFrom(node(), kParameters);
}

Declaration Declaration::WithType(DeclaredType type) const {
  return Declaration(Replace(node(), kType, type.node()));
}

Declaration Declaration::WithAttributes(Attributes attributes) const {
  return Declaration(Replace(node(), kAttributes, attributes.node()));
}

Declaration Declaration::With(DeclaredType type, Attributes attributes) const {
  Operands operands(node()->op_begin(), node()->op_end());
  operands[kType] = type.node();
  operands[kAttributes] = attributes.node();
  return Declaration(llvm::MDTuple::get(context(), operands));
}

Declaration Declaration::With(Attr id, llvm::ArrayRef<AttributeArgument> arguments) const {
  return WithAttributes(attributes().With(id, arguments));
}

bool IsWellFormedDeclaration(const llvm::MDNode* node) {
  return ShapeChecker().IsDeclaration(node);
}

}  // namespace weft
