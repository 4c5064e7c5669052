#include "passes/select_instructions/types.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/relaxed.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::selection {
namespace {

using Kind = DeclaredType::Kind;
using spv::StorageClass;

// SPIR-V's limits on the nesting of structs and on their members.
constexpr unsigned kMaxDepth = 255;
constexpr unsigned kMaxMembers = 16383;

bool IsMatrixSide(uint64_t count) { return count >= 2 && count <= 4; }

spirv::Instruction NameOf(llvm::StringRef name, std::optional<unsigned> member) {
  spirv::Instruction result = {.opcode = member ? Op::OpMemberName : Op::OpName, .operands = {0}};
  if (member) result.operands.push_back(*member);
  spirv::AppendString(result.operands, name);
  return result;
}

// What DXC calls the type of a descriptor; empty for any other type.
std::string OpaqueName(Op opcode, llvm::ArrayRef<uint32_t> operands) {
  if (opcode == Op::OpTypeSampler) return "type.sampler";
  if (opcode == Op::OpTypeSampledImage) return "type.sampled.image";
  if (opcode == Op::OpTypeAccelerationStructureKHR) return "accelerationStructureNV";
  constexpr const char* kDimensions[] = {"1d", "2d", "3d", "cube", "rect", "buffer", "subpass"};
  if (opcode != Op::OpTypeImage || operands.size() < 4 || operands[1] >= std::size(kDimensions)) {
    return "";
  }
  return std::string("type.") + kDimensions[operands[1]] + ".image" +
         (operands[3] != 0 ? ".array" : "");
}

// A vector of one component is that component.
llvm::Type* Unwrapped(llvm::Type* type) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr && vector->getNumElements() == 1 ? vector->getElementType() : type;
}

}  // namespace

const Type* Types::Make(Op opcode, llvm::ArrayRef<uint32_t> operands, Annotations annotations,
                        bool wrapper) {
  llvm::SmallVector<uint32_t, 32> key = {Word(opcode), wrapper,
                                         static_cast<uint32_t>(operands.size())};
  llvm::append_range(key, operands);
  for (const spirv::Instruction& annotation : annotations) {
    key.append({Word(annotation.opcode), static_cast<uint32_t>(annotation.operands.size())});
    llvm::append_range(key, annotation.operands);
  }
  const Type*& known = by_words_[AsKey(key)];
  if (known != nullptr) return known;

  Type& type = storage_.emplace_back();
  type.opcode = opcode;
  type.id = builder_.NewId(&type);
  type.wrapper = wrapper;
  Decode(type, operands, annotations);
  builder_.module()[Section::kGlobals].push_back(
      {.opcode = opcode, .result = type.id, .operands{operands.begin(), operands.end()}});
  if (const std::string name = OpaqueName(opcode, operands); !name.empty()) {
    annotations.push_back(NameOf(name, std::nullopt));
  }
  Annotate(builder_, type.id, std::move(annotations));
  return known = &type;
}

// Inline SPIR-V may spell any type with any operands, so a malformed one is left opaque.
void Types::Decode(Type& type, llvm::ArrayRef<uint32_t> operands, const Annotations& annotations) {
  const auto word = [&](size_t index) { return index < operands.size() ? operands[index] : 0; };
  const auto facts = [&](size_t index) {
    return builder_.facts(word(index) < type.id ? word(index) : 0);
  };
  const auto part = [&](size_t index) -> const Type* {
    const Type* found = facts(index).type;
    if (found != nullptr && found->id == word(index)) return found;
    type.opcode = Op::OpNop;
    return &type;
  };
  switch (type.opcode) {
    case Op::OpTypeInt:
      type.is_signed = word(1) != 0;
      [[fallthrough]];
    case Op::OpTypeFloat:
      type.width = word(0);
      break;
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
      type.count = word(1);
      type.element = part(0);
      break;
    case Op::OpTypeArray:
      if (auto* length = llvm::dyn_cast_or_null<llvm::ConstantInt>(facts(1).constant)) {
        type.count = length->getLimitedValue(UINT32_MAX);
      }
      [[fallthrough]];
    case Op::OpTypeRuntimeArray:
    case Op::OpTypeCooperativeMatrixKHR:
    case Op::OpTypeImage:
    case Op::OpTypeSampledImage:
      type.element = part(0);
      break;
    case Op::OpTypeNodePayloadArrayAMDX:  // it is indexed as any other
      type.opcode = Op::OpTypeRuntimeArray;
      type.element = part(0);
      break;
    case Op::OpTypePointer:
      type.storage = static_cast<StorageClass>(word(0));
      type.element = part(1);
      break;
    case Op::OpTypeStruct:
      type.count = operands.size();
      for (size_t i = 0; i < operands.size(); ++i) type.members.push_back(part(i));
      break;
    default:
      break;
  }
  for (const spirv::Instruction& annotation : annotations) {
    if (annotation.opcode == Op::OpDecorate &&
        annotation.operands[1] == Word(spv::Decoration::ArrayStride)) {
      type.stride = spirv::OperandAt(annotation, 2);
    } else if (annotation.opcode == Op::OpMemberDecorate &&
               annotation.operands[2] == Word(spv::Decoration::Offset)) {
      type.offsets.resize(type.count);
      type.offsets[annotation.operands[1]] = spirv::OperandAt(annotation, 3);
    }
  }
}

