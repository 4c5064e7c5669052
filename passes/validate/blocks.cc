#include "passes/validate/blocks.h"

#include "llvm/ADT/STLExtras.h"

namespace weft::validate {
namespace {

using spv::Op;

bool IsLabel(const Instruction& instruction) { return instruction.opcode == Op::OpLabel; }

bool IsBranch(Op opcode) {
  return opcode == Op::OpBranch || opcode == Op::OpBranchConditional || opcode == Op::OpSwitch;
}

bool LeavesFunction(Op opcode) {
  return llvm::is_contained(
      {Op::OpReturn, Op::OpReturnValue, Op::OpUnreachable, Op::OpKill, Op::OpTerminateInvocation,
       Op::OpIgnoreIntersectionKHR, Op::OpTerminateRayKHR, Op::OpEmitMeshTasksEXT},
      opcode);
}

}  // namespace

std::optional<Blocks> Blocks::Of(llvm::ArrayRef<Instruction> function,
                                 const Definitions& definitions) {
  Blocks blocks;
  blocks.head_ = function.drop_back().take_until(IsLabel);
  blocks.around_.assign(blocks.head_.size(), 0);
  blocks.around_.front() = kNoBlock;
  for (auto rest = function.drop_back().drop_front(blocks.head_.size()); !rest.empty();) {
    const size_t size = 1 + rest.drop_front().take_until(IsLabel).size();
    if (!blocks.Add(rest.take_front(size))) return std::nullopt;
    rest = rest.drop_front(size);
  }
  for (BlockNumber number = 0; number < blocks.size(); ++number) {
    if (!blocks.Link(number, definitions)) return std::nullopt;
  }
  return blocks;
}

BlockNumber Blocks::Around(const Instruction& instruction) const {
  const llvm::ArrayRef<Instruction> all(head_.data(), around_.size());
  return IsAmong(instruction, all) ? around_[&instruction - all.data()] : kNoBlock;
}

bool Blocks::Add(llvm::ArrayRef<Instruction> instructions) {
  const Op last = instructions.back().opcode;
  if (!instructions.front().operands.empty() || !(IsBranch(last) || LeavesFunction(last))) {
    return false;
  }
  const Op before = instructions.drop_back().back().opcode;
  const size_t ending = before == Op::OpSelectionMerge || before == Op::OpLoopMerge ? 2 : 1;
  around_.resize(around_.size() + instructions.size(), size());
  blocks_.push_back({.label = &instructions.front(),
                     .body = instructions.drop_front().drop_back(ending),
                     .ending = instructions.take_back(ending)});
  return true;
}

bool Blocks::Link(BlockNumber number, const Definitions& definitions) {
  Block& block = blocks_[number];
  bool found_all = true;
  const auto find = [&](const Instruction& instruction, size_t index) {
    const BlockNumber found = Labelled(definitions[OperandAt(instruction, index)]);
    found_all &= found != kNoBlock;
    return found;
  };
  if (const Instruction& merge = block.ending.front(); block.ending.size() == 2) {
    block.merge = find(merge, 0);
    if (merge.opcode == Op::OpLoopMerge) block.continue_target = find(merge, 1);
  }
  const Instruction& branch = block.terminator();
  if (!IsBranch(branch.opcode)) return found_all;
  ForEachId(branch, definitions, [&](size_t index) {
    if (index > 0 || branch.opcode == Op::OpBranch) block.targets.push_back(find(branch, index));
  });
  if (!found_all || block.targets.empty()) return false;
  if (branch.opcode == Op::OpBranchConditional && llvm::all_equal(block.targets)) return false;
  for (const BlockNumber target : block.targets) {
    auto& sources = blocks_[target].predecessors;
    if (sources.empty() || sources.back() != number) sources.push_back(number);
  }
  return true;
}

}  // namespace weft::validate
