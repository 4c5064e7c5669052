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
// Objects of one size lie together: a block's phis, their operands, and most of its arithmetic.
constexpr uintptr_t kFirstRun = 384;
constexpr uintptr_t kLastRun = 1024;

void PrefetchBytes(uintptr_t begin, uintptr_t end) {
  for (begin -= begin % kCacheLine; begin < end; begin += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(begin));  // NOLINT(performance-no-int-to-ptr)
  }
}

// From both ends, since two lists are followed as fast as one.
void ListBlocks(llvm::Function& function, llvm::SmallVectorImpl<llvm::BasicBlock*>& blocks) {
  llvm::SmallVector<llvm::BasicBlock*, 16> later;
  blocks.reserve(function.getMaxBlockNumber());
  for (auto first = function.begin(), last = function.end(); first != last;) {
    PrefetchNeighbours(blocks.emplace_back(&*first++));
    if (first != last) PrefetchNeighbours(later.emplace_back(&*--last), -1);
  }
  llvm::append_range(blocks, llvm::reverse(later));
}

}  // namespace

void PrefetchHeader(const llvm::BasicBlock& block) {
  const auto address = reinterpret_cast<uintptr_t>(&block);
  PrefetchBytes(address, address + sizeof(block));
}

void PrefetchEnds(const llvm::BasicBlock& block) {
  if (block.empty()) return;
  const auto first = reinterpret_cast<uintptr_t>(&block.front());
  const auto last = reinterpret_cast<uintptr_t>(&block.back());
  PrefetchBytes(first - kOperands, first + kFirstRun);
  PrefetchBytes(last - kOperands, last + sizeof(llvm::Instruction));
}

void PrefetchMiddle(const llvm::BasicBlock& block) {
  if (block.empty() || &block.front() == &block.back()) return;
  const auto last = reinterpret_cast<uintptr_t>(block.back().getPrevNode());
  PrefetchBytes(last - kLastRun, last + sizeof(llvm::Instruction));
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&block.front())) {
    const auto operands = reinterpret_cast<uintptr_t>(phi->op_begin());
    PrefetchBytes(operands, operands + kFirstRun);
  }
}

BlockSearch::BlockSearch(llvm::Function& function) : blocks_(function.getMaxBlockNumber()) {
  ListBlocks(function, all_);
  edges_.reserve(2 * all_.size());
  preorder_.reserve(all_.size());
  postorder_.reserve(all_.size());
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
    if (blocks_[number].ways_in++ > 0) return;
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
  PrefetchNeighbours(block);
  if (const llvm::BasicBlock* next = block->getNextNode()) {
    if (next->getNextNode() != nullptr) PrefetchHeader(*next->getNextNode());
    PrefetchEnds(*next);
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
