// Walks that stay quick once a function has outgrown the processor's caches.
//
// Functions and blocks are linked lists, so a plain walk waits for memory at every step, and ten
// times the code then takes fifty times as long. These walks ask for what they will need ahead of
// time. A block's instructions are mostly made one after another, so they lie between its two ends.

#ifndef PIPELINE_IR_WALK_H_
#define PIPELINE_IR_WALK_H_

#include <iterator>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/iterator.h"
#include "llvm/ADT/iterator_range.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace weft {

void PrefetchHeader(const llvm::BasicBlock& block);
// Needs the header, so that is best asked for a while before.
void PrefetchInstructions(const llvm::BasicBlock& block);

// For a walk that has come to `index`, and goes on by `step`. Gives that block.
template <typename BlockAt>
llvm::BasicBlock* PrefetchAhead(int index, int step, int size, BlockAt block_at) {
  constexpr int kCachedBlocks = 256;
  constexpr int kLead = 4;
  const int near = index + kLead * step;
  const int far = near + kLead * step;
  if (size > kCachedBlocks && far >= 0 && far < size) {
    PrefetchHeader(*block_at(far));
    PrefetchInstructions(*block_at(near));
  }
  return block_at(index);
}

// The blocks in their order, or last to first. None that is yet to come may be erased.
inline auto Forwards(llvm::ArrayRef<llvm::BasicBlock*> blocks) {
  return llvm::map_range(llvm::seq<int>(blocks.size()), [=](int index) {
    return PrefetchAhead(index, 1, blocks.size(), [=](int i) { return blocks[i]; });
  });
}
inline auto Backwards(llvm::ArrayRef<llvm::BasicBlock*> blocks) {
  return llvm::map_range(llvm::reverse(llvm::seq<int>(blocks.size())), [=](int index) {
    return PrefetchAhead(index, -1, blocks.size(), [=](int i) { return blocks[i]; });
  });
}

// A depth-first search of a function's blocks. It takes the last successor first, so that reverse
// postorder follows the source.
class BlockSearch {
 public:
  // Blocks are named here by LLVM's numbers.
  struct Block {
    llvm::BasicBlock* block = nullptr;
    unsigned first_edge = 0;
    unsigned edges = 0;
    int found_from = -1;  // the entry is found from itself, and an unreachable block never
  };

  explicit BlockSearch(llvm::Function& function);

  const Block& operator[](unsigned number) const { return blocks_[number]; }
  llvm::ArrayRef<unsigned> successors(unsigned number) const {
    return llvm::ArrayRef(edges_).slice(blocks_[number].first_edge, blocks_[number].edges);
  }
  llvm::ArrayRef<unsigned> preorder() const { return preorder_; }
  llvm::ArrayRef<unsigned> postorder() const { return postorder_; }
  llvm::ArrayRef<llvm::BasicBlock*> all() const { return all_; }  // in the function's order

 private:
  void CopyEdges();
  void Search();

  llvm::SmallVector<llvm::BasicBlock*, 16> all_;
  llvm::SmallVector<Block, 16> blocks_;
  llvm::SmallVector<unsigned, 32> edges_;
  llvm::SmallVector<unsigned, 16> preorder_;
  llvm::SmallVector<unsigned, 16> postorder_;
};

class InstructionIterator
    : public llvm::iterator_facade_base<InstructionIterator, std::forward_iterator_tag,
                                        llvm::Instruction> {
 public:
  InstructionIterator() = default;
  explicit InstructionIterator(llvm::Function& function) {
    if (!function.empty()) Enter(&function.front());
  }

  llvm::Instruction& operator*() const { return *at_; }
  bool operator==(const InstructionIterator& other) const { return at_ == other.at_; }
  InstructionIterator& operator++() {
    llvm::BasicBlock* block = at_->getParent();
    at_ = at_->getNextNode();
    if (at_ == nullptr) Enter(block->getNextNode());
    return *this;
  }
  using iterator_facade_base::operator++;

 private:
  void Enter(llvm::BasicBlock* block);

  llvm::Instruction* at_ = nullptr;
};

// Stands in for llvm::instructions().
inline llvm::iterator_range<InstructionIterator> InstructionsOf(llvm::Function& function) {
  return {InstructionIterator(function), InstructionIterator()};
}

// The function's calls to an intrinsic, in no particular order. Mostly needs no walk.
llvm::SmallVector<llvm::CallInst*, 8> IntrinsicCalls(llvm::Function& function,
                                                     llvm::Intrinsic::ID intrinsic,
                                                     llvm::ArrayRef<llvm::Type*> overload = {});

}  // namespace weft

#endif  // PIPELINE_IR_WALK_H_
