#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "passes/validate/flow_rules.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

namespace weft::validate {
namespace {

using spv::Op;

// The dominator tree of the forward edges. Each node also has a skew-binary jump to an ancestor,
// so a climb takes logarithmic time however deep the tree is.
class Dominators {
 public:
  explicit Dominators(const Blocks& blocks) : nodes_(blocks.size()) {
    nodes_[0] = {0, 0, 0};
    for (BlockNumber number = 1; number < blocks.size(); ++number) {
      BlockNumber parent = kNoBlock;
      for (const BlockNumber from : blocks[number].predecessors) {
        if (from < number && IsReached(from)) {
          parent = parent == kNoBlock ? from : Common(parent, from);
        }
      }
      if (parent == kNoBlock) continue;
      const Node& above = nodes_[parent];
      const Node& far = nodes_[above.jump];
      const bool doubles = above.depth - far.depth == far.depth - nodes_[far.jump].depth;
      nodes_[number] = {parent, doubles ? far.jump : parent, above.depth + 1};
    }
  }

  bool IsReached(BlockNumber block) const { return nodes_[block].parent != kNoBlock; }

  // Every block dominates one that is not reached.
  bool Dominates(BlockNumber a, BlockNumber b) const {
    return a == b || !IsReached(b) || (IsReached(a) && AncestorAt(b, nodes_[a].depth) == a);
  }

 private:
  struct Node {
    BlockNumber parent = kNoBlock;
    BlockNumber jump = kNoBlock;
    int depth = 0;
  };

  BlockNumber AncestorAt(BlockNumber block, int depth) const {
    while (nodes_[block].depth > depth) {
      const Node& node = nodes_[block];
      block = nodes_[node.jump].depth >= depth ? node.jump : node.parent;
    }
    return block;
  }

  BlockNumber Common(BlockNumber a, BlockNumber b) const {
    a = AncestorAt(a, nodes_[b].depth);
    b = AncestorAt(b, nodes_[a].depth);
    while (a != b) {
      const bool jumps = nodes_[a].jump != nodes_[b].jump;
      a = jumps ? nodes_[a].jump : nodes_[a].parent;
      b = jumps ? nodes_[b].jump : nodes_[b].parent;
    }
    return a;
  }

  std::vector<Node> nodes_;
};

// It may be another set's instruction of the same number, which then only takes the slow way.
bool MayDefineDebugFunction(const Instruction& instruction) {
  return (instruction.opcode == Op::OpExtInst ||
          instruction.opcode == Op::OpExtInstWithForwardRefsKHR) &&
         OperandAt(instruction, 1) == NonSemanticShaderDebugInfo100DebugFunctionDefinition;
}

bool BelongsInFirstBlock(const Instruction& instruction) {
  return instruction.opcode == Op::OpVariable || instruction.opcode == Op::OpUntypedVariableKHR ||
         MayDefineDebugFunction(instruction);
}

class Uses {
 public:
  Uses(const Blocks& blocks, const Module& module, const Definitions& definitions)
      : blocks_(blocks),
        functions_(module[Section::kFunctions]),
        definitions_(definitions),
        dominators_(blocks),
        awaited_by_(blocks.size()) {}

  bool Check(BlockNumber number) {
    const Block& block = blocks_[number];
    const auto is_edge_in_order = [&](BlockNumber to) {
      return to > number || (to != 0 && dominators_.Dominates(to, number));
    };
    if (!llvm::all_of(block.targets, is_edge_in_order)) return false;
    bool takes_phis = number != 0;
    for (const Instruction& instruction : block.body) {
      if (instruction.opcode == Op::OpPhi) {
        if (!takes_phis || !CheckPhi(instruction, block)) return false;
        continue;
      }
      takes_phis &= instruction.opcode == Op::OpLine || instruction.opcode == Op::OpNoLine;
      if (number != 0 && BelongsInFirstBlock(instruction)) return false;
      if (!CheckOperands(instruction, number, /*labels=*/0)) return false;
    }
    if (block.merge != kNoBlock &&
        !CheckOperands(block.ending.front(), number, block.continue_target != kNoBlock ? 2 : 1)) {
      return false;
    }
    return CheckOperands(block.terminator(), number, block.targets.size());
  }

 private:
  bool IsGlobal(const Instruction& definition) const {
    return definition.opcode == Op::OpFunction ||
           (definition.result != 0 && !IsAmong(definition, functions_));
  }

  bool Reaches(const Instruction& definition, BlockNumber block) const {
    const BlockNumber from = blocks_.Around(definition);
    return from != kNoBlock && definition.opcode != Op::OpLabel &&
           (definition.opcode == Op::OpSampledImage ? from == block
                                                    : dominators_.Dominates(from, block));
  }

  bool CheckOperands(const Instruction& user, BlockNumber block, size_t labels) const {
    size_t others = 0;
    const size_t explained = ForEachId(user, definitions_, [&](size_t index) {
      const Instruction& definition = definitions_[user.operands[index]];
      others += !(Reaches(definition, block) ? &definition < &user : IsGlobal(definition));
    });
    return explained == user.operands.size() && others == labels;
  }

  bool CheckPhi(const Instruction& phi, const Block& block) {
    if (phi.operands.size() != 2 * block.predecessors.size()) return false;
    for (const BlockNumber from : block.predecessors) awaited_by_[from] = &phi;
    for (size_t i = 0; i < phi.operands.size(); i += 2) {
      const Instruction& value = definitions_[phi.operands[i]];
      const BlockNumber from = blocks_.Labelled(definitions_[phi.operands[i + 1]]);
      if (from == kNoBlock || std::exchange(awaited_by_[from], nullptr) != &phi ||
          !(Reaches(value, from) || IsGlobal(value))) {
        return false;
      }
    }
    return true;
  }

  const Blocks& blocks_;
  const llvm::ArrayRef<Instruction> functions_;
  const Definitions& definitions_;
  const Dominators dominators_;
  std::vector<const Instruction*> awaited_by_;  // the phi that has yet to name each block
};

}  // namespace

bool HasSoundUses(const Blocks& blocks, const Module& module, const Definitions& definitions) {
  if (blocks.size() == 0) return true;
  Uses uses(blocks, module, definitions);
  for (BlockNumber number = 0; number < blocks.size(); ++number) {
    if (!uses.Check(number)) return false;
  }
  return true;
}

}  // namespace weft::validate
