#include "passes/declare_capabilities/rules.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/spirv/operands.h"
#include "spirv/unified1/OpenCL.std.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::InstructionClass;
using spirv::OperandAt;
using spirv::OperandKind;
using spirv::Section;
using spv::Capability;
using spv::Op;
using spv::StorageClass;

struct Image {
  explicit Image(const Instruction& type)
      : dim(OperandAt<spv::Dim>(type, 1)),
        arrayed(OperandAt(type, 3) != 0),
        multisampled(OperandAt(type, 4) != 0),
        storage(OperandAt(type, 5) == 2 && dim != spv::Dim::SubpassData),
        format(OperandAt<spv::ImageFormat>(type, 6)) {}

  spv::Dim dim;
  bool arrayed;
  bool multisampled;
  bool storage;
  spv::ImageFormat format;
};

struct NarrowStorage {
  StorageClass storage;
  Capability for_8_bits;
  Capability for_16_bits;
};

constexpr NarrowStorage kNarrowStorage[] = {
    {StorageClass::StorageBuffer, Capability::StorageBuffer8BitAccess,
     Capability::StorageBuffer16BitAccess},
    {StorageClass::PhysicalStorageBuffer, Capability::StorageBuffer8BitAccess,
     Capability::StorageBuffer16BitAccess},
    {StorageClass::Uniform, Capability::UniformAndStorageBuffer8BitAccess,
     Capability::UniformAndStorageBuffer16BitAccess},
    {StorageClass::PushConstant, Capability::StoragePushConstant8,
     Capability::StoragePushConstant16},
    {StorageClass::Input, Capability::Int8, Capability::StorageInputOutput16},
    {StorageClass::Output, Capability::Int8, Capability::StorageInputOutput16},
};

// The grammar lists their extension as one of two that would do, where both are needed.
constexpr spv::ExecutionMode kEarlyAndLateModes[] = {
    spv::ExecutionMode::EarlyAndLateFragmentTestsAMD,
    spv::ExecutionMode::StencilRefUnchangedFrontAMD,
    spv::ExecutionMode::StencilRefGreaterFrontAMD,
    spv::ExecutionMode::StencilRefLessFrontAMD,
    spv::ExecutionMode::StencilRefUnchangedBackAMD,
    spv::ExecutionMode::StencilRefGreaterBackAMD,
    spv::ExecutionMode::StencilRefLessBackAMD,
};

// The extended instruction sets that come with an extension of their own name.
constexpr std::string_view kExtensionSets[] = {"SPV_AMD_gcn_shader", "SPV_AMD_shader_ballot",
                                               "SPV_AMD_shader_explicit_vertex_parameter",
                                               "SPV_AMD_shader_trinary_minmax"};

// Among the widths of the scalars in a type: one of them is a float of 16 bits.
constexpr uint32_t kHalf = 1;

class Collector {
 public:
  Collector(const spirv::Module& module, Requirements& requirements)
      : module_(module),
        definitions_(module),
        requirements_(requirements),
        is_shader_(requirements.Has(Capability::Shader)),
        widths_(module.bound) {}

  void Run() {
    for (const auto& section : llvm::drop_begin(module_.sections, size_t{2})) {
      for (const Instruction& instruction : section) {
        at_ = &instruction;
        const spirv::Entry* entry = spirv::FindOpcode(instruction.opcode);
        if (!entry) continue;
        Use(entry);
        if (entry->has_enumerants) VisitOperands();
        VisitOpcode(*entry);
        if (!is_shader_) VisitInKernel();
      }
    }
    for (const Instruction& entry_point : module_[Section::kEntryPoints])
      VisitInterface(entry_point);
    for (const Id id : non_uniform_) VisitNonUniform(id);
    if (half_ && !requirements_.Has(Capability::Float16)) {
      requirements_.Need(Capability::Float16Buffer, *half_);
    }
  }