const Type* Types::Int(uint32_t width, bool is_signed) {
  return Make(Op::OpTypeInt, {width, is_signed && !builder_.kernel()});
}

const Type* Types::Vector(const Type* scalar, uint32_t count) {
  if (count == 1) return scalar;
  const bool may_be_long =
      builder_.kernel()
          ? count == 8 || count == 16
          : count <= layout::kMaxLongVector && layout::KeepsLongVectors(builder_.unit().options);
  if (!IsMatrixSide(count) && !may_be_long) {
    return Unsupported("SPIR-V has no vector of " + llvm::Twine(count) + " components");
  }
  return Make(Op::OpTypeVector, {scalar->id, count});
}

const Type* Types::Array(const Type* element, uint64_t count, Annotations annotations) {
  if (count > UINT32_MAX) return Unsupported("an array may have at most 4294967295 elements");
  if (count == 0) return Make(Op::OpTypeRuntimeArray, {element->id}, std::move(annotations));
  return Make(Op::OpTypeArray, {element->id, Uint(count)}, std::move(annotations));
}

const Type* Types::Struct(llvm::ArrayRef<const Type*> members) {
  Words operands;
  for (const Type* member : members) operands.push_back(member->id);
  return Make(Op::OpTypeStruct, operands);
}

const Type* Types::Pointer(StorageClass storage, const Type* pointee) {
  return Make(Op::OpTypePointer, {Word(storage), pointee->id});
}

const Type* Types::UntypedPointer(StorageClass storage, const Type* pointee) {
  const Type* pointer = Make(Op::OpTypeUntypedPointerKHR, {Word(storage)});
  const Type*& view = untyped_[{pointer, pointee}];
  if (view == nullptr) {
    Type& type = storage_.emplace_back(*pointer);
    type.opcode = Op::OpTypePointer;
    type.storage = storage;
    type.element = pointee;
    type.untyped = true;
    view = &type;
  }
  return view;
}

const Type* Types::DescriptorArray(const Type* descriptor, Id stride) {
  return Array(descriptor, 0,
               {{.opcode = Op::OpDecorateId,
                 .operands = {0, Word(spv::Decoration::ArrayStrideIdEXT), stride}}});
}

const Type* Types::TriangleCorners() { return Array(Vector(Make(Op::OpTypeFloat, {32}), 3), 3); }

const Type* Types::Function(const Type* result, llvm::ArrayRef<const Type*> parameters) {
  Words operands = {result->id};
  for (const Type* parameter : parameters) operands.push_back(parameter->id);
  return Make(Op::OpTypeFunction, operands);
}

const Type* Types::WithSign(const Type* type, bool is_signed) {
  if (type->Is(Op::OpTypeArray)) {
    const Type* element = WithSign(type->element, is_signed);
    return element != type->element ? Array(element, type->count) : type;
  }
  const Type* scalar = type->Scalar();
  if (!scalar->Is(Op::OpTypeInt) || scalar->is_signed == is_signed) return type;
  return Vector(Int(scalar->width, is_signed), type->Lanes());
}

const Type* Types::Unsupported(const llvm::Twine& message) {
  builder_.Fail(message);
  return Int(32);
}

