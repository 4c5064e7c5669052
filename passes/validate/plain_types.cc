#include "passes/validate/plain_types.h"

#include <algorithm>
#include <limits>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace weft::validate {
namespace {

using spv::Capability;
using spv::Op;
using spv::StorageClass;
using Scalar = PlainType::Scalar;

// SPIR-V's limits.
constexpr uint16_t kMaxDepth = 255;
constexpr size_t kMaxMembers = 16383;

constexpr uint16_t kBlockBits = Marks::kBlock | Marks::kBufferBlock;
constexpr uint16_t kMatrixBits = Marks::kMatrixStride | Marks::kRowMajor | Marks::kColumnMajor;

bool ImpliesShader(Capability capability) {
  const spirv::Entry* entry =
      spirv::FindEnumerant(spirv::OperandKind::kCapability, spirv::Word(capability));
  return capability == Capability::Shader || entry == nullptr ||
         llvm::any_of(entry->Capabilities(), ImpliesShader);
}

}  // namespace

Dialect Dialect::Of(const Module& module) {
  Dialect dialect;
  for (const Instruction& it : module[Section::kCapabilities]) {
    const auto capability = OperandAt<Capability>(it, 0);
    dialect.is_shader = dialect.is_shader || ImpliesShader(capability);
    dialect.has_variable_pointers |= capability == Capability::VariablePointers ||
                                     capability == Capability::VariablePointersStorageBuffer;
    dialect.has_int8 |= capability == Capability::Int8;
    dialect.has_int16 |= capability == Capability::Int16;
    dialect.has_float16 |= capability == Capability::Float16;
  }
  for (const Instruction& it : module[Section::kMemoryModel]) {
    const auto model = OperandAt<spv::AddressingModel>(it, 0);
    dialect.has_addresses |=
        model == spv::AddressingModel::Physical32 || model == spv::AddressingModel::Physical64;
    dialect.has_device_addresses |= model == spv::AddressingModel::PhysicalStorageBuffer64;
  }
  return dialect;
}

// What is not plain yet counts as not plain, so each comes after its parts.
PlainTypes::PlainTypes(const Module& module, const Definitions& definitions, const Marks& marks,
                       const Dialect& dialect, spirv::BlockLayout layout)
    : definitions_(definitions),
      marks_(marks),
      dialect_(dialect),
      rules_{{layout, /*is_uniform=*/false}, {layout, /*is_uniform=*/true}},
      indices_(module.bound),
      proved_(module.bound) {
  types_.reserve(1 + llvm::count_if(module[Section::kGlobals],
                                    [](const Instruction& it) { return it.type == 0; }));
  types_.emplace_back();
  for (const Instruction& global : module[Section::kGlobals]) {
    if (global.result == 0 || marks.IsSingledOut(global.result)) continue;
    if (global.type != 0) {
      proved_[global.result] = ProvesConstant(global);
    } else if (const MaybeType type = ReadType(global); type && type->depth < kMaxDepth) {
      indices_[global.result] = types_.size();
      types_.push_back(*type);
      // Whether the module may have such numbers at all is left to the validator.
      proved_[global.result] = type->depth > 0;
    }
  }
}

std::optional<uint32_t> PlainTypes::Number(Id constant) const {
  const Instruction& it = definitions_[constant];
  const PlainType& type = (*this)[it.type];
  if (it.opcode != Op::OpConstant || !proved_[it.result] || !type.IsInteger() || type.width != 32) {
    return std::nullopt;
  }
  return it.operands[0];
}

PlainTypes::MaybeType PlainTypes::ReadType(const Instruction& type) {
  switch (type.opcode) {
    case Op::OpTypeBool:
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
      return ReadScalar(type);
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
      return ReadVectorOrMatrix(type);
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
      return ReadArray(type);
    case Op::OpTypeStruct:
      return ReadStruct(type);
    case Op::OpTypePointer:
      return ReadPointer(type);
    default:
      return std::nullopt;
  }
}

PlainTypes::MaybeType PlainTypes::AddLeaf(const Instruction& declaration, PlainType type) {
  if (leaves_.size() == std::numeric_limits<decltype(type.leaves)>::digits) return std::nullopt;
  type.opcode = declaration.opcode;
  type.leaves = 1U << leaves_.size();
  type.is_value = type.is_bare = true;
  leaves_.push_back(declaration.result);
  return type;
}

PlainTypes::MaybeType PlainTypes::ReadScalar(const Instruction& type) {
  if (type.opcode == Op::OpTypeBool) return AddLeaf(type, {.scalar = Scalar::kBool, .lanes = 1});
  const bool is_float = type.opcode == Op::OpTypeFloat;
  const uint32_t width = OperandAt(type, 0);
  const bool is_usable = width == 32 || width == 64 ||
                         (width == 16 && (is_float ? dialect_.has_float16 : dialect_.has_int16)) ||
                         (width == 8 && !is_float && dialect_.has_int8);
  // A float's second operand names another encoding.
  if (!is_usable || type.operands.size() != (is_float ? 1 : 2)) return std::nullopt;
  const Scalar scalar = is_float                ? Scalar::kFloat
                        : type.operands[1] != 0 ? Scalar::kSigned
                                                : Scalar::kUnsigned;
  return AddLeaf(type, {.scalar = scalar, .width = static_cast<uint8_t>(width), .lanes = 1});
}