 private:
  void Use(const spirv::Entry* entry) { requirements_.Use(entry, *at_); }
  void Need(Capability capability) { requirements_.Need(capability, *at_); }
  uint32_t Operand(size_t index) const { return OperandAt(*at_, index); }
  uint32_t ConstantOperand(size_t index) const {
    return static_cast<uint32_t>(definitions_.Constant(Operand(index)).value_or(0));
  }

  void UseBits(OperandKind kind, uint32_t mask) {
    for (; mask != 0; mask &= mask - 1) Use(spirv::FindEnumerant(kind, mask & -mask));
  }

  void VisitOperands() {
    spirv::ForEachOperand(*at_, definitions_, [&](OperandKind kind, size_t index) {
      if (kind == OperandKind::kIdRef || kind == OperandKind::kLiteralInteger) return;
      if (kind == OperandKind::kIdScope) {
        VisitScope(ConstantOperand(index));
      } else if (kind == OperandKind::kIdMemorySemantics) {
        if (is_shader_) UseBits(OperandKind::kMemorySemantics, ConstantOperand(index));
      } else if (spirv::CategoryOf(kind) == spirv::Category::kValueEnum) {
        Use(spirv::FindEnumerant(kind, Operand(index)));
      } else if (spirv::CategoryOf(kind) == spirv::Category::kBitEnum) {
        UseBits(kind, Operand(index));
      }
    });
  }

  void VisitScope(uint32_t scope) {
    Use(spirv::FindEnumerant(OperandKind::kScope, scope));
    if (scope == spirv::Word(spv::Scope::Device) && at_->opcode != Op::OpReadClockKHR &&
        requirements_.Has(Capability::VulkanMemoryModel)) {
      Need(Capability::VulkanMemoryModelDeviceScope);
    }
  }

  void VisitOpcode(const spirv::Entry& entry) {
    switch (entry.instruction_class) {
      case InstructionClass::kTypeDeclaration:
        return VisitType();
      case InstructionClass::kAtomic:
        return VisitAtomic();
      case InstructionClass::kNonUniform:
        // These list the capabilities of all their group operations.
        if (entry.Capabilities().size() > 1 &&
            Operand(1) <= spirv::Word(spv::GroupOperation::ExclusiveScan)) {
          Need(Capability::GroupNonUniformArithmetic);
        }
        return;
      default:
        break;
    }
    switch (at_->opcode) {
      case Op::OpExtInstImport:
        return VisitImport(spirv::StringAt(*at_, 0));
      case Op::OpExtInst:
        if (const auto set = spirv::FindExtendedSet(spirv::StringAt(definitions_[Operand(0)], 0))) {
          Use(spirv::FindExtended(*set, Operand(1)));
        }
        return;
      case Op::OpExecutionMode:
        if (llvm::is_contained(kEarlyAndLateModes, OperandAt<spv::ExecutionMode>(*at_, 1))) {
          requirements_.NeedExtension("SPV_AMD_shader_early_and_late_fragment_tests", *at_);
        }
        return;
      case Op::OpDecorate:
        return VisitDecoration();
      case Op::OpVariable:
        return VisitVariable();
      case Op::OpImageRead:
      case Op::OpImageSparseRead:
        return VisitTexelAccess(Capability::StorageImageReadWithoutFormat);
      case Op::OpImageWrite:
        return VisitTexelAccess(Capability::StorageImageWriteWithoutFormat);
      case Op::OpSDot:
      case Op::OpUDot:
      case Op::OpSUDot:
      case Op::OpSDotAccSat:
      case Op::OpUDotAccSat:
      case Op::OpSUDotAccSat:
        return VisitIntegerDot(definitions_.TypeOf(Operand(0)));
      case Op::OpRayQueryInitializeKHR:
      case Op::OpHitObjectTraceRayEXT:
        return UseBits(OperandKind::kRayFlags, ConstantOperand(2));
      case Op::OpTraceRayKHR:
        return UseBits(OperandKind::kRayFlags, ConstantOperand(1));
      case Op::OpSelect:
      case Op::OpPhi:
        return VisitChoice(definitions_[at_->type]);
      default:
        return;
    }
  }