StorageClass Types::Storage(unsigned address_space, StorageClass unnumbered) {
  // The numbering of Clang and of LLVM's own SPIR-V target.
  constexpr std::pair<unsigned, StorageClass> kSpaces[] = {
      {1, StorageClass::CrossWorkgroup}, {2, StorageClass::UniformConstant},
      {3, StorageClass::Workgroup},      {4, StorageClass::Generic},
      {7, StorageClass::Input},          {8, StorageClass::Output},
      {10, StorageClass::Private},       {11, StorageClass::StorageBuffer},
      {12, StorageClass::Uniform},       {13, StorageClass::PushConstant}};
  if (address_space == 0) return unnumbered;
  // Those parts of global memory that are the device's and the host's.
  if (builder_.kernel() && (address_space == 5 || address_space == 6))
    return StorageClass::CrossWorkgroup;
  for (const auto& [number, storage] : kSpaces) {
    if (number == address_space) return storage;
  }
  builder_.Fail("address space " + llvm::Twine(address_space) + " has no SPIR-V storage class");
  return unnumbered;
}

template <typename Key, typename Maker>
const Type* Types::Cached(Key* key, Maker make) {
  if (const Type* known = by_source_.lookup(key)) return known;
  if (depth_ > kMaxDepth) {
    return Unsupported("SPIR-V allows types to nest " + llvm::Twine(kMaxDepth) + " deep at most");
  }
  ++depth_;
  const Type* type = make();
  --depth_;
  return by_source_[key] = type;
}

const Type* Types::Plain(llvm::Type* type) {
  return Cached(type, [&] { return MakePlain(type); });
}

const Type* Types::MakePlain(llvm::Type* type) {
  switch (type->getTypeID()) {
    case llvm::Type::VoidTyID:
      return Void();
    case llvm::Type::IntegerTyID: {
      const unsigned width = type->getIntegerBitWidth();
      if (width == 1) return Bool();
      if (width == 8 || width == 16 || width == 32 || width == 64) return Int(width);
      break;
    }
    case llvm::Type::HalfTyID:
    case llvm::Type::FloatTyID:
    case llvm::Type::DoubleTyID:
      return Make(Op::OpTypeFloat, {type->getScalarSizeInBits()});
    case llvm::Type::FixedVectorTyID:
      if (type->isPtrOrPtrVectorTy()) break;
      return Vector(Plain(type->getScalarType()),
                    llvm::cast<llvm::FixedVectorType>(type)->getNumElements());
    case llvm::Type::ArrayTyID:
      return PlainArray(llvm::cast<llvm::ArrayType>(type));
    case llvm::Type::StructTyID:
      return PlainStruct(llvm::cast<llvm::StructType>(type));
    case llvm::Type::PointerTyID:
      if (!builder_.kernel()) {
        return Unsupported(
            "with logical addressing, a pointer cannot be chosen at run time, "
            "stored, returned or converted");
      }
      return Pointer(Storage(type->getPointerAddressSpace(), StorageClass::Function), Int(8));
    case llvm::Type::TargetExtTyID:
      return PlainExtension(llvm::cast<llvm::TargetExtType>(type));
    default:
      break;
  }
  return Unsupported("SPIR-V has no type like '" + Describe(type) + "'");
}

const Type* Types::PlainArray(llvm::ArrayType* type) {
  const Type* element = Plain(type->getElementType());
  const uint64_t count = type->getNumElements();
  if (count == 0) return Unsupported("only a buffer can hold an array without a length");
  if (!builder_.kernel() && IsMatrixSide(count) && element->Is(Op::OpTypeVector) &&
      IsMatrixSide(element->count) && element->element->Is(Op::OpTypeFloat)) {
    return Make(Op::OpTypeMatrix, {element->id, static_cast<uint32_t>(count)});
  }
  return Array(element, count);
}

const Type* Types::PlainStruct(llvm::StructType* type) {
  if (IsHandleType(type)) {
    return Unsupported("cannot tell at compile time which resource this '" +
                       type->getName().split('.').second + "' is");
  }
  if (type->getNumElements() > kMaxMembers) {
    return Unsupported("SPIR-V allows a struct " + llvm::Twine(kMaxMembers) + " members at most");
  }
  Words members;
  for (llvm::Type* member : type->elements()) members.push_back(Plain(member)->id);
  Annotations annotations;
  if (builder_.kernel() && type->isPacked()) {
    annotations.push_back(
        {.opcode = Op::OpDecorate, .operands = {0, Word(spv::Decoration::CPacked)}});
  }
  return Make(Op::OpTypeStruct, members, std::move(annotations));
}

