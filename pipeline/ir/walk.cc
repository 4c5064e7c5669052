#include "pipeline/ir/walk.h"

#include <cstdint>
#include <utility>

#include "llvm/IR/CFG.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace weft {
namespace {

constexpr uintptr_t kCacheLine = 64;
// An instruction's operands lie just before it.
constexpr uintptr_t kOperands = 2 * sizeof(llvm::Use);
// Ends that are further apart are likely to have other things between them.
constexpr uintptr_t kLongestSpan = 4096;
constexpr uintptr_t kGuessedSpan = 256;

void PrefetchBytes(uintptr_t begin, uintptr_t end) {
  for (begin -= begin % kCacheLine; begin < end; begin += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(begin));  // NOLINT(performance-no-int-to-ptr)
  }
}

// From both ends, since two lists are followed as fast as one.
void ListBlocks(llvm::Function& function, llvm::SmallVectorImpl<llvm::BasicBlock*>& blocks) {
  llvm::SmallVector<llvm::BasicBlock*, 16> later;
  for (auto first = function.begin(), last = function.end(); first != last;) {
    blocks.push_back(&*first++);
    if (first != last) later.push_back(&*--last);
  }
  llvm::append_range(blocks, llvm::reverse(later));
}

}  // namespace

void PrefetchHeader(const llvm::BasicBlock& block) {
  const auto address = reinterpret_cast<uintptr_t>(&block);
  PrefetchBytes(address, address + sizeof(block));
}

void PrefetchInstructions(const llvm::BasicBlock& block) {
  if (block.empty()) return;
  const auto first = reinterpret_cast<uintptr_t>(&block.front()) - kOperands;
  const auto last = reinterpret_cast<uintptr_t>(&block.back()) + sizeof(llvm::Instruction);
  if (last - first <= kLongestSpan) {
    PrefetchBytes(first, last);
  } else {
    PrefetchBytes(first, first + kGuessedSpan);
    PrefetchBytes(last - kGuessedSpan, last);
  }
}

BlockSearch::BlockSearch(llvm::Function& function) : blocks_(function.getMaxBlockNumber()) {
  ListBlocks(function, all_);
  CopyEdges();
  Search();
}

void BlockSearch::CopyEdges() {
  constexpr size_t kLead = 8;
  for (const auto [index, block] : llvm::enumerate(all_)) {
    if (index + 2 * kLead < all_.size()) {
      PrefetchHeader(*all_[index + 2 * kLead]);
      const auto terminator = reinterpret_cast<uintptr_t>(&all_[index + kLead]->back());
      PrefetchBytes(terminator - kOperands, terminator + sizeof(llvm::Value));
    }
    const unsigned first = edges_.size();
    for (const llvm::BasicBlock* to : llvm::successors(block)) edges_.push_back(to->getNumber());
    blocks_[block->getNumber()] = {block, first, static_cast<unsigned>(edges_.size()) - first};
  }
}

void BlockSearch::Search() {
  llvm::SmallVector<std::pair<unsigned, unsigned>, 32> path;  // with the edges that are left
  const auto enter = [&](unsigned number, unsigned from) {
    if (blocks_[number].found_from >= 0) return;
    blocks_[number].found_from = static_cast<int>(from);
    preorder_.push_back(number);
    path.emplace_back(number, blocks_[number].edges);
  };
  enter(all_.front()->getNumber(), all_.front()->getNumber());
  while (!path.empty()) {
    if (auto& [number, left] = path.back(); left > 0) {
      enter(successors(number)[--left], number);
    } else {
      postorder_.push_back(path.pop_back_val().first);
    }
  }
}

void InstructionIterator::Enter(llvm::BasicBlock* block) {
  while (block != nullptr && block->empty()) block = block->getNextNode();
  if (block == nullptr) return;
  at_ = &block->front();
  if (const llvm::BasicBlock* next = block->getNextNode()) {
    if (next->getNextNode() != nullptr) PrefetchHeader(*next->getNextNode());
    PrefetchInstructions(*next);
  }
}

llvm::SmallVector<llvm::CallInst*, 8> IntrinsicCalls(llvm::Function& function,
                                                     llvm::Intrinsic::ID intrinsic,
                                                     llvm::ArrayRef<llvm::Type*> overload) {
  llvm::Module* module = function.getParent();
  llvm::Function* callee =
      overload.empty() ? llvm::Intrinsic::getDeclarationIfExists(module, intrinsic)
                       : llvm::Intrinsic::getDeclarationIfExists(module, intrinsic, overload);
  llvm::SmallVector<llvm::CallInst*, 8> calls;
  if (callee == nullptr) return calls;
  const auto add = [&](llvm::Value* value) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    if (call != nullptr && call->getCalledOperand() == callee && call->getFunction() == &function) {
      calls.push_back(call);
    }
  };
  // Other functions may have so many calls that this one is quicker to walk.
  if (callee->hasNUsesOrMore(function.getMaxBlockNumber())) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) add(&instruction);
  } else {
    for (llvm::User* user : callee->users()) add(user);
  }
  return calls;
}

}  // namespace weft
