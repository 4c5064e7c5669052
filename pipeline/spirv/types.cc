#include "pipeline/spirv/types.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace weft::spirv {
namespace {

using spv::Decoration;
using spv::Op;

constexpr uint64_t kMaxSize = 0xFFFFFFFF;
constexpr uint32_t kMaxDepth = 1000;

void Repeat(Type& type, const Type& element, uint64_t count, uint64_t stride) {
  type.element = &element;
  type.count = static_cast<uint32_t>(std::min(count, kMaxSize));
  type.stride = static_cast<uint32_t>(std::max<uint64_t>(stride, 1));
  type.size = type.count * std::max<uint64_t>(type.stride, element.size);
  type.scalars = type.count * element.scalars;
  type.alignment = element.alignment;
  if (type.IsArray()) return;
  type.width = element.width;
  type.is_signed = element.is_signed;
}

uint64_t SizeOf(const Member& member) {
  const Type& type = *member.type;
  if (!type.Is(Op::OpTypeMatrix) || member.matrix_stride == 0) return type.size;
  const Place last = Place{&type, 0, member.Steps()}.Scalar(type.scalars - 1);
  return last.offset + last.type->size;
}

void ReadMembers(Type& type, const Instruction& it, const Types& types, const Annotations& notes) {
  for (uint32_t i = 0; i < it.operands.size(); ++i) {
    const Type& part = types[it.operands[i]];
    const uint32_t alignment = notes.Find(type.id, Decoration::CPacked) ? 1 : part.alignment;
    const Member member = {
        .name = std::string(notes.Name(type.id, i)),
        .type = &part,
        .offset = notes.Find(type.id, Decoration::Offset, i)
                      .value_or(llvm::alignTo(type.size, alignment)),
        .matrix_stride = notes.Find(type.id, Decoration::MatrixStride, i).value_or(0),
        .row_major = notes.Find(type.id, Decoration::RowMajor, i).has_value(),
        .first_scalar = type.scalars,
    };
    type.size = std::max(type.size, member.offset + SizeOf(member));
    type.scalars += member.type->scalars;
    type.alignment = std::max(type.alignment, alignment);
    type.members.push_back(member);
  }
  type.size = llvm::alignTo(type.size, type.alignment);
}

Type ReadType(const Instruction& it, const Types& types, const Definitions& definitions,
              const Annotations& notes, bool is_kernel, uint32_t address_bytes) {
  Type type = {.opcode = it.opcode, .id = it.result, .name = std::string(notes.Name(it.result))};
  const Type& first = types[OperandAt(it, 0)];
  const auto make_scalar = [&](uint32_t width) {
    type.width = width;
    type.size = width != 1 ? width / 8 : is_kernel ? 1 : 4;
    type.scalars = 1;
  };
  switch (it.opcode) {
    case Op::OpTypeVoid:
    case Op::OpTypeFunction:
      break;
    case Op::OpTypeBool:
      make_scalar(1);
      break;
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
      make_scalar(std::clamp(OperandAt(it, 0), 8U, 64U));
      type.is_signed = it.opcode == Op::OpTypeInt && OperandAt(it, 1) != 0;
      break;
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
      Repeat(type, first, OperandAt(it, 1), first.size);
      break;
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
      Repeat(type, first, definitions.Constant(OperandAt(it, 1)).value_or(0),
             notes.Find(it.result, Decoration::ArrayStride).value_or(first.size));
      break;
    case Op::OpTypeNodePayloadArrayAMDX:
      type.opcode = Op::OpTypeRuntimeArray;
      Repeat(type, first, 0, first.size);
      break;
    case Op::OpTypeStruct:
      ReadMembers(type, it, types, notes);
      break;
    case Op::OpTypeImage:
      type.image = {OperandAt<spv::Dim>(it, 1), OperandAt(it, 3) != 0, OperandAt(it, 4) != 0,
                    OperandAt(it, 5) == 2, OperandAt<spv::ImageFormat>(it, 6)};
      [[fallthrough]];
    case Op::OpTypeSampledImage:
      type.element = &first;
      [[fallthrough]];
    default:
      make_scalar(64);
      type.size = address_bytes;
  }
  if (is_kernel && type.width != 0)
    type.size = type.alignment = llvm::PowerOf2Ceil(std::max<uint64_t>(type.size, 1));
  return type;
}

}  // namespace

Annotations::Annotations(const Module& module) {
  for (const Section section : {Section::kNames, Section::kAnnotations}) {
    for (const Instruction& it : module[section]) {
      const bool on_member = it.opcode == Op::OpMemberName || it.opcode == Op::OpMemberDecorate ||
                             it.opcode == Op::OpMemberDecorateString;
      const Decoration decoration = section == Section::kNames
                                        ? Decoration::Max
                                        : OperandAt<Decoration>(it, on_member ? 2 : 1);
      annotations_.insert(
          {{OperandAt(it, 0), on_member ? OperandAt(it, 1) : kWhole, decoration}, &it});
    }
  }
}

const Instruction* Annotations::Get(Id id, uint32_t member, Decoration decoration) const {
  const auto found = annotations_.find({id, member, decoration});
  return found == annotations_.end() ? nullptr : found->second;
}

