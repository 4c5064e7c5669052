// Walks that stay quick once a function has outgrown the processor's caches.
//
// Functions and blocks are linked lists, so a plain walk waits for memory at every step, and ten
// times the code then takes fifty times as long. These walks ask for what they will need ahead of
// time. What comes next in a list was mostly made next, and so lies a little further on in memory.

#ifndef PIPELINE_IR_WALK_H_
#define PIPELINE_IR_WALK_H_

#include <cstdint>
#include <iterator>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/iterator.h"
#include "llvm/ADT/iterator_range.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace weft {

// Asks for the objects that were made a little after this one, or for -1 before it.
inline void PrefetchNeighbours(const void* object, int direction = 1) {
  for (const int distance : {1024, 1088, 1152}) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(object) + intptr_t{direction} * distance;
    __builtin_prefetch(reinterpret_cast<void*>(address));  // NOLINT(performance-no-int-to-ptr)
  }
}

// Each of these follows pointers in what the one before asks for.
void PrefetchHeader(const llvm::BasicBlock& block);
void PrefetchEnds(const llvm::BasicBlock& block);
void PrefetchMiddle(const llvm::BasicBlock& block);

// For a walk that has come to `index`, and goes on by `step`. Gives that block.
template <typename BlockAt>
llvm::BasicBlock* PrefetchAhead(int index, int step, int size, BlockAt block_at) {
  constexpr int kCachedBlocks = 256;
  const int lead = 2 * step;
  if (const int far = index + 3 * lead; size > kCachedBlocks && far >= 0 && far < size) {
    PrefetchHeader(*block_at(far));
    PrefetchEnds(*block_at(far - lead));
    PrefetchMiddle(*block_at(index + lead));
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
    unsigned ways_in = 0;  // edges from reachable blocks, and one for the entry
    int found_from = -1;   // the entry is found from itself, and an unreachable block never
  };

  explicit BlockSearch(llvm::Function& function);

  const Block& operator[](unsigned number) const { return blocks_[number]; }
  llvm::ArrayRef<unsigned> successors(unsigned number) const {
    return llvm::ArrayRef(edges_).slice(blocks_[number].first_edge, blocks_[number].edges);
  }
  llvm::ArrayRef<unsigned> preorder() const { return preorder_; }
  llvm::ArrayRef<unsigned> postorder() const { return postorder_; }
  llvm::ArrayRef<llvm::BasicBlock*> all() const { return all_; }  // in the function's order
  bool reaches_all() const { return all_.size() == postorder_.size(); }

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
    PrefetchNeighbours(at_);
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

// Stands in for getInstructionCount(), which filters through a std::function.
inline size_t InstructionCount(llvm::Function& function) {
  return llvm::range_size(InstructionsOf(function));
}

// The function's calls to an intrinsic, in no particular order. Mostly needs no walk.
llvm::SmallVector<llvm::CallInst*, 8> IntrinsicCalls(llvm::Function& function,
                                                     llvm::Intrinsic::ID intrinsic,
                                                     llvm::ArrayRef<llvm::Type*> overload = {});

// Values that lie side by side get buckets side by side, so a walk goes through the map in runs.
struct NearbyHash : llvm::DenseMapInfo<const llvm::Value*> {
  static unsigned getHashValue(const llvm::Value* value) {
    const auto address = reinterpret_cast<uintptr_t>(value);
    const uint64_t run_start = ((address >> 12) * 0x9E3779B97F4A7C15) >> 40;
    return run_start + (address >> 6);
  }
};

// For a fact about most of a function's instructions.
template <typename Fact>
using InstructionMap = llvm::DenseMap<const llvm::Value*, Fact, NearbyHash>;

}  // namespace weft

#endif  // PIPELINE_IR_WALK_H_
