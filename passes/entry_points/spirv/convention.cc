#include "passes/entry_points/convention.h"

#include <cassert>

#include "passes/entry_points/spirv/globals.h"
#include "passes/entry_points/spirv/locations.h"
#include "passes/entry_points/spirv/modes.h"
#include "passes/entry_points/spirv/nodes.h"
#include "passes/entry_points/spirv/ray_queries.h"
#include "passes/entry_points/spirv/stage_variables.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/ports.h"
#include "targets/vulkan/models.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Model = spv::ExecutionModel;
using spv::StorageClass;

// By SharedData.
constexpr StorageClass kSharedStorage[] = {
    StorageClass::IncomingRayPayloadKHR, StorageClass::IncomingCallableDataKHR,
    StorageClass::HitAttributeKHR, StorageClass::TaskPayloadWorkgroupEXT};
// By the corners of a primitive, less one.
constexpr spv::BuiltIn kIndexBuiltIns[] = {spv::BuiltIn::PrimitivePointIndicesEXT,
                                           spv::BuiltIn::PrimitiveLineIndicesEXT,
                                           spv::BuiltIn::PrimitiveTriangleIndicesEXT};

Declaration WithoutAttributes(Declaration declaration) {
  return declaration.WithAttributes(Attributes::Get(declaration.context()));
}

void KeepInInterface(llvm::Function& entry, llvm::GlobalVariable* variable) {
  SetAttributes(entry, AttributesOf(entry).With(Attr::kInterface, {variable}));
}

bool DeclareEntry(Unit& unit, const Shader& shader, llvm::Function& entry) {
  const Options& options = unit.options;
  const Declaration source = shader.source;
  const bool is_renamed = !options.entry_point_name.empty() && options.stage != Stage::kLibrary;
  Attributes attributes =
      Attributes::Get(entry.getContext())
          .With(Attr::kEntryPoint,
                {vulkan::ModelOf(unit, shader.stage),
                 is_renamed ? llvm::StringRef(options.entry_point_name) : source.name()});
  for (const Attribute attribute : LowerInlineSpirvAttributes(source.attributes()).All()) {
    if (attribute.IsAnyOf({Attr::kCapability, Attr::kExtension, Attr::kExecutionMode})) {
      attributes = attributes.With(attribute);
    }
  }
  // Nothing else in the module says by which name other nodes know this one.
  const llvm::StringRef name = source.attributes().String(Attr::kNodeId).value_or(source.name());
  Declaration::Get(name, DeclaredType::Scalar(entry.getContext(), Kind::kVoid), attributes,
                   source.location())
      .AttachTo(entry);
  if (!AddExecutionModes(unit, shader, entry)) return false;
  // How Clang asks for it.
  if (entry.getFnAttribute("enable-maximal-reconvergence").getValueAsString() == "true") {
    AddExecutionMode(entry, spv::ExecutionMode::MaximallyReconvergesKHR);
  }
  return true;
}

bool DeclareElements(Unit& unit, llvm::Function& entry, llvm::MutableArrayRef<Element> elements) {
  if (!AssignLocations(unit, elements)) return false;
  DeclareStageVariables(unit, entry, elements);
  AddDepthModes(elements, entry);
  return true;
}

llvm::GlobalVariable* AddSharedData(llvm::Function& entry, Declaration parameter, SharedData kind) {
  llvm::Module& module = *entry.getParent();
  const Declaration bare = WithoutAttributes(parameter);
  if (ExecutionModelOf(entry) == Model::MeshNV) {
    return AddVariable(module, bare.With(Attr::kPerTask), StorageClass::Input);
  }
  llvm::GlobalVariable* data = AddVariable(module, bare, kSharedStorage[static_cast<size_t>(kind)]);
  // So that it is indexed in place, and not copied into each thread.
  data->setConstant(kind == SharedData::kMeshPayload && !parameter.attributes().Has(Attr::kOut));
  // Both sides of a call must declare what they share, used or not.
  KeepInInterface(entry, data);
  return data;
}

Declaration AddMeshIndices(llvm::Function& entry, Declaration parameter) {
  const DeclaredType primitive = parameter.type().element();
  const uint64_t corners = ScalarCount(primitive.ValueType());
  assert(corners >= 1 && corners <= std::size(kIndexBuiltIns));
  Declaration declaration = WithoutAttributes(parameter);
  Declaration port = declaration.WithType(primitive);
  spv::BuiltIn built_in = kIndexBuiltIns[corners - 1];
  if (ExecutionModelOf(entry) == Model::MeshNV) {
    built_in = spv::BuiltIn::PrimitiveIndicesNV;
    declaration = declaration.WithType(DeclaredType::Array(
        DeclaredType::Scalar(entry.getContext(), Kind::kUint), corners * parameter.type().count()));
    port = port.With(Attr::kFirst, {0}).With(Attr::kStride, {corners});
  }
  llvm::GlobalVariable* variable =
      AddVariable(*entry.getParent(), declaration, StorageClass::Output);
  Decorate(*variable, spv::Decoration::BuiltIn, {built_in});
  KeepInInterface(entry, variable);
  return port.With(Attr::kVariable, {variable});
}

void SynchronizePatch(llvm::IRBuilderBase& builder) {
  const auto scope = [&](spv::Scope value) {
    return builder.getInt32(static_cast<uint32_t>(value));
  };
  CallOperation(builder, IrOp::kSpirvControlBarrier, builder.getVoidTy(),
                {scope(spv::Scope::Workgroup), scope(spv::Scope::Invocation), builder.getInt32(0)});
}

}  // namespace

const Convention& SpirvConvention() {
  static constexpr Convention kConvention = {
      .prepare = [](Unit& unit) { return ChangedIf(RetypeRayQueries(*unit.ir)); },
      .declare_entry = DeclareEntry,
      .declare_elements = DeclareElements,
      .add_shared_data = AddSharedData,
      .add_mesh_indices = AddMeshIndices,
      .declare_node_ports = DeclareNodePayloads,
      .synchronize_patch = SynchronizePatch,
      .finish = LowerGlobals,
  };
  return kConvention;
}

}  // namespace weft::entry_points