std::string_view Annotations::Name(Id id, uint32_t member) const {
  const Instruction* name = Get(id, member, Decoration::Max);
  return name ? StringAt(*name, member == kWhole ? 1 : 2) : "";
}

std::optional<uint32_t> Annotations::Find(Id id, Decoration decoration, uint32_t member) const {
  const Instruction* found = Get(id, member, decoration);
  if (!found) return std::nullopt;
  return OperandAt(*found, member == kWhole ? 2 : 3);
}

std::string_view Annotations::Text(Id id, Decoration decoration) const {
  const Instruction* found = Get(id, kWhole, decoration);
  return found ? StringAt(*found, 2) : "";
}

MatrixSteps Member::Steps() const {
  const auto stride = static_cast<uint16_t>(matrix_stride);
  const auto scalar = static_cast<uint16_t>(type->WithoutArrays().width / 8);
  return row_major && stride != 0 ? MatrixSteps{scalar, stride} : MatrixSteps{stride, 0};
}

const Type& Type::WithoutArrays() const {
  const Type* inner = this;
  while (inner->IsArray()) inner = inner->element;
  return *inner;
}

Place Place::Part(uint64_t index) const {
  if (type->Is(Op::OpTypeStruct)) {
    const Member& member = type->members[index];
    return {member.type, offset + member.offset, member.Steps()};
  }
  const uint32_t step = type->Is(Op::OpTypeMatrix)   ? steps.column
                        : type->Is(Op::OpTypeVector) ? steps.component
                                                     : 0;
  return {type->element, offset + index * (step != 0 ? step : type->stride), steps};
}

Place Place::Scalar(uint64_t index) const {
  Place place = *this;
  while (place.type->IsComposite()) {
    const Type& outer = *place.type;
    if (outer.Is(Op::OpTypeStruct)) {
      if (outer.members.empty()) break;
      const auto member =
          std::ranges::upper_bound(outer.members, index, {}, &Member::first_scalar) - 1;
      place = place.Part(member - outer.members.begin());
      index -= member->first_scalar;
    } else {
      const uint64_t each = std::max<uint64_t>(outer.element->scalars, 1);
      place = place.Part(index / each);
      index %= each;
    }
  }
  return place;
}

llvm::Expected<Types> Types::Read(const Module& module, const Definitions& definitions,
                                  const Annotations& annotations) {
  Types types;
  types.Add({});
  types.indices_.resize(module.bound);
  std::vector<uint32_t> depths = {0};
  const bool is_kernel = llvm::any_of(module[Section::kMemoryModel], [](const Instruction& it) {
    return OperandAt(it, 1) == Word(spv::MemoryModel::OpenCL);
  });
  const bool is_narrow = llvm::any_of(module[Section::kMemoryModel], [](const Instruction& it) {
    return OperandAt(it, 0) == Word(spv::AddressingModel::Physical32);
  });
  // Pointers come first, since a struct may hold a pointer to itself.
  for (const bool pointers : {true, false}) {
    for (const Instruction& it : module[Section::kGlobals]) {
      if (it.result == 0 || it.type != 0 || pointers != (it.opcode == Op::OpTypePointer)) continue;
      const Type& type =
          types.Add(ReadType(it, types, definitions, annotations, is_kernel, is_narrow ? 4 : 8));
      const auto depth_of = [&](const Type* part) { return depths[types.indices_[part->id]]; };
      uint32_t depth = type.element ? depth_of(type.element) : 0;
      for (const Member& member : type.members) depth = std::max(depth, depth_of(member.type));
      if (type.size > kMaxSize || type.scalars > kMaxSize || depth >= kMaxDepth) {
        return llvm::createStringError("a type is larger than 4 GB or nested more than 1000 deep");
      }
      types.indices_[it.result] = static_cast<uint32_t>(depths.size());
      depths.push_back(depth + 1);
    }
  }
  for (const auto& type : types.types_) {
    if (type->Is(Op::OpTypePointer)) type->element = &types[OperandAt(definitions[type->id], 1)];
  }
  return types;
}

const Type& Types::operator[](Id id) const {
  return *types_[id < indices_.size() ? indices_[id] : 0];
}

Type& Types::Add(Type type) {
  return *types_.emplace_back(std::make_unique<Type>(std::move(type)));
}

const Type& Types::VectorOf(const Type& scalar, uint32_t count) {
  Type& type = Add({.opcode = Op::OpTypeVector});
  Repeat(type, scalar, count, scalar.size);
  return type;
}

const Type& Types::RuntimeArrayOf(const Type& element) {
  Type& type = Add({.opcode = Op::OpTypeRuntimeArray});
  Repeat(type, element, 0, element.size);
  return type;
}

const Type& Types::ImageOf(const Type& image, Op scalar, bool is_signed, bool is_depth) {
  Type& type = Add(image);
  type.element = &Add({.opcode = scalar,
                       .width = 32,
                       .is_signed = is_signed,
                       .size = 4,
                       .scalars = 1,
                       .alignment = 4});
  if (is_depth) type.image.format = spv::ImageFormat::R32f;
  return type;
}

}  // namespace weft::spirv
