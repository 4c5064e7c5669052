#include "passes/entry_points/spirv/nodes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/entry_points/node_checks.h"
#include "pipeline/ir/decorations.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Mode = spv::ExecutionMode;
using spv::Decoration;

llvm::Constant* Text(llvm::LLVMContext& context, llvm::StringRef text) {
  return llvm::ConstantDataArray::getString(context, text, /*AddNull=*/false);
}

// An attribute's argument as the operand that is its id, or `fallback` if it is not there.
AttributeArgument Operand(std::optional<Attribute> attribute, unsigned index, int64_t fallback) {
  if (!attribute || index >= attribute->size()) return fallback;
  const std::optional<llvm::StringRef> text = attribute->String(index);
  return text ? Text(attribute->context(), *text) : attribute->Constant(index);
}

// Marks the field that holds the dispatch grid, at any depth.
DeclaredType WithGrid(DeclaredType type) {
  if (!type.Is(Kind::kStruct)) return type;
  llvm::SmallVector<Declaration, 8> fields = type.fields();
  for (Declaration& field : fields) {
    field = field.WithType(WithGrid(field.type()));
    if (field.attributes()
            .String(Attr::kSemantic)
            .value_or("")
            .equals_insensitive("SV_DispatchGrid")) {
      field = field.WithAttributes(
          Decorated(field.attributes(), Decoration::PayloadDispatchIndirectAMDX));
    }
  }
  return type.WithFields(fields);
}

DeclaredType RecordOf(Declaration port) {
  const DeclaredType record = port.type().element();
  if (record.Is(Kind::kVoid)) return DeclaredType::Struct(port.context(), "", {});
  Attributes attributes = record.attributes();
  if (attributes.Has(Attr::kNodeTrackRwInputSharing)) {
    attributes = Decorated(attributes, Decoration::TrackFinishWritingAMDX);
  }
  return WithGrid(record).WithAttributes(attributes);
}

// `limit` is the port whose [MaxRecords] counts.
DeclaredType PayloadsOf(Declaration port, Declaration limit) {
  const Attributes source = port.attributes();
  Attributes result = Attributes::Get(port.context()).With(Attr::kNodePayloads);
  const auto decorate = [&](Decoration decoration, AttributeArgument operand) {
    result = result.With(Attr::kDecorateId, {decoration, operand});
  };
  decorate(Decoration::NodeMaxPayloadsAMDX,
           Operand(limit.attributes().Find(Attr::kMaxRecords), 0, 1));
  if (AsObject(port.type(), ObjectKind::Class::kNodeOutput) != nullptr) {
    const std::optional<Attribute> id = source.Find(Attr::kNodeId);
    decorate(Decoration::PayloadNodeNameAMDX,
             Text(port.context(), source.String(Attr::kNodeId).value_or(port.name())));
    if (id && id->size() > 1) decorate(Decoration::PayloadNodeBaseIndexAMDX, Operand(id, 1, 0));
    if (const std::optional<int64_t> size = source.Int(Attr::kNodeArraySize)) {
      decorate(Decoration::PayloadNodeArraySizeAMDX, *size);
    }
    if (source.Has(Attr::kAllowSparseNodes) || source.Has(Attr::kUnboundedSparseNodes)) {
      result = Decorated(result, Decoration::PayloadNodeSparseArrayAMDX);
    }
    if (const std::optional<Attribute> shared = limit.attributes().Find(Attr::kVariable)) {
      decorate(Decoration::NodeSharesPayloadLimitsWithAMDX, shared->Constant());
    }
  }
  return DeclaredType::Array(RecordOf(port), 0).WithAttributes(result);
}

Declaration Declare(llvm::Function& entry, Declaration port, Declaration limit) {
  const bool is_input = AsObject(port.type(), ObjectKind::Class::kNodeInput) != nullptr;
  Attributes attributes = Attributes::Get(port.context());
  if (!is_input) attributes = attributes.With(Attr::kPointee);
  if (is_input && port.type().attributes().Has(Attr::kGloballyCoherent)) {
    attributes = Decorated(attributes, Decoration::Coherent);
  }
  const DeclaredType type = PayloadsOf(port, limit);
  llvm::GlobalVariable* global = AddDeclaredGlobal(
      *entry.getParent(), port.WithType(type).WithAttributes(attributes), type.ValueType());
  // The graph must know what launches a node, whether or not the node reads it.
  if (is_input) SetAttributes(entry, AttributesOf(entry).With(Attr::kInterface, {global}));
  return port.With(Attr::kVariable, {global});
}

}  // namespace

bool AddNodeModes(Unit& unit, const Shader& node, llvm::Function& entry) {
  if (unit.Environment() != TargetEnvironment::kUniversal15 &&
      unit.Environment() < TargetEnvironment::kVulkan13) {
    return node.Needs(unit, "-fspv-target-env=vulkan1.3");
  }
  const Attributes attributes = node.source.attributes();
  if (node.launch != Launch::kBroadcasting) AddExecutionMode(entry, Mode::CoalescingAMDX);
  AddExecutionMode(entry, Mode::ShaderIndexAMDX, {Operand(attributes.Find(Attr::kNodeId), 1, 0)});
  if (const auto depth = attributes.Find(Attr::kNodeMaxRecursionDepth)) {
    AddExecutionMode(entry, Mode::MaxNodeRecursionAMDX, {Operand(depth, 0, 0)});
  }
  if (const auto other = attributes.Find(Attr::kNodeShareInputOf)) {
    AddExecutionMode(entry, Mode::SharesInputWithAMDX,
                     {Operand(other, 0, 0), Operand(other, 1, 0)});
    AddExecutionMode(entry, Mode::IsApiEntryAMDX,
                     {llvm::ConstantInt::getFalse(entry.getContext())});
  }
  for (const auto& [id, mode] :
       {std::pair(Attr::kNodeDispatchGrid, Mode::StaticNumWorkgroupsAMDX),
        std::pair(Attr::kNodeMaxDispatchGrid, Mode::MaxNumWorkgroupsAMDX)}) {
    if (const auto grid = attributes.Find(id)) {
      AddExecutionMode(entry, mode,
                       {Operand(grid, 0, 1), Operand(grid, 1, 1), Operand(grid, 2, 1)});
    }
  }
  return true;
}

void DeclareNodePayloads(const Shader& node, llvm::Function& entry,
                         llvm::MutableArrayRef<Declaration> ports) {
  // Those that share another's limit refer to its variable, so they come second.
  for (Declaration& port : ports) {
    if (!SharedOutput(node.source, port)) port = Declare(entry, port, port);
  }
  for (Declaration& port : ports) {
    if (const std::optional<Declaration> other = SharedOutput(node.source, port)) {
      const auto is_other = [&](Declaration it) { return it.name() == other->name(); };
      port = Declare(entry, port, *llvm::find_if(ports, is_other));
    }
  }
}

}  // namespace weft::entry_points
