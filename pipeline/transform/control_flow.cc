#include "pipeline/transform/control_flow.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/ir/operations.h"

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

bool RemoveOthers(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> reachable) {
  llvm::BitVector kept(function.getMaxBlockNumber());
  for (const llvm::BasicBlock* block : reachable) kept.set(block->getNumber());
  llvm::SmallVector<llvm::BasicBlock*> dead;
  for (llvm::BasicBlock& block : function) {
    if (!kept[block.getNumber()]) dead.push_back(&block);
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
  return !dead.empty();
}

bool RemoveStaleLoopTokens(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> order) {
  llvm::BitVector seen(function.getMaxBlockNumber());
  bool changed = false;
  for (llvm::BasicBlock* block : order) {
    const bool heads_cycle = llvm::any_of(llvm::predecessors(block), [&](llvm::BasicBlock* from) {
      return !seen[from->getNumber()];
    });
    seen.set(block->getNumber());
    if (heads_cycle) continue;
    for (llvm::Instruction& instruction : *block) {
      if (TokenOf(instruction) == nullptr) continue;
      if (IsLoopToken(&instruction)) {
        instruction.replaceAllUsesWith(ConvergenceToken(llvm::cast<llvm::CallInst>(instruction)));
        instruction.eraseFromParent();
        changed = true;
      }
      break;
    }
  }
  return changed;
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

std::vector<llvm::BasicBlock*> ReversePostOrder(llvm::Function& function) {
  std::vector<llvm::BasicBlock*> order;
  llvm::BitVector seen(function.getMaxBlockNumber());
  // Each block with the number of successors that are left. The last is taken first, so that the
  // result follows the source.
  llvm::SmallVector<std::pair<llvm::BasicBlock*, unsigned>, 32> stack;
  const auto enter = [&](llvm::BasicBlock* block) {
    if (seen[block->getNumber()]) return;
    seen.set(block->getNumber());
    stack.emplace_back(block, block->getTerminator()->getNumSuccessors());
  };
  enter(&function.getEntryBlock());
  while (!stack.empty()) {
    auto& [block, left] = stack.back();
    if (left > 0) {
      enter(block->getTerminator()->getSuccessor(--left));
    } else {
      order.push_back(block);
      stack.pop_back();
    }
  }
  std::reverse(order.begin(), order.end());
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

bool RemoveUnreachableBlocks(llvm::Function& function) {
  if (&function.front() == &function.back()) return false;
  return RemoveOthers(function, ReversePostOrder(function));
}

bool TidyBlocks(llvm::Function& function) {
  if (&function.front() == &function.back()) return false;
  const std::vector<llvm::BasicBlock*> order = ReversePostOrder(function);
  bool changed = RemoveOthers(function, order);
  changed |= RemoveStaleLoopTokens(function, order);
  // From the head of each chain on, so that every instruction moves once.
  std::vector<std::pair<unsigned, llvm::BasicBlock*>> numbered;
  numbered.reserve(order.size());
  for (llvm::BasicBlock* block : order) numbered.emplace_back(block->getNumber(), block);
  llvm::BitVector absorbed(function.getMaxBlockNumber());
  for (const auto& [number, block] : numbered) {
    if (!absorbed[number]) changed |= MergeChain(*block, absorbed);
  }
  return changed;
}

}  // namespace weft