  void VisitImport(std::string_view name) {
    if (llvm::is_contained(kExtensionSets, name)) requirements_.NeedExtension(name, *at_);
    // SPIR-V defines such a set by this prefix alone.
    if (name.starts_with("NonSemantic.") && module_.version < spirv::Version(1, 6)) {
      requirements_.NeedExtension("SPV_KHR_non_semantic_info", *at_);
    }
  }

  void VisitDecoration() {
    const auto decoration = static_cast<spv::Decoration>(Operand(1));
    if (decoration == spv::Decoration::BuiltIn) built_ins_[Operand(0)] = at_;
    if (decoration == spv::Decoration::BufferBlock) buffer_blocks_.insert(Operand(0));
    if (decoration == spv::Decoration::NonUniform) non_uniform_.push_back(Operand(0));
  }

  uint32_t WidthsIn(Id type) const { return type < widths_.size() ? widths_[type] : 0; }

  void VisitType() {
    uint32_t widths = 0;
    switch (at_->opcode) {
      case Op::OpTypeInt:
        widths = Operand(0);
        if (widths == 8) Need(Capability::Int8);
        if (widths == 16) Need(Capability::Int16);
        if (widths == 64) Need(Capability::Int64);
        break;
      case Op::OpTypeFloat:
        widths = Operand(0);
        if (widths == 16 && at_->operands.size() == 1) {
          widths |= kHalf;
          if (is_shader_) Need(Capability::Float16);
          half_ = at_;
        }
        if (widths == 64) Need(Capability::Float64);
        break;
      case Op::OpTypeVector:
        if (Operand(1) > 4) Need(is_shader_ ? Capability::LongVectorEXT : Capability::Vector16);
        [[fallthrough]];
      case Op::OpTypeMatrix:
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
        widths = WidthsIn(Operand(0));
        break;
      case Op::OpTypeStruct:
        for (const Id member : at_->operands) widths |= WidthsIn(member);
        break;
      case Op::OpTypePointer:
        if (Operand(0) == spirv::Word(StorageClass::PhysicalStorageBuffer)) {
          VisitStorage(StorageClass::PhysicalStorageBuffer, Operand(1));
        }
        break;
      case Op::OpTypeImage:
        VisitImage(Image(*at_));
        break;
      default:
        break;
    }
    if (at_->result < widths_.size()) widths_[at_->result] = static_cast<uint8_t>(widths);
  }

  void VisitKernelImage(const Image& image) {
    Need(Capability::ImageBasic);
    const auto access = OperandAt<spv::AccessQualifier>(*at_, 7);
    if (access == spv::AccessQualifier::ReadWrite) Need(Capability::ImageReadWrite);
    if (access == spv::AccessQualifier::ReadOnly) return;
    if (image.dim == spv::Dim::Dim1D) Need(Capability::Image1D);
    if (image.dim == spv::Dim::Buffer) Need(Capability::ImageBuffer);
  }

  // A device without `cl_khr_fp16` still has pointers to halves, for vload_half.
  void VisitInKernel() {
    if ((WidthsIn(at_->type) & kHalf) != 0) Need(Capability::Float16);
    switch (at_->opcode) {
      case Op::OpImageSampleExplicitLod:
        if ((Operand(2) & spirv::Word(spv::ImageOperandsMask::Grad)) != 0 ||
            definitions_.Constant(Operand(3)) != 0U) {
          Need(Capability::ImageMipmap);
        }
        return;
      case Op::OpImageQueryLevels:
        return Need(Capability::ImageMipmap);
      case Op::OpExtInst:
        if (Operand(1) == OpenCLLIB::Printf &&
            spirv::FindExtendedSet(spirv::StringAt(definitions_[Operand(0)], 0)) ==
                spirv::ExtendedSet::kOpenCl &&
            OperandAt<StorageClass>(definitions_.TypeOf(Operand(2)), 0) !=
                StorageClass::UniformConstant) {
          requirements_.NeedExtension("SPV_EXT_relaxed_printf_string_address_space", *at_);
        }
        return;
      case Op::OpGroupNonUniformBroadcast:
        if (!definitions_.Constant(Operand(2))) {
          requirements_.NeedVersion(spirv::Version(1, 5), *at_);
        }
        return;
      default:
        return;
    }
  }

