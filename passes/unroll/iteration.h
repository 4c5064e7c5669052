// One iteration of a loop, as far as constants decide it. Stepping from one to the next counts the
// trips of any loop that constants end, whatever its counter and condition look like.

#ifndef PASSES_UNROLL_ITERATION_H_
#define PASSES_UNROLL_ITERATION_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace weft::unroll {

// A convergence region without irreducible cycles.
struct LoopBody {
  llvm::BasicBlock* header() const { return blocks.front(); }

  std::vector<llvm::BasicBlock*> blocks;  // in reverse postorder
  llvm::DenseSet<const llvm::BasicBlock*> members;
  llvm::DenseSet<const llvm::BasicBlock*> inner_headers;
};

class Iteration {
 public:
  static Iteration First(const LoopBody& body);
  // One of which nothing is known.
  static Iteration Any(const LoopBody& body) { return {body, Constants()}; }
  Iteration Next() const;

  bool Reaches(const llvm::BasicBlock* block) const { return reached_.contains(block); }
  bool Takes(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;
  // The only way on from a block that has a choice, or null.
  llvm::BasicBlock* Choice(const llvm::BasicBlock* block) const { return choices_.lookup(block); }
  llvm::Constant* ValueOf(llvm::Value* value) const;

  bool repeats() const { return repeats_; }
  bool decides_a_branch() const { return !choices_.empty(); }
  // About how many SPIR-V instructions a copy needs.
  int64_t cost() const { return cost_; }
  // How many instructions were looked at.
  int64_t work() const { return work_; }

 private:
  using Constants = llvm::DenseMap<const llvm::Value*, llvm::Constant*>;

  Iteration(const LoopBody& body, Constants header_phis);
  llvm::Constant* Agreed(const llvm::PHINode& phi) const;
  llvm::Constant* Fold(llvm::Instruction& instruction) const;
  bool IsFree(const llvm::Instruction& instruction) const;
  void Run(llvm::BasicBlock& block);
  void Branch(llvm::Instruction& terminator);

  const LoopBody* body_;
  Constants constants_;
  llvm::DenseSet<const llvm::BasicBlock*> reached_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> choices_;
  bool repeats_ = false;
  int64_t cost_ = 0;
  int64_t work_ = 0;
};

}  // namespace weft::unroll

#endif  // PASSES_UNROLL_ITERATION_H_