const Type* Types::PlainExtension(llvm::TargetExtType* type) {
  // A shader can only pass these on.
  const bool is_descriptor =
      llvm::is_contained({"spirv.Image", "spirv.SampledImage", "spirv.Sampler"}, type->getName());
  if (is_descriptor || (builder_.kernel() && type->getName() != "spirv.Type"))
    return KernelExtension(type);
  if (type->getName() != "spirv.Type" || type->getNumIntParameters() == 0) {
    return Unsupported("SPIR-V has no type like '" + Describe(type) + "'");
  }
  Words operands;
  for (llvm::Type* parameter : type->type_params()) {
    auto* special = llvm::dyn_cast<llvm::TargetExtType>(parameter);
    const llvm::StringRef name =
        special != nullptr && special->getNumIntParameters() == 1 ? special->getName() : "";
    if (name == "spirv.Literal") {
      operands.push_back(special->getIntParameter(0));
    } else if (name == "spirv.IntegralConstant" && special->getNumTypeParameters() == 1) {
      operands.push_back(Number(Plain(special->getTypeParameter(0)), special->getIntParameter(0)));
    } else {
      operands.push_back(Plain(parameter)->id);
    }
  }
  return Make(static_cast<Op>(type->getIntParameter(0)), operands);
}

// `spirv.Event` is OpTypeEvent, and so on. The operands are its types and then its integers; those
// of a sampled image are its image's.
const Type* Types::KernelExtension(llvm::TargetExtType* type) {
  llvm::StringRef name = type->getName();
  const spirv::Entry* grammar =
      name.consume_front("spirv.") ? spirv::FindOpcode(("OpType" + name).str()) : nullptr;
  const auto unknown = [&] {
    return Unsupported("SPIR-V has no type like '" + Describe(type) + "'");
  };
  if (grammar == nullptr) return unknown();
  const bool is_sampled = grammar->Opcode() == Op::OpTypeSampledImage;
  if (is_sampled) grammar = spirv::FindOpcode(Op::OpTypeImage);

  Words operands;
  for (llvm::Type* parameter : type->type_params()) operands.push_back(Plain(parameter)->id);
  const std::span<const spirv::Operand> kinds = grammar->Operands();
  for (const unsigned number : type->int_params()) {
    if (operands.size() >= kinds.size()) return unknown();
    const bool is_id = spirv::CategoryOf(kinds[operands.size()].kind) == spirv::Category::kId;
    operands.push_back(is_id ? Uint(number) : number);
  }
  if (operands.size() < kinds.size() &&
      kinds[operands.size()].quantifier == spirv::Quantifier::kOne) {
    return unknown();
  }
  const Type* made = Make(grammar->Opcode(), operands);
  return is_sampled ? SampledImage(made) : made;
}

const Type* Types::Declared(DeclaredType type) {
  return Cached(type.node(), [&] { return MakeDeclared(type); });
}

const Type* Types::MakeDeclared(DeclaredType type) {
  if (type.Is(Kind::kArray) && type.attributes().Has(Attr::kNodePayloads))
    return NodePayloads(type);
  Annotations annotations;
  CollectAnnotations(builder_, type.attributes(), std::nullopt, nullptr, annotations);
  switch (type.kind()) {
    case Kind::kVoid:
    case Kind::kBool:
    case Kind::kFloat:
      return Plain(type.ValueType());
    case Kind::kInt:
    case Kind::kUint:
      return Int(type.width(), type.Is(Kind::kInt));
    case Kind::kVector:
      return Vector(Declared(type.element()), type.count());
    case Kind::kMatrix: {
      const Type* scalar = Declared(type.element());
      if (type.count() == 1 || type.columns() == 1) {
        return Vector(scalar, type.count() * type.columns());
      }
      const Type* row = Vector(scalar, type.columns());
      if (scalar->Is(Op::OpTypeFloat)) return Make(Op::OpTypeMatrix, {row->id, type.count()});
      return Array(row, type.count(), std::move(annotations));
    }
    case Kind::kArray:
      return Array(Declared(type.element()), type.count(), std::move(annotations));
    case Kind::kStruct:
      return DeclaredStruct(type, std::move(annotations));
    case Kind::kPointer: {
      // What an address points to is said where it is followed.
      const Type* pointee = Declared(type.element());
      const bool usable =
          pointee->Is(Op::OpTypeStruct) ? !pointee->offsets.empty() : pointee->Scalar()->width != 0;
      return Pointer(StorageClass::PhysicalStorageBuffer, usable ? pointee : Int(32));
    }
    case Kind::kSpirv:
      return DeclaredInstruction(type, std::move(annotations));
    case Kind::kObject:
      break;
  }
  return Unsupported("'" + type.ToString() + "' cannot be used here");
}

