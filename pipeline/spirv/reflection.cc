#include "pipeline/spirv/reflection.h"

#include <string_view>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/spirv/heaps.h"
#include "pipeline/spirv/operands.h"

namespace weft::spirv {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

struct SystemValue {
  BuiltIn built_in;
  char semantic[28];
};

constexpr SystemValue kSystemValues[] = {
    {BuiltIn::Position, "SV_Position"},
    {BuiltIn::FragCoord, "SV_Position"},
    {BuiltIn::ClipDistance, "SV_ClipDistance"},
    {BuiltIn::CullDistance, "SV_CullDistance"},
    {BuiltIn::VertexIndex, "SV_VertexID"},
    {BuiltIn::InstanceIndex, "SV_InstanceID"},
    {BuiltIn::PrimitiveId, "SV_PrimitiveID"},
    {BuiltIn::Layer, "SV_RenderTargetArrayIndex"},
    {BuiltIn::ViewportIndex, "SV_ViewportArrayIndex"},
    {BuiltIn::TessLevelOuter, "SV_TessFactor"},
    {BuiltIn::TessLevelInner, "SV_InsideTessFactor"},
    {BuiltIn::TessCoord, "SV_DomainLocation"},
    {BuiltIn::FrontFacing, "SV_IsFrontFace"},
    {BuiltIn::SampleId, "SV_SampleIndex"},
    {BuiltIn::SampleMask, "SV_Coverage"},
    {BuiltIn::FullyCoveredEXT, "SV_InnerCoverage"},
    {BuiltIn::FragDepth, "SV_Depth"},
    {BuiltIn::FragStencilRefEXT, "SV_StencilRef"},
    {BuiltIn::BaryCoordKHR, "SV_Barycentrics"},
    {BuiltIn::BaryCoordNoPerspKHR, "SV_Barycentrics"},
    {BuiltIn::ShadingRateKHR, "SV_ShadingRate"},
    {BuiltIn::PrimitiveShadingRateKHR, "SV_ShadingRate"},
    {BuiltIn::CullPrimitiveEXT, "SV_CullPrimitive"},
    {BuiltIn::ViewIndex, "SV_ViewID"},
    {BuiltIn::GlobalInvocationId, "SV_DispatchThreadID"},
    {BuiltIn::WorkgroupId, "SV_GroupID"},
    {BuiltIn::LocalInvocationId, "SV_GroupThreadID"},
    {BuiltIn::LocalInvocationIndex, "SV_GroupIndex"},
};

VariableKind ImageKind(const ImageTraits& image, VariableKind sampled) {
  using enum VariableKind;
  if (image.dim == spv::Dim::SubpassData) return kInputAttachment;
  if (image.dim == spv::Dim::Buffer)
    return image.storage ? kStorageTexelBuffer : kUniformTexelBuffer;
  return image.storage ? kStorageImage : sampled;
}

class Reader {
 public:
  Reader(const Definitions& definitions, const Annotations& notes, const Types& types)
      : definitions_(definitions), notes_(notes), types_(types) {}

  EntryPoint ReadEntryPoint(const Instruction& it, llvm::ArrayRef<Instruction> modes) const {
    EntryPoint entry = {.name = std::string(StringAt(it, 2)),
                        .model = OperandAt<spv::ExecutionModel>(it, 0),
                        .function = OperandAt(it, 1)};
    for (size_t i = 2 + StringWords(entry.name); i < it.operands.size(); ++i) {
      entry.interface.push_back(it.operands[i]);
    }
    for (const Instruction& mode : modes) {
      if (OperandAt(mode, 0) != entry.function) continue;
      const auto kind = entry.modes.emplace_back(OperandAt<spv::ExecutionMode>(mode, 1));
      if (kind != spv::ExecutionMode::LocalSize && kind != spv::ExecutionMode::LocalSizeId)
        continue;
      for (auto [i, size] : llvm::enumerate(entry.workgroup_size.emplace())) {
        size = OperandAt(mode, 2 + i);
        if (kind == spv::ExecutionMode::LocalSizeId) size = definitions_.Constant(size).value_or(0);
      }
    }
    return entry;
  }

  std::optional<Variable> ReadVariable(const Instruction& it) const {
    Variable variable = {
        .id = it.result, .name = std::string(notes_.Name(it.result)), .type = &types_[it.type]};
    if (const auto id = notes_.Find(it.result, Decoration::SpecId)) {
      variable.kind = VariableKind::kSpecializationConstant;
      variable.constant_id = *id;
      variable.default_bits = definitions_.Constant(it.result).value_or(0);
      return variable;
    }
    if (it.opcode != Op::OpVariable || !variable.type->Is(Op::OpTypePointer)) return std::nullopt;
    variable.type = variable.type->element;
    const auto kind = KindOf(OperandAt<StorageClass>(it, 0), variable.type->WithoutArrays());
    if (!kind) return std::nullopt;
    variable.kind = *kind;
    if (variable.IsDescriptor()) ReadDescriptor(variable);
    if (kind == VariableKind::kInput || kind == VariableKind::kOutput) ReadStageVariable(variable);
    return variable;
  }

