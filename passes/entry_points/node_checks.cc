#include "passes/entry_points/node_checks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Class = ObjectKind::Class;

bool Fail(Unit& unit, Declaration at, const llvm::Twine& message) {
  unit.Error(at.location(), message);
  return false;
}

// The numbers in an attribute are at least `least`, or specialization constants.
bool CheckNumbers(Unit& unit, Declaration owner, Attr id, int64_t least) {
  const std::optional<Attribute> attribute = owner.attributes().Find(id);
  for (unsigned i = 0; attribute && i < attribute->size(); ++i) {
    if (attribute->String(i) == "") return Fail(unit, owner, "a node's name cannot be empty");
    if (attribute->String(i) ||
        llvm::isa_and_present<llvm::GlobalVariable>(attribute->Constant(i))) {
      continue;
    }
    const int64_t number = attribute->Int(i).value_or(-1);
    if (number >= least && number <= UINT32_MAX) continue;
    return Fail(unit, owner,
                "[" + RowOf(id).name + "] takes integers from " + llvm::Twine(least) + " on");
  }
  return true;
}

bool CheckLaunch(Unit& unit, const Shader& node) {
  const Attributes attributes = node.source.attributes();
  const bool has_grid = attributes.Has(Attr::kNodeDispatchGrid);
  const bool has_limit = attributes.Has(Attr::kNodeMaxDispatchGrid);
  if (node.launch == Launch::kBroadcasting) {
    return has_grid != has_limit ||
           node.Needs(unit, "either [NodeDispatchGrid] or [NodeMaxDispatchGrid]");
  }
  if (has_grid || has_limit) return Fail(unit, node.source, "only a broadcasting node has a grid");
  const std::optional<Attribute> size = attributes.Find(Attr::kNumThreads);
  return node.launch != Launch::kThread || !size ||
         llvm::all_of(llvm::seq(3U), [&](unsigned i) { return size->Int(i) == 1; }) ||
         node.Needs(unit, "[numthreads(1, 1, 1)] or none, since it is launched by thread");
}

bool CheckInput(Unit& unit, const Shader& node, Declaration input) {
  const ObjectKind& kind = *input.type().object();
  const auto [launch, name] =
      kind.Has(ObjectKind::kOfDispatch) ? std::pair(Launch::kBroadcasting, "broadcasting")
      : kind.Has(ObjectKind::kOfGroup)  ? std::pair(Launch::kCoalescing, "coalescing")
                                        : std::pair(Launch::kThread, "thread");
  return launch == node.launch ||
         Fail(unit, input, "'" + kind.name + "' is for a node with [NodeLaunch(\"" + name + "\")]");
}

bool CheckOutput(Unit& unit, const Shader& node, Declaration output) {
  if (!output.attributes().Has(Attr::kMaxRecordsSharedWith)) return true;
  const std::optional<Declaration> other = SharedOutput(node.source, output);
  return (other && !other->attributes().Has(Attr::kMaxRecordsSharedWith)) ||
         Fail(unit, output, "[MaxRecordsSharedWith] must name an output that has its own limit");
}

bool CheckParameter(Unit& unit, const Shader& node, Declaration parameter) {
  const ObjectKind& kind = *parameter.type().object();
  const DeclaredType record = parameter.type().element();
  if (kind.Is(Class::kNodeRecords)) {
    return Fail(unit, parameter,
                "'" + kind.name + "' comes from an output, and is no node's parameter");
  }
  if (!kind.Has(ObjectKind::kEmpty) &&
      (!record.Is(DeclaredType::Kind::kStruct) || !HoldsOnlyNumbers(record))) {
    return Fail(unit, parameter,
                "a record must be a struct of numbers, not '" + record.ToString() + "'");
  }
  return CheckNumbers(unit, parameter, Attr::kMaxRecords, 0) &&
         CheckNumbers(unit, parameter, Attr::kNodeId, 0) &&
         CheckNumbers(unit, parameter, Attr::kNodeArraySize, 1) &&
         (kind.Is(Class::kNodeInput) ? CheckInput : CheckOutput)(unit, node, parameter);
}

}  // namespace

bool CheckNode(Unit& unit, const Shader& node) {
  const Declaration source = node.source;
  bool has_input = false;
  for (const Declaration parameter : source.parameters()) {
    if (!IsOfNode(parameter)) continue;
    if (!CheckParameter(unit, node, parameter)) return false;
    if (AsObject(parameter.type(), Class::kNodeInput) && std::exchange(has_input, true)) {
      return Fail(unit, parameter, "a node has only one input");
    }
  }
  return CheckLaunch(unit, node) && CheckNumbers(unit, source, Attr::kNodeId, 0) &&
         CheckNumbers(unit, source, Attr::kNodeShareInputOf, 0) &&
         CheckNumbers(unit, source, Attr::kNodeMaxRecursionDepth, 0) &&
         CheckNumbers(unit, source, Attr::kNodeDispatchGrid, 1) &&
         CheckNumbers(unit, source, Attr::kNodeMaxDispatchGrid, 1);
}

bool IsOfNode(Declaration parameter) {
  const ObjectKind* kind = parameter.type().object();
  return kind != nullptr && kind->IsOfNode();
}

std::optional<Declaration> SharedOutput(Declaration node, Declaration output) {
  const std::optional<llvm::StringRef> name =
      output.attributes().String(Attr::kMaxRecordsSharedWith);
  for (const Declaration other : node.parameters()) {
    if (other.name() == name && AsObject(other.type(), Class::kNodeOutput)) return other;
  }
  return std::nullopt;
}

}  // namespace weft::entry_points