  void VisitImage(const Image& image) {
    if (!is_shader_) return VisitKernelImage(image);
    if (WidthsIn(Operand(0)) == 64 && definitions_[Operand(0)].opcode == Op::OpTypeInt) {
      Need(Capability::Int64ImageEXT);
    }
    if (image.dim == spv::Dim::Cube && image.arrayed) {
      Need(image.storage ? Capability::ImageCubeArray : Capability::SampledCubeArray);
    }
    if (!image.storage) return;
    if (image.dim == spv::Dim::Dim1D) Need(Capability::Image1D);
    if (image.dim == spv::Dim::Buffer) Need(Capability::ImageBuffer);
    if (image.dim == spv::Dim::Rect) Need(Capability::ImageRect);
    if (image.multisampled) Need(Capability::StorageImageMultisample);
    if (image.multisampled && image.arrayed) Need(Capability::ImageMSArray);
  }

  void VisitTexelAccess(Capability without_format) {
    const Image image(definitions_.TypeOf(Operand(0)));
    if (is_shader_ && image.storage && image.format == spv::ImageFormat::Unknown) {
      Need(without_format);
    }
  }

  // Before SPIR-V 1.4 a storage buffer may be a BufferBlock in the Uniform class.
  StorageClass StorageOf(const Instruction& variable) const {
    const Instruction& type = definitions_.Pointee(definitions_[variable.type]);
    const auto storage = OperandAt<StorageClass>(variable, 0);
    return storage == StorageClass::Uniform &&
                   buffer_blocks_.contains(definitions_.WithoutArrays(type).result)
               ? StorageClass::StorageBuffer
               : storage;
  }

  void VisitVariable() {
    const Instruction& type = definitions_.Pointee(definitions_[at_->type]);
    VisitStorage(StorageOf(*at_), type.result);
    if (type.opcode == Op::OpTypeRuntimeArray) Need(Capability::RuntimeDescriptorArray);
  }

  void VisitStorage(StorageClass storage, Id type) {
    const uint32_t widths = WidthsIn(type);
    for (const NarrowStorage& row : kNarrowStorage) {
      if (row.storage != storage) continue;
      if (widths & 8) Need(row.for_8_bits);
      if (widths & 16) Need(row.for_16_bits);
    }
  }

  void VisitAtomic() {
    using enum Capability;
    // An untyped pointer has no pointee.
    const Instruction& type = at_->type != 0
                                  ? definitions_[at_->type]
                                  : definitions_.Pointee(definitions_.TypeOf(Operand(0)));
    const uint32_t width = OperandAt(type, 0);
    if (type.opcode == Op::OpTypeInt && width == 64) Need(Int64Atomics);
    if (type.opcode != Op::OpTypeFloat) return;
    const auto by_width = [&](Capability half, Capability single, Capability twice) {
      Need(width == 16 ? half : width == 32 ? single : twice);
    };
    if (at_->opcode == Op::OpAtomicFAddEXT) {
      by_width(AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT);
    } else if (at_->opcode == Op::OpAtomicFMinEXT || at_->opcode == Op::OpAtomicFMaxEXT) {
      by_width(AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT);
    }
  }

  void VisitIntegerDot(const Instruction& input) {
    if (input.opcode != Op::OpTypeVector) return Need(Capability::DotProductInput4x8BitPacked);
    const bool bytes = WidthsIn(input.result) == 8 && OperandAt(input, 1) == 4;
    Need(bytes ? Capability::DotProductInput4x8Bit : Capability::DotProductInputAll);
  }

  void VisitChoice(const Instruction& type) {
    if (!is_shader_ || type.opcode != Op::OpTypePointer) return;
    const auto storage = OperandAt<StorageClass>(type, 0);
    if (storage == StorageClass::StorageBuffer) Need(Capability::VariablePointersStorageBuffer);
    if (storage == StorageClass::Workgroup) Need(Capability::VariablePointers);
  }