const Type* Types::DeclaredStruct(DeclaredType type, Annotations annotations) {
  if (type.count() > kMaxMembers) {
    return Unsupported("SPIR-V allows a struct " + llvm::Twine(kMaxMembers) + " members at most");
  }
  if (!type.name().empty()) annotations.push_back(NameOf(type.name(), std::nullopt));
  annotations.reserve(annotations.size() + 2 * type.count());  // a name and an offset for each
  Words members;
  for (const Declaration field : type.fields()) {
    const unsigned index = members.size();
    members.push_back(Declared(field.type())->id);
    if (!field.name().empty()) annotations.push_back(NameOf(field.name(), index));
    CollectAnnotations(builder_, field.attributes(), index, nullptr, annotations);
    if (IsRelaxed(field.type()) &&
        !FindDecoration(field.attributes(), spv::Decoration::RelaxedPrecision)) {
      annotations.push_back({.opcode = Op::OpMemberDecorate,
                             .operands = {0, index, Word(spv::Decoration::RelaxedPrecision)}});
    }
  }
  return Make(Op::OpTypeStruct, members, std::move(annotations),
              type.attributes().Has(Attr::kWrapper));
}

// Its decorations take numbers, a node's name, and the global that has another such type.
const Type* Types::NodePayloads(DeclaredType type) {
  const auto id_of = [&](llvm::Constant* operand) -> Id {
    if (auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand))
      return Uint(number->getLimitedValue());
    auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(operand);
    if (text != nullptr && text->isString()) return Text(text->getAsString());
    auto* global = llvm::dyn_cast<llvm::GlobalVariable>(operand);
    const std::optional<Declaration> other = global ? Declaration::Of(*global) : std::nullopt;
    if (other && other->attributes().Has(Attr::kPointee)) return Declared(other->type())->id;
    return Unsupported(
               "the attributes of a node's input or output take no specialization constants")
        ->id;
  };
  Annotations annotations;
  CollectAnnotations(builder_, type.attributes(), std::nullopt, id_of, annotations);
  return Make(Op::OpTypeNodePayloadArrayAMDX, {Declared(type.element())->id},
              std::move(annotations));
}

const Type* Types::DeclaredInstruction(DeclaredType type, Annotations annotations) {
  const Attribute instruction = type.instruction();
  Words operands;
  for (unsigned i = 0; i < instruction.size(); ++i) {
    if (const std::optional<int64_t> literal = instruction.Int(i)) {
      operands.push_back(static_cast<uint32_t>(*literal));
      continue;
    }
    if (const std::optional<DeclaredType> operand = instruction.Type(i)) {
      operands.push_back(Declared(*operand)->id);
      continue;
    }
    auto* nested = llvm::dyn_cast_or_null<llvm::MDNode>(instruction.node()->getOperand(i + 1));
    auto* value = nested != nullptr && nested->getNumOperands() > 1
                      ? llvm::dyn_cast_or_null<llvm::ConstantInt>(Attribute(nested).Constant())
                      : nullptr;
    if (value == nullptr) return Unsupported("an operand of this SPIR-V type is not a constant");
    operands.push_back(Number(Plain(value->getType()), value->getLimitedValue()));
  }
  return Make(static_cast<Op>(type.count()), operands, std::move(annotations));
}