PlainTypes::MaybeType PlainTypes::ReadVectorOrMatrix(const Instruction& type) const {
  const bool is_vector = type.opcode == Op::OpTypeVector;
  const uint32_t count = OperandAt(type, 1);
  PlainType plain = (*this)[OperandAt(type, 0)];
  if (count < 2 || count > 4 || (is_vector ? plain.lanes != 1 : !plain.Is(Op::OpTypeVector))) {
    return std::nullopt;
  }
  plain.opcode = type.opcode;
  plain.element = type.operands[0];
  plain.count = count;
  plain.lanes = is_vector ? count : 0;
  plain.has_matrix = !is_vector;
  if (!is_vector) plain.scalar = Scalar::kNone;
  return plain;
}

PlainTypes::MaybeType PlainTypes::ReadArray(const Instruction& type) const {
  const bool has_length = type.opcode == Op::OpTypeArray;
  if (!dialect_.is_shader && !has_length) return std::nullopt;
  if (type.operands.size() != (has_length ? 2 : 1)) return std::nullopt;
  const PlainType& element = (*this)[type.operands[0]];
  const uint32_t count = has_length ? Number(type.operands[1]).value_or(0) : 0;
  const bool has_stride = marks_[type.result] == Marks::kArrayStride;
  const bool is_of_blocks = element.Is(Op::OpTypeStruct) && element.block != 0;
  if ((has_length && static_cast<int32_t>(count) <= 0) || (has_stride && !dialect_.is_shader) ||
      (is_of_blocks ? has_stride : !element.is_value)) {
    return std::nullopt;
  }
  return PlainType{.opcode = type.opcode,
                   .element = type.operands[0],
                   .count = count,
                   .leaves = element.leaves,
                   .depth = static_cast<uint16_t>(element.depth + 1),
                   .is_value = has_length && !is_of_blocks,
                   .is_bare = has_length && !has_stride && element.is_bare,
                   .has_matrix = element.has_matrix,
                   .block = element.block};
}

PlainTypes::MaybeType PlainTypes::ReadStruct(const Instruction& type) {
  const uint16_t block = marks_[type.result];
  if (type.operands.empty()) {
    if (block != 0) return std::nullopt;
    return AddLeaf(type, {.extents = {rules_[kStorage].Close(BufferRules::Open()),
                                      rules_[kUniform].Close(BufferRules::Open())}});
  }
  if (type.operands.size() > kMaxMembers || block == kBlockBits) return std::nullopt;
  PlainType plain = {.opcode = type.opcode,
                     .count = static_cast<uint32_t>(type.operands.size()),
                     .members = type.operands.data(),
                     .is_value = true,
                     .is_bare = block == 0,
                     .block = block};
  for (const Id& id : type.operands) {
    const PlainType& member = (*this)[id];
    const bool is_tail =
        member.Is(Op::OpTypeRuntimeArray) && block != 0 && &id == &type.operands.back();
    if (member.block != 0 || !(member.is_value || is_tail)) return std::nullopt;
    plain.leaves |= member.leaves;
    plain.depth = std::max<uint16_t>(plain.depth, member.depth + 1);
    plain.is_value &= member.is_value;
    plain.is_bare &= member.is_bare;
    plain.has_matrix |= member.has_matrix;
  }
  const llvm::ArrayRef<Marks::Member> members = marks_.Members(type);
  if (!members.empty() && !dialect_.is_shader) return std::nullopt;
  const auto is_bare = [](const Marks::Member& it) { return (it.bits & ~Marks::kRelaxed) == 0; };
  plain.is_bare &= llvm::all_of(members, is_bare);
  if (plain.is_bare) return plain;
  if (!members.empty()) LayOut(plain, members);
  return plain.extents[kStorage].Fits() ? MaybeType(plain) : std::nullopt;
}

void PlainTypes::LayOut(PlainType& type, llvm::ArrayRef<Marks::Member> members) const {
  auto order = llvm::to_vector<64>(llvm::seq(type.count));
  const auto offset_of = [&](uint32_t index) { return members[index].offset; };
  if (!std::ranges::is_sorted(order, {}, offset_of)) std::ranges::stable_sort(order, {}, offset_of);
  // Nothing may lie after a runtime array.
  if (!type.is_value && order.back() != type.count - 1) return;
  for (const BufferKind kind : {kStorage, kUniform}) {
    Extent whole = BufferRules::Open();
    for (const uint32_t index : order) {
      const Marks::Member& member = members[index];
      if ((member.bits & Marks::kOffset) == 0) return;
      BufferRules::AddMember(whole, ExtentOf(type.members[index], member, kind), member.offset);
    }
    type.extents[kind] = rules_[kind].Close(whole);
    if (rules_[kStorage] == rules_[kUniform]) {
      type.extents[kUniform] = type.extents[kStorage];
      return;
    }
  }
}