  void VisitInterface(const Instruction& entry_point) {
    const auto model = OperandAt<spv::ExecutionModel>(entry_point, 0);
    spirv::ForEachId(entry_point, definitions_, [&](size_t index) {
      at_ = built_ins_.lookup(entry_point.operands[index]);
      if (at_) VisitBuiltIn(static_cast<spv::BuiltIn>(Operand(2)), model);
    });
  }

  // What these need depends on the stage.
  void VisitBuiltIn(spv::BuiltIn built_in, spv::ExecutionModel model) {
    using Model = spv::ExecutionModel;
    const bool tessellation =
        model == Model::TessellationControl || model == Model::TessellationEvaluation;
    const bool is_layer = built_in == spv::BuiltIn::Layer;
    if (is_layer || built_in == spv::BuiltIn::ViewportIndex) {
      if (model == Model::Geometry || model == Model::Fragment) {
        Need(is_layer ? Capability::Geometry : Capability::MultiViewport);
      } else if (tessellation || model == Model::Vertex) {
        Need(module_.version < spirv::Version(1, 5) ? Capability::ShaderViewportIndexLayerEXT
             : is_layer                             ? Capability::ShaderLayer
                                                    : Capability::ShaderViewportIndex);
      }
    } else if (built_in == spv::BuiltIn::PointSize) {
      if (tessellation) Need(Capability::TessellationPointSize);
      if (model == Model::Geometry) Need(Capability::GeometryPointSize);
    }
  }

  // Follows a non-uniform pointer or handle back to its array of descriptors.
  void VisitNonUniform(Id id) {
    at_ = &definitions_[id];
    const Instruction* root = at_;
    while (root->opcode == Op::OpLoad || root->opcode == Op::OpAccessChain ||
           root->opcode == Op::OpInBoundsAccessChain || root->opcode == Op::OpCopyObject) {
      if (!traced_.insert(root->result).second) return;
      root = &definitions_[OperandAt(*root, 0)];
    }
    if (root->opcode != Op::OpVariable) return;
    const Instruction& type = definitions_.Pointee(definitions_[root->type]);
    const Instruction& element = definitions_.WithoutArrays(type);
    if (&element == &type) return;
    if (const auto capability = NonUniformIndexing(StorageOf(*root), element)) Need(*capability);
  }

  std::optional<Capability> NonUniformIndexing(StorageClass storage,
                                               const Instruction& type) const {
    using enum Capability;
    if (storage == StorageClass::Uniform) return UniformBufferArrayNonUniformIndexing;
    if (storage == StorageClass::StorageBuffer) return StorageBufferArrayNonUniformIndexing;
    if (type.opcode == Op::OpTypeSampler || type.opcode == Op::OpTypeSampledImage) {
      return SampledImageArrayNonUniformIndexing;
    }
    if (type.opcode != Op::OpTypeImage) return std::nullopt;
    const Image image(type);
    if (image.dim == spv::Dim::SubpassData) return InputAttachmentArrayNonUniformIndexing;
    if (image.dim == spv::Dim::Buffer) {
      return image.storage ? StorageTexelBufferArrayNonUniformIndexing
                           : UniformTexelBufferArrayNonUniformIndexing;
    }
    return image.storage ? StorageImageArrayNonUniformIndexing
                         : SampledImageArrayNonUniformIndexing;
  }

  const spirv::Module& module_;
  const spirv::Definitions definitions_;
  Requirements& requirements_;
  const bool is_shader_;
  const Instruction* at_ = nullptr;
  const Instruction* half_ = nullptr;  // the type
  std::vector<uint8_t> widths_;        // of the scalars in each type, as a set of bits
  llvm::DenseMap<uint64_t, const Instruction*> built_ins_;  // a variable's decoration
  llvm::DenseSet<uint64_t> buffer_blocks_;
  llvm::DenseSet<uint64_t> traced_;
  std::vector<Id> non_uniform_;
};

}  // namespace

void CollectRequirements(const spirv::Module& module, Requirements& requirements) {
  Collector(module, requirements).Run();
}

}  // namespace weft::passes
