#include "pipeline/spirv/nodes.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace weft::spirv {
namespace {

using spv::Decoration;
using spv::Op;
using Mode = spv::ExecutionMode;

class GraphReader {
 public:
  GraphReader(const Definitions& definitions, const Annotations& notes, const Types& types)
      : definitions_(definitions), notes_(notes), types_(types) {}

  Node ReadNode(const Instruction& entry, llvm::ArrayRef<Instruction> modes) const {
    Node node = {.function = OperandAt(entry, 1)};
    node.id.name = notes_.Name(node.function);
    if (node.id.name.empty()) node.id.name = StringAt(entry, 2);
    for (const Instruction& mode : modes) {
      if (OperandAt(mode, 0) == node.function) ReadMode(mode, node);
    }
    for (const Id id : llvm::drop_begin(entry.operands, 2 + StringWords(StringAt(entry, 2)))) {
      const Type* array = types_[definitions_[id].type].element;
      if (!array || definitions_[array->id].opcode != Op::OpTypeNodePayloadArrayAMDX) continue;
      node.input_variable = id;
      node.input = ReadRecords(array->id);
      node.grid_field = FindGrid({array->element});
    }
    return node;
  }

  Records ReadRecords(Id array) const {
    const auto operand = [&](Decoration it) { return notes_.Find(array, it).value_or(0); };
    return {.array = &types_[array],
            .most = std::max(Number(operand(Decoration::NodeMaxPayloadsAMDX)), 1U),
            .first_node = ReadId(operand(Decoration::PayloadNodeNameAMDX),
                                 operand(Decoration::PayloadNodeBaseIndexAMDX)),
            .counts_toward =
                notes_.Find(array, Decoration::NodeSharesPayloadLimitsWithAMDX).value_or(array)};
  }

 private:
  uint32_t Number(Id id) const { return definitions_.Constant(id).value_or(0); }

  NodeId ReadId(Id name, Id index) const {
    return {std::string(StringAt(definitions_[name], 0)), Number(index)};
  }

  void ReadMode(const Instruction& mode, Node& node) const {
    const Id a = OperandAt(mode, 2), b = OperandAt(mode, 3), c = OperandAt(mode, 4);
    switch (OperandAt<Mode>(mode, 1)) {
      case Mode::CoalescingAMDX:
        node.is_coalescing = true;
        break;
      case Mode::ShaderIndexAMDX:
        node.id.index = Number(a);
        break;
      case Mode::MaxNodeRecursionAMDX:
        node.max_recursion = Number(a);
        break;
      case Mode::StaticNumWorkgroupsAMDX:
        node.grid = {Number(a), Number(b), Number(c)};
        break;
      case Mode::MaxNumWorkgroupsAMDX:
        node.max_grid = {Number(a), Number(b), Number(c)};
        break;
      case Mode::SharesInputWithAMDX:
        node.shares_input_of = ReadId(a, b);
        break;
      default:
        break;
    }
  }

  std::optional<Place> FindGrid(const Place& record) const {
    for (uint32_t i = 0; i < record.type->members.size(); ++i) {
      if (notes_.Find(record.type->id, Decoration::PayloadDispatchIndirectAMDX, i))
        return record.Part(i);
      if (const std::optional<Place> inner = FindGrid(record.Part(i))) return inner;
    }
    return std::nullopt;
  }

  const Definitions& definitions_;
  const Annotations& notes_;
  const Types& types_;
};

}  // namespace

const Node* Graph::NodeOf(Id function) const {
  const auto node = std::ranges::find(nodes, function, &Node::function);
  return node == nodes.end() ? nullptr : &*node;
}

const Records* Graph::OutputOf(const Type& array) const {
  const auto output = std::ranges::find(outputs, &array, &Records::array);
  return output == outputs.end() ? nullptr : &*output;
}

Graph ReadGraph(const Module& module, const Definitions& definitions, const Annotations& notes,
                const Types& types) {
  const GraphReader reader(definitions, notes, types);
  Graph graph;
  for (const Instruction& entry : module[Section::kEntryPoints]) {
    if (OperandAt<spv::ExecutionModel>(entry, 0) == spv::ExecutionModel::GLCompute)
      graph.nodes.push_back(reader.ReadNode(entry, module[Section::kExecutionModes]));
  }
  for (const Instruction& it : module[Section::kGlobals]) {
    if (it.opcode == Op::OpTypeNodePayloadArrayAMDX &&
        notes.Find(it.result, Decoration::PayloadNodeNameAMDX)) {
      graph.outputs.push_back(reader.ReadRecords(it.result));
    }
  }
  return graph;
}

}  // namespace weft::spirv