  // A variable for each type that is taken from a heap.
  void ReadHeaps(llvm::ArrayRef<Instruction> code, std::vector<Variable>& variables) const {
    llvm::DenseSet<Id> seen;
    for (const Instruction& it : code) {
      const std::optional<HeapAccess> access = AsHeapAccess(it, definitions_);
      if (!access || !seen.insert(access->type).second) continue;
      const std::optional<uint32_t> heap = notes_.Find(access->heap, Decoration::BuiltIn);
      const std::optional<VariableKind> kind = KindOf(access->storage, types_[access->type]);
      if (!heap || !kind) continue;
      const bool holds_samplers = *heap == Word(BuiltIn::SamplerHeapEXT);
      Variable& variable = variables.emplace_back(
          Variable{.id = access->type,
                   .name = holds_samplers ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap",
                   .kind = *kind,
                   .type = &types_[access->type],
                   .count = 0,
                   .heap = static_cast<BuiltIn>(*heap)});
      ReadDescriptor(variable);
    }
  }

 private:
  std::optional<VariableKind> KindOf(StorageClass storage, const Type& type) const {
    using enum VariableKind;
    switch (storage) {
      case StorageClass::Input:
        return kInput;
      case StorageClass::Output:
        return kOutput;
      case StorageClass::PushConstant:
        return kPushConstant;
      case StorageClass::ShaderRecordBufferKHR:
        return kShaderRecord;
      case StorageClass::StorageBuffer:
        return kStorageBuffer;
      case StorageClass::Uniform:
        return notes_.Find(type.id, Decoration::BufferBlock) ? kStorageBuffer : kUniformBuffer;
      case StorageClass::UniformConstant:
        if (type.Is(Op::OpTypeSampler)) return kSampler;
        if (type.Is(Op::OpTypeImage)) return ImageKind(type.image, kSampledImage);
        if (type.Is(Op::OpTypeSampledImage))
          return ImageKind(type.element->image, kCombinedImageSampler);
        if (type.Is(Op::OpTypeAccelerationStructureKHR)) return kAccelerationStructure;
        return std::nullopt;
      default:
        return std::nullopt;
    }
  }

  void ReadDescriptor(Variable& variable) const {
    for (; variable.type->IsArray(); variable.type = variable.type->element) {
      variable.count *= variable.type->count;
    }
    variable.set = notes_.Find(variable.id, Decoration::DescriptorSet).value_or(0);
    variable.binding = notes_.Find(variable.id, Decoration::Binding).value_or(0);
    variable.input_attachment_index = notes_.Find(variable.id, Decoration::InputAttachmentIndex);
    using enum VariableKind;
    variable.writable =
        llvm::is_contained({kStorageBuffer, kStorageImage, kStorageTexelBuffer}, variable.kind) &&
        !notes_.Find(variable.id, Decoration::NonWritable) &&
        !notes_.Find(variable.type->id, Decoration::NonWritable, /*member=*/0);
  }

  void ReadStageVariable(Variable& variable) const {
    if (const auto built_in = notes_.Find(variable.id, Decoration::BuiltIn)) {
      variable.built_in = static_cast<BuiltIn>(*built_in);
    }
    variable.writable = variable.kind == VariableKind::kOutput;
    variable.location = notes_.Find(variable.id, Decoration::Location);
    variable.component = notes_.Find(variable.id, Decoration::Component).value_or(0);
    variable.index = notes_.Find(variable.id, Decoration::Index).value_or(0);
    variable.semantic = SemanticOf(variable);
  }

  // Without -fspv-reflect, the name still has it.
  std::string_view SemanticOf(const Variable& variable) const {
    const std::string_view decorated = notes_.Text(variable.id, Decoration::UserSemantic);
    if (!decorated.empty()) return decorated;
    llvm::StringRef name = variable.name;
    if (name.consume_front("in.var.") || name.consume_front("out.var.")) {
      return {name.data(), name.size()};
    }
    const auto* row = std::ranges::find(kSystemValues, variable.built_in, &SystemValue::built_in);
    return row == std::end(kSystemValues) ? "" : row->semantic;
  }

  const Definitions& definitions_;
  const Annotations& notes_;
  const Types& types_;
};

}  // namespace

llvm::Expected<Reflection> Reflect(const Module& module) {
  const Definitions definitions(module);
  const Annotations notes(module);
  llvm::Expected<Types> types = Types::Read(module, definitions, notes);
  if (!types) return types.takeError();

  Reflection reflection = {.version = module.version, .types = std::move(*types)};
  for (const Instruction& it : module[Section::kCapabilities]) {
    reflection.capabilities.push_back(OperandAt<spv::Capability>(it, 0));
  }
  for (const Instruction& it : module[Section::kExtensions]) {
    reflection.extensions.emplace_back(StringAt(it, 0));
  }
  const Reader reader(definitions, notes, reflection.types);
  for (const Instruction& it : module[Section::kEntryPoints]) {
    reflection.entry_points.push_back(reader.ReadEntryPoint(it, module[Section::kExecutionModes]));
  }
  for (const Instruction& it : module[Section::kGlobals]) {
    if (auto variable = reader.ReadVariable(it))
      reflection.variables.push_back(std::move(*variable));
    if (notes.Find(it.result, Decoration::BuiltIn) != Word(BuiltIn::WorkgroupSize) ||
        it.opcode == Op::OpVariable) {
      continue;
    }
    // This constant overrides every entry point's execution mode.
    for (EntryPoint& entry : reflection.entry_points) {
      for (auto [i, size] : llvm::enumerate(entry.workgroup_size.emplace())) {
        size = definitions.Constant(OperandAt(it, i)).value_or(0);
      }
    }
  }
  if (llvm::is_contained(reflection.capabilities, spv::Capability::DescriptorHeapEXT))
    reader.ReadHeaps(module[Section::kFunctions], reflection.variables);
  if (llvm::is_contained(reflection.capabilities, spv::Capability::ShaderEnqueueAMDX))
    reflection.graph = ReadGraph(module, definitions, notes, reflection.types);
  return reflection;
}

}  // namespace weft::spirv
