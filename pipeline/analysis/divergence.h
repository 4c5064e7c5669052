// Which values may differ between the lanes of a wave, and which blocks may run without some of the
// lanes that started the shader. It errs towards divergence: it takes parameters and the results of
// defined functions to differ, so it is sharpest after `inline`.

#ifndef PIPELINE_ANALYSIS_DIVERGENCE_H_
#define PIPELINE_ANALYSIS_DIVERGENCE_H_

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Module.h"

namespace weft {

class Divergence {
 public:
  explicit Divergence(llvm::Module& module);

  bool IsDivergent(const llvm::Value* value) const { return divergent_.contains(value); }
  bool InDivergentFlow(const llvm::BasicBlock* block) const { return divergent_.contains(block); }

 private:
  llvm::DenseSet<const llvm::Value*> divergent_;
};

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_DIVERGENCE_H_
