#include "pipeline/transform/control_flow.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

bool IsLoopToken(const llvm::Value* value) {
  const auto* token = llvm::dyn_cast_or_null<llvm::ConvergenceControlInst>(value);
  return token != nullptr && token->isLoop();
}

// The token that says which iteration `instruction` belongs to, or null.
llvm::Value* TokenOf(llvm::Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || !call->hasOperandBundles()) return nullptr;
  return IsLoopToken(call) ? call : ConvergenceToken(*call);
}

template <typename Range>
llvm::Value* FirstToken(Range&& instructions) {
  for (llvm::Instruction& instruction : instructions) {
    if (llvm::Value* token = TokenOf(instruction)) return token;
  }
  return nullptr;
}

bool RemoveStaleLoopTokens(llvm::Function& function, const BlockSearch& search) {
  llvm::BitVector seen(function.getMaxBlockNumber());
  llvm::BitVector heads_cycle(function.getMaxBlockNumber());
  for (const unsigned number : llvm::reverse(search.postorder())) {
    seen.set(number);
    for (const unsigned to : search.successors(number)) {
      if (seen[to]) heads_cycle.set(to);
    }
  }
  return RetireLoopTokens(
      function, [&](const llvm::BasicBlock& block) { return heads_cycle.test(block.getNumber()); });
}

// The block that `block` jumps to, if nothing else does.
llvm::BasicBlock* SoleFollower(llvm::BasicBlock& block) {
  auto* jump = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (jump == nullptr || jump->isConditional()) return nullptr;
  return jump->getSuccessor(0)->hasOneUse() ? jump->getSuccessor(0) : nullptr;
}

void Absorb(llvm::BasicBlock& block, llvm::BasicBlock& next) {
  while (auto* phi = llvm::dyn_cast<llvm::PHINode>(&next.front())) {
    phi->replaceAllUsesWith(phi->getIncomingValue(0));
    phi->eraseFromParent();
  }
  next.replaceSuccessorsPhiUsesWith(&block);
  block.getTerminator()->eraseFromParent();
  block.splice(block.end(), &next);
  next.eraseFromParent();
}

// A block that uses a loop's token runs within an iteration even if it leaves the loop. What
// follows it may not, unless it uses the same token.
bool MergeChain(llvm::BasicBlock& block, llvm::BitVector& absorbed) {
  if (SoleFollower(block) == nullptr) return false;
  llvm::Value* token = FirstToken(llvm::reverse(block));
  bool changed = false;
  while (llvm::BasicBlock* next = SoleFollower(block)) {
    if (IsLoopToken(token) && FirstToken(*next) != token) break;
    token = FirstToken(llvm::reverse(*next));
    absorbed.set(next->getNumber());
    Absorb(block, *next);
    changed = true;
  }
  return changed;
}

}  // namespace

std::vector<llvm::BasicBlock*> ReversePostOrder(const BlockSearch& search) {
  std::vector<llvm::BasicBlock*> order;
  order.reserve(search.postorder().size());
  for (const unsigned number : llvm::reverse(search.postorder())) {
    order.push_back(search[number].block);
  }
  return order;
}

void KeepOnlyEdge(llvm::BasicBlock& block, llvm::BasicBlock* target) {
  llvm::Instruction* old = block.getTerminator();
  bool kept = false;
  for (llvm::BasicBlock* successor : llvm::successors(old)) {
    if (successor == target && !std::exchange(kept, true)) continue;
    for (llvm::PHINode& phi : successor->phis()) {
      phi.removeIncomingValue(&block, /*DeletePHIIfEmpty=*/false);
    }
  }
  if (target != nullptr) {
    llvm::BranchInst::Create(target, old->getIterator())
        ->copyMetadata(*old, {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_loop});
  } else {
    new llvm::UnreachableInst(block.getContext(), old->getIterator());
  }
  old->eraseFromParent();
}

bool RemoveUnreachableBlocks(const BlockSearch& search) {
  if (search.reaches_all()) return false;
  llvm::SmallVector<llvm::BasicBlock*> dead;
  for (llvm::BasicBlock* block : search.all()) {
    if (search[block->getNumber()].found_from < 0) dead.push_back(block);
  }
  for (llvm::BasicBlock* block : dead) KeepOnlyEdge(*block, nullptr);
  for (llvm::BasicBlock* block : dead) block->dropAllReferences();
  for (llvm::BasicBlock* block : dead) {
    for (llvm::Instruction& instruction : *block) {
      if (instruction.use_empty()) continue;
      instruction.replaceAllUsesWith(llvm::PoisonValue::get(instruction.getType()));
    }
    block->eraseFromParent();
  }
  return true;
}

bool RemoveUnreachableBlocks(llvm::Function& function) {
  return &function.front() != &function.back() && RemoveUnreachableBlocks(BlockSearch(function));
}

bool RemoveUnreachableBlocks(const FlowGraph& graph) {
  return !graph.is_whole() && RemoveUnreachableBlocks(*graph.block(0)->getParent());
}

bool TidyBlocks(const BlockSearch& search, std::vector<llvm::BasicBlock*>& order) {
  llvm::Function& function = *search.all().front()->getParent();
  order = {&function.front()};
  if (search.all().size() == 1) return false;
  bool changed = RemoveUnreachableBlocks(search);
  changed |= RemoveStaleLoopTokens(function, search);
  // From the head of each chain on, so that every instruction moves once.
  llvm::BitVector absorbed(function.getMaxBlockNumber());
  order.clear();
  for (const unsigned number : llvm::reverse(search.postorder())) {
    if (absorbed[number]) continue;
    const llvm::ArrayRef<unsigned> next = search.successors(number);
    if (next.size() == 1 && search[next.front()].ways_in == 1) {
      changed |= MergeChain(*search[number].block, absorbed);
    }
    order.push_back(search[number].block);
  }
  return changed;
}

bool TidyBlocks(llvm::Function& function) {
  std::vector<llvm::BasicBlock*> order;
  return TidyBlocks(BlockSearch(function), order);
}

}  // namespace weft
