#include "pipeline/analysis/leaves.h"

#include <algorithm>
#include <cassert>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

unsigned LoopsLeft(const llvm::CallInst& leave) {
  const auto* count = llvm::dyn_cast<llvm::ConstantInt>(leave.getArgOperand(0));
  return count != nullptr ? count->getZExtValue() : 1;
}

// The leave that a block ends with, or null.
llvm::CallInst* LastLeave(llvm::BasicBlock& block) {
  llvm::Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && IsLeave(last) ? llvm::cast<llvm::CallInst>(last) : nullptr;
}

void EndWithLeave(llvm::BasicBlock& block, llvm::CallInst& model) {
  llvm::CallInst* last = LastLeave(block);
  if (last == nullptr || ConvergenceToken(*last) != ConvergenceToken(model)) {
    model.clone()->insertBefore(block.getTerminator()->getIterator());
  } else if (LoopsLeft(*last) < LoopsLeft(model)) {
    last->setArgOperand(0, model.getArgOperand(0));
  }
}

}  // namespace

bool IsLeave(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->hasOperandBundles() && call->getType()->isVoidTy() &&
         IsOperation(call, IrOp::kLeaveLoop);
}

bool HasLeaves(llvm::Function& function) {
  return llvm::any_of(
      IntrinsicCalls(function, llvm::Intrinsic::experimental_convergence_loop),
      [](const llvm::CallInst* token) { return llvm::any_of(token->users(), IsLeave); });
}

void AddLeave(llvm::IRBuilderBase& builder, llvm::Value& token, unsigned loops) {
  CallOperation(builder, IrOp::kLeaveLoop, builder.getVoidTy(), builder.getInt32(loops), &token);
}

void DiscountLeaves(llvm::Instruction& token) {
  for (llvm::User* user : llvm::make_early_inc_range(token.users())) {
    if (!IsLeave(user)) continue;
    auto& leave = *llvm::cast<llvm::CallInst>(user);
    if (const unsigned loops = LoopsLeft(leave); loops > 1) {
      leave.setArgOperand(0, llvm::ConstantInt::get(leave.getArgOperand(0)->getType(), loops - 1));
    } else {
      leave.eraseFromParent();
    }
  }
}

void HoldInIteration(llvm::ArrayRef<llvm::CallInst*> last) {
  assert(!last.empty());
  const FlowGraph graph(*last.front()->getFunction());
  const ConvergenceRegions regions(graph);
  std::vector<unsigned> depths(graph.size());
  for (const Node header : regions.Headers()) {
    if (header != 0) depths[header] = depths[regions.parent(header)] + 1;
  }
  for (llvm::CallInst* call : last) {
    const Node node = graph.node(call->getParent());
    const Node header = node != kNoNode ? regions.region(node) : 0;
    llvm::Value* token = header != 0 ? regions.Token(header) : nullptr;
    if (token == nullptr) continue;
    llvm::IRBuilder<> builder(call);
    AddLeave(builder, *token, depths[header]);
  }
}

bool HoistLeaves(const FlowGraph& graph) {
  const auto nodes = llvm::seq(graph.size());
  if (llvm::none_of(nodes, [&](Node node) { return LastLeave(*graph.block(node)) != nullptr; }))
    return false;
  const ConvergenceRegions regions(graph);
  const ConvergenceRegions loops(graph, ConvergenceRegions::Tokens::kIgnore);
  bool changed = false;
  for (const Node node : llvm::reverse(nodes)) {
    llvm::BasicBlock& block = *graph.block(node);
    llvm::CallInst* leave = LastLeave(block);
    const Node header = regions.region(node);
    // In the loop proper it holds nothing, until some branch folds.
    if (leave == nullptr || loops.region(node) == header ||
        ConvergenceToken(*leave) != regions.Token(header))
      continue;
    if (llvm::any_of(llvm::make_range(block.begin(), leave->getIterator()), DependsOnIteration))
      continue;
    for (const Node from : graph.predecessors(node)) {
      // An inner loop holds its own place.
      if (regions.region(from) == header) EndWithLeave(*graph.block(from), *leave);
    }
    leave->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace weft
