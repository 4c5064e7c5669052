#include "pipeline/execute/sim/block_order.h"

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

struct weft::sim::BlockOrder::Block {
  spirv::Id label = 0;
  std::vector<Block*> successors;
};

template <>
struct llvm::GraphTraits<weft::sim::BlockOrder::Block*> {
  using NodeRef = weft::sim::BlockOrder::Block*;
  using ChildIteratorType = std::vector<NodeRef>::iterator;

  // NOLINTBEGIN(readability-identifier-naming): LLVM's names
  static NodeRef getEntryNode(NodeRef block) { return block; }
  static ChildIteratorType child_begin(NodeRef block) { return block->successors.begin(); }
  static ChildIteratorType child_end(NodeRef block) { return block->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace weft::sim {

using spirv::Id;
using spv::Op;

BlockOrder::BlockOrder(const spirv::Module& module, const spirv::Definitions& definitions) {
  std::map<Id, Block> blocks;
  Block *entry = nullptr, *block = nullptr;
  for (const spirv::Instruction& it : module[spirv::Section::kFunctions]) {
    if (it.opcode == Op::OpLabel) {
      block = &blocks[it.result];
      block->label = it.result;
      if (!entry) entry = block;
    } else if (it.opcode >= Op::OpBranch && it.opcode <= Op::OpSwitch && block) {
      spirv::ForEachId(it, definitions, [&](size_t index) {
        const Id target = it.operands[index];
        if (definitions[target].opcode == Op::OpLabel) block->successors.push_back(&blocks[target]);
      });
    } else if (it.opcode == Op::OpFunctionEnd && entry) {
      Rank(std::exchange(entry, nullptr));
    }
  }
}

// A loop without its exits and its edges to the header is ranked like a function.
void BlockOrder::Rank(Block* entry) {
  std::vector<std::pair<std::vector<Block*>, bool>> components;
  for (auto it = llvm::scc_begin(entry); !it.isAtEnd(); ++it)
    components.emplace_back(*it, it.hasCycle());
  for (const auto& [blocks, is_loop] : llvm::reverse(components)) {
    Block* header = blocks.back();
    if (!is_loop) {
      ranks_[header->label] = ++count_;
      continue;
    }
    const llvm::SmallPtrSet<Block*, 16> body(blocks.begin(), blocks.end() - 1);
    for (Block* block : blocks) {
      std::erase_if(block->successors, [&](Block* it) { return !body.contains(it); });
    }
    Rank(header);
    loop_ends_[header->label] = ++count_;
  }
}

uint32_t BlockOrder::RankOf(Id from, Id to) const {
  return ranks_.lookup(to) <= ranks_.lookup(from) ? loop_ends_.lookup(to) : ranks_.lookup(to);
}

}  // namespace weft::sim
