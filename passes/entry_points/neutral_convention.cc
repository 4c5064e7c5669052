// Each element of a signature is a variable with its semantic, and an entry point keeps the
// attributes of its source:
//
//   float4 main(sample float2 uv : UV)      @in.var.UV   stage_input, semantic("UV"), sample
//       : SV_Target;                    =>  @out.var.SV_Target   stage_output, semantic(...)
//                                           @main                stage("pixel")
//
// What the source says only for Vulkan is dropped, as DXC drops it, and inline SPIR-V is an error.

#include <string>

#include "passes/entry_points/convention.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/declaration_mapper.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;

class VulkanRemover final : public DeclarationMapper {
 public:
  explicit VulkanRemover(Unit& unit) : unit_(unit) {}

  bool failed() const { return failed_; }

 private:
  DeclaredType MapType(DeclaredType type, const Site& site) override {
    if (type.Is(Kind::kSpirv)) Refuse(site, "vk::SpirvType");
    if (type.Is(Kind::kPointer)) Refuse(site, "vk::BufferPointer");
    if (type.Is(Kind::kObject) && (type.object()->shape == ObjectKind::Shape::kSubpass ||
                                   type.object()->Has(ObjectKind::kCombined))) {
      Refuse(site, type.object()->name);
    }
    return type;
  }

  Attributes MapAttributes(Attributes attributes, const Site& site) override {
    for (const Attribute attribute : attributes.All()) {
      const AttributeRow& row = *FindAttribute(attribute.name());
      if (row.origin == AttributeRow::kVulkan) attributes = attributes.Without(row.id);
      if (row.origin == AttributeRow::kInlineSpirv || row.origin == AttributeRow::kSpirv) {
        Refuse(site, row.name);
      }
    }
    return attributes;
  }

  void Refuse(const Site& site, llvm::StringRef what) {
    unit_.Error(site.location, unit_.target().CannotExpress("'" + what + "'"));
    failed_ = true;
  }

  Unit& unit_;
  bool failed_ = false;
};

Outcome Prepare(Unit& unit) {
  for (llvm::GlobalVariable& global : unit.ir->globals()) {
    // Nothing can specialize it, so it has its default value.
    if (global.hasInitializer() && AttributesOf(global).Has(Attr::kVkConstantId)) {
      global.setExternallyInitialized(false);
      global.setConstant(true);
    }
  }
  VulkanRemover remover(unit);
  const bool changed = remover.Run(*unit.ir);
  return remover.failed() ? Outcome::kFailed : ChangedIf(changed);
}

bool DeclareEntry(Unit& unit, const Shader& shader, llvm::Function& entry) {
  const Declaration source = shader.source;
  if (HasSpecializedSize(source)) {
    unit.Error(source.location(),
               unit.target().CannotExpress("a specialization constant in [numthreads]"));
    return false;
  }
  Attributes attributes = Attributes::Get(entry.getContext())
                              .With(Attr::kStage, {llvm::StringRef(RowOf(shader.stage).name)});
  for (const Attribute attribute : source.attributes().All()) {
    const AttributeRow& row = *FindAttribute(attribute.name());
    if (row.origin == AttributeRow::kBrackets && row.id != Attr::kShader &&
        row.id != Attr::kClipPlanes) {
      attributes = attributes.With(attribute);
    }
  }
  Declaration::Get(source.name(), DeclaredType::Scalar(entry.getContext(), Kind::kVoid), attributes,
                   source.location())
      .AttachTo(entry);
  return true;
}

llvm::GlobalVariable* AddVariable(llvm::Function& entry, Declaration declaration) {
  llvm::GlobalVariable* variable =
      AddDeclaredGlobal(*entry.getParent(), declaration, declaration.type().ValueType());
  variable->setConstant(!declaration.attributes().Has(Attr::kStageOutput));
  return variable;
}

llvm::GlobalVariable* AddElement(llvm::Function& entry, const Element& element) {
  const Declaration source = element.declaration;
  const std::string semantic = element.semantic.ToString();
  Attributes attributes = Attributes::Get(entry.getContext())
                              .With(element.IsOutput() ? Attr::kStageOutput : Attr::kStageInput)
                              .With(Attr::kSemantic, {llvm::StringRef(semantic)});
  for (const Attr modifier : kInterpolationModifiers) {
    if (source.attributes().Has(modifier)) attributes = attributes.With(modifier);
  }
  if (source.attributes().Has(Attr::kPrecise)) attributes = attributes.With(Attr::kPrecise);
  if (element.IsPatchConstant()) attributes = attributes.With(Attr::kPatchConstant);
  if (element.point == kMeshPrimitiveOut) attributes = attributes.With(Attr::kPrimitives);
  return AddVariable(entry,
                     Declaration::Get(element.VariableName(), element.ForEachVertex(source.type()),
                                      attributes, source.location()));
}

bool DeclareElements(Unit& /*unit*/, llvm::Function& entry,
                     llvm::MutableArrayRef<Element> elements) {
  for (Element& element : elements) {
    element.declaration = element.IsComputed() ? element.ComputedLeaf()
                                               : element.declaration.With(
                                                     Attr::kVariable, {AddElement(entry, element)});
  }
  return true;
}

llvm::GlobalVariable* AddSharedData(llvm::Function& entry, Declaration parameter, SharedData kind) {
  Attributes attributes = Attributes::Get(entry.getContext()).With(Attr::kStageInput);
  if (kind == SharedData::kHitAttributes) {
    attributes = attributes.With(Attr::kHitAttributes);
  } else {
    attributes = attributes.With(Attr::kPayload);
    if (kind != SharedData::kMeshPayload) attributes = attributes.With(Attr::kStageOutput);
  }
  llvm::GlobalVariable* variable = AddVariable(entry, parameter.WithAttributes(attributes));
  // The source may take a parameter that it should only read as `inout`.
  if (parameter.attributes().Has(Attr::kOut)) variable->setConstant(false);
  return variable;
}

Declaration AddMeshIndices(llvm::Function& entry, Declaration parameter) {
  const Attributes none = Attributes::Get(entry.getContext());
  llvm::GlobalVariable* variable = AddVariable(
      entry, parameter.WithAttributes(none.With(Attr::kStageOutput).With(Attr::kIndices)));
  return parameter.WithType(parameter.type().element())
      .WithAttributes(none.With(Attr::kVariable, {variable}));
}

void SynchronizePatch(llvm::IRBuilderBase& builder) {
  CallOperation(builder, IrOp::kGroupBarrier, builder.getVoidTy());
}

}  // namespace

const Convention& NeutralConvention() {
  static constexpr Convention kConvention = {
      .prepare = Prepare,
      .declare_entry = DeclareEntry,
      .declare_elements = DeclareElements,
      .add_shared_data = AddSharedData,
      .add_mesh_indices = AddMeshIndices,
      .declare_node_ports = [](const Shader&, llvm::Function&,
                               llvm::MutableArrayRef<Declaration>) {},
      .synchronize_patch = SynchronizePatch,
      .finish = [](llvm::Module&) { return false; },
  };
  return kConvention;
}

}  // namespace weft::entry_points