Extent PlainTypes::ExtentOf(Id id, const Marks::Member& member, BufferKind kind) const {
  const PlainType& type = (*this)[id];
  const BufferRules& rules = rules_[kind];
  const uint16_t matrix_bits = member.bits & kMatrixBits;
  if (type.Is(Op::OpTypeArray) || type.Is(Op::OpTypeRuntimeArray)) {
    const Extent element = ExtentOf(type.element, member, kind);
    return rules.Array(element, type.count, marks_.ArrayStride(id));
  }
  if (type.Is(Op::OpTypeMatrix)) {
    const bool is_row_major = matrix_bits == (Marks::kMatrixStride | Marks::kRowMajor);
    if (!is_row_major && matrix_bits != (Marks::kMatrixStride | Marks::kColumnMajor)) return {};
    const uint32_t rows = (*this)[type.element].count;
    return rules.Matrix(type.width / 8, is_row_major ? rows : type.count,
                        is_row_major ? type.count : rows, member.matrix_stride, is_row_major);
  }
  if (matrix_bits != 0) return {};
  if (type.Is(Op::OpTypeStruct)) return type.extents[kind];
  if (type.Is(Op::OpTypePointer)) return rules.Vector(sizeof(uint64_t), 1);
  return type.width != 0 ? rules.Vector(type.width / 8, type.lanes) : Extent();
}

const PlainType& PlainTypes::WithoutArrays(const PlainType& type) const {
  const bool is_array = type.Is(Op::OpTypeArray) || type.Is(Op::OpTypeRuntimeArray);
  return is_array ? WithoutArrays((*this)[type.element]) : type;
}

PlainTypes::MaybeType PlainTypes::ReadPointer(const Instruction& type) {
  if (type.operands.size() != 2 || !dialect_.is_shader || dialect_.has_addresses ||
      dialect_.has_variable_pointers) {
    return std::nullopt;
  }
  const auto storage = static_cast<StorageClass>(type.operands[0]);
  if (storage == StorageClass::PhysicalStorageBuffer) return ReadDevicePointer(type);
  const PlainType& pointee = (*this)[type.operands[1]];
  const auto is_right = [&] {
    switch (storage) {
      case StorageClass::Function:
      case StorageClass::Private:
      case StorageClass::Workgroup:
      case StorageClass::TaskPayloadWorkgroupEXT:
      case StorageClass::HitAttributeKHR:
      case StorageClass::RayPayloadKHR:
      case StorageClass::IncomingRayPayloadKHR:
      case StorageClass::CallableDataKHR:
      case StorageClass::IncomingCallableDataKHR:
        return pointee.is_bare;
      case StorageClass::Uniform:
        return pointee.block != Marks::kBlock || WithoutArrays(pointee).extents[kUniform].Fits();
      case StorageClass::StorageBuffer:
      case StorageClass::PushConstant:
      case StorageClass::ShaderRecordBufferKHR:
        return true;
      default:
        return false;
    }
  };
  if (pointee.Is(Op::OpNop) || (pointee.Is(Op::OpTypePointer) && !pointee.is_value) ||
      !is_right()) {
    return std::nullopt;
  }
  return PlainType{.opcode = type.opcode,
                   .element = type.operands[1],
                   .storage = storage,
                   .depth = 1,
                   .block = pointee.block};
}

PlainTypes::MaybeType PlainTypes::ReadDevicePointer(const Instruction& type) {
  const Id pointee = type.operands[1];
  // There SPIRV-Tools takes the matrices of any struct inside for column-major.
  if ((*this)[pointee].Is(Op::OpTypeArray) && (*this)[pointee].has_matrix) return std::nullopt;
  if (!dialect_.has_device_addresses || !(*this)[pointee].is_value ||
      !ExtentOf(pointee, {}, kStorage).Fits()) {
    return std::nullopt;
  }
  MaybeType plain =
      first_device_pointer_ != 0
          ? (*this)[first_device_pointer_]
          : AddLeaf(type, {.storage = StorageClass::PhysicalStorageBuffer, .depth = 1});
  if (!plain) return std::nullopt;
  if (first_device_pointer_ == 0) first_device_pointer_ = type.result;
  plain->element = pointee;
  return plain;
}

bool PlainTypes::ProvesConstant(const Instruction& constant) const {
  const PlainType& type = (*this)[constant.type];
  if (constant.opcode == Op::OpConstant) {
    // Narrower ones have rules for the bits that they leave over.
    return type.lanes == 1 && type.width >= 32 && constant.operands.size() == type.width / 32U;
  }
  if (constant.opcode == Op::OpConstantNull) {
    // A pointer to device memory has no null, and any type of such a module may hold one.
    return type.is_value && constant.operands.empty() && !dialect_.has_device_addresses;
  }
  if (constant.opcode != Op::OpConstantComposite || !type.is_value || type.count == 0 ||
      constant.operands.size() != type.count) {
    return false;
  }
  return llvm::all_of(llvm::enumerate(constant.operands), [&](const auto& entry) {
    const Instruction& part = definitions_[entry.value()];
    return proved_[part.result] && part.type == type.Part(entry.index());
  });
}

}  // namespace weft::validate
