// Carries values to uses that their definitions no longer dominate, or soon will not: through a
// variable for now, and through phis in the end. Logical addressing has no phis of pointers and
// resources, so those are computed again where they are used.

#ifndef PIPELINE_TRANSFORM_SPILLS_H_
#define PIPELINE_TRANSFORM_SPILLS_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

// The block that needs the value: for a phi, the predecessor.
llvm::BasicBlock* BlockOfUse(const llvm::Use& use);

class Spills {
 public:
  // Computing `definition` again makes new uses of its operands, so carry users first. Nothing is
  // carried through `forgotten_at`, which keeps phis out of the loops around it.
  void Carry(llvm::Instruction& definition, llvm::ArrayRef<llvm::Use*> uses,
             llvm::BasicBlock* forgotten_at = nullptr);

  // Once the control flow is final. Only merge blocks without predecessors may be unreachable.
  void MakePhis(const FlowGraph& graph);
  bool empty() const { return variables_.empty(); }

 private:
  std::vector<llvm::AllocaInst*> variables_;
};

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_SPILLS_H_