bool Types::Matches(const Type* stored, llvm::Type* accessed) {
  accessed = Unwrapped(accessed);
  if (accessed->isIntegerTy(1)) return stored->Is(Op::OpTypeBool) || stored->Is(Op::OpTypeInt);
  if (accessed->isIntegerTy()) {
    if (stored->Is(Op::OpTypePointer)) return accessed->isIntegerTy(64);
    return stored->Is(Op::OpTypeInt) && stored->width == accessed->getIntegerBitWidth();
  }
  if (accessed->isFloatingPointTy()) {
    return stored->Is(Op::OpTypeFloat) && stored->width == accessed->getScalarSizeInBits();
  }
  if (accessed->isTargetExtTy()) {
    // Its LLVM spelling has lost the layout and signedness of the types inside.
    return llvm::is_contained(llvm::cast<llvm::TargetExtType>(accessed)->int_params().take_front(),
                              Word(stored->opcode));
  }
  if (!stored->IsComposite()) return false;
  if (const auto known = matches_.find({stored, accessed}); known != matches_.end()) {
    return known->second;
  }

  bool matches = false;
  if (auto* record = llvm::dyn_cast<llvm::StructType>(accessed)) {
    const auto member = [&](const Type* a, llvm::Type* b) { return Matches(a, b); };
    matches = stored->Is(Op::OpTypeStruct) &&
              std::ranges::equal(stored->members, record->elements(), member);
  } else if (!stored->Is(Op::OpTypeStruct) && (accessed->isArrayTy() || accessed->isVectorTy())) {
    auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(accessed);
    const uint64_t count = vector != nullptr       ? vector->getNumElements()
                           : accessed->isArrayTy() ? accessed->getArrayNumElements()
                                                   : UINT64_MAX;
    const bool unbounded = stored->IsArray() && (count == 0 || stored->count == 0);
    matches = (count == stored->count || unbounded) &&
              Matches(stored->element, accessed->getContainedType(0));
  }
  return matches_[{stored, accessed}] = matches;
}

llvm::Type* Types::Shape(const Type* type) {
  llvm::LLVMContext& context = builder_.context();
  if (type->Is(Op::OpTypeBool)) return llvm::Type::getInt1Ty(context);
  if (type->Is(Op::OpTypePointer)) return llvm::Type::getInt64Ty(context);
  if (type->Is(Op::OpTypeInt) && type->width >= 8 && type->width <= 64) {
    return llvm::Type::getIntNTy(context, type->width);
  }
  if (type->Is(Op::OpTypeFloat)) {
    if (type->width == 16) return llvm::Type::getHalfTy(context);
    return type->width == 32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
  }
  if (!type->IsComposite()) return nullptr;
  if (const auto known = shapes_.find(type); known != shapes_.end()) return known->second;

  llvm::Type* shape = nullptr;
  if (type->Is(Op::OpTypeStruct)) {
    llvm::SmallVector<llvm::Type*, 8> members;
    for (const Type* member : type->members) members.push_back(Shape(member));
    if (!llvm::is_contained(members, nullptr)) shape = llvm::StructType::get(context, members);
  } else if (llvm::Type* element = Shape(type->element)) {
    if (!type->Is(Op::OpTypeVector)) {
      shape = llvm::ArrayType::get(element, type->count);
    } else if (type->count != 0 && llvm::VectorType::isValidElementType(element)) {
      shape = llvm::FixedVectorType::get(element, type->count);
    }
  }
  return shapes_[type] = shape;
}

Id Types::Number(const Type* type, uint64_t bits) {
  if (type->Is(Op::OpTypeBool)) {
    const Id id =
        builder_.InternGlobal(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type, {});
    builder_.facts(id).constant = llvm::ConstantInt::getBool(builder_.context(), bits != 0);
    return id;
  }
  const unsigned width = std::clamp(type->width, 1U, 64U);
  bits &= llvm::maskTrailingOnes<uint64_t>(width);
  const uint64_t extended = type->is_signed ? llvm::SignExtend64(bits, width) : bits;
  const uint32_t words[] = {llvm::Lo_32(extended), llvm::Hi_32(extended)};
  const Id id =
      builder_.InternGlobal(Op::OpConstant, type, llvm::ArrayRef(words, width > 32 ? 2 : 1));
  if (type->Is(Op::OpTypeInt) && builder_.facts(id).constant == nullptr) {
    builder_.facts(id).constant =
        llvm::ConstantInt::get(builder_.context(), llvm::APInt(width, bits));
  }
  return id;
}

Id Types::Text(llvm::StringRef text) {
  Words words;
  spirv::AppendString(words, text);
  return Make(Op::OpConstantStringAMDX, words)->id;
}

Id Types::Uint(uint32_t value) {
  return Number(Plain(llvm::Type::getInt32Ty(builder_.context())), value);
}

}  // namespace weft::selection
