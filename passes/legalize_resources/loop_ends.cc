#include "passes/legalize_resources/loop_ends.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::legalize_resources {
namespace {

// The index of a handle that other blocks use, if that is computed and not marked yet.
llvm::Instruction* IndexInDoubt(llvm::Instruction& instruction) {
  if (!instruction.getType()->isStructTy()) return nullptr;
  const std::optional<DirectHandle> handle = AsDirectHandle(&instruction);
  auto* index = handle ? llvm::dyn_cast<llvm::Instruction>(handle->index) : nullptr;
  const bool is_in_doubt = index != nullptr && !IsOperation(index, IrOp::kNonUniform) &&
                           instruction.isUsedOutsideOfBlock(instruction.getParent());
  return is_in_doubt ? index : nullptr;
}

}  // namespace

bool MarkHandlesThatLeaveLoops(llvm::Function& function) {
  if (function.empty() || llvm::none_of(InstructionsOf(function), IndexInDoubt)) return false;
  const FlowGraph graph(function);
  const ConvergenceRegions regions(graph);
  bool changed = false;
  for (const Node node : llvm::seq(graph.size())) {
    for (llvm::Instruction& handle : *graph.block(node)) {
      llvm::Instruction* index = IndexInDoubt(handle);
      if (index == nullptr) continue;
      // An index that has left its loop before it makes a handle is the source's to mark.
      const Node loop = regions.region(graph.node(index->getParent()));
      const auto is_after = [&](const llvm::User* user) {
        const Node at = graph.node(llvm::cast<llvm::Instruction>(user)->getParent());
        return at != kNoNode && !regions.Contains(loop, at);
      };
      if (!regions.Contains(loop, node) || llvm::none_of(handle.users(), is_after)) continue;
      llvm::IRBuilder<> builder(&handle);
      handle.replaceUsesOfWith(
          index, CallOperation(builder, IrOp::kNonUniform, index->getType(), {index}));
      changed = true;
    }
  }
  return changed;
}

}  // namespace weft::legalize_resources
