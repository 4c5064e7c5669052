// SSA construction by dominance frontiers. A block where writes meet is first only a note, and gets
// a phi when a read needs one, so no liveness is computed and no dead phi is built. A variable
// costs what its own writes and joins do, where LLVM's SSAUpdater looks at every block between
// them.

#ifndef PIPELINE_TRANSFORM_SSA_H_
#define PIPELINE_TRANSFORM_SSA_H_

#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

class SsaBuilder {
 public:
  explicit SsaBuilder(const FlowGraph& graph) : graph_(graph) {}

  // Gives the number of a new variable, counting from 0. `readers` are the blocks that may read it
  // before they have written it. Either list may repeat a block.
  unsigned AddVariable(llvm::Constant* initial, llvm::ArrayRef<Node> writers,
                       llvm::ArrayRef<Node> readers);

  void Write(unsigned variable, Node node, llvm::Value* value);
  // The value after the block's writes so far. Those of its dominators must all have been made.
  llvm::Value* Read(unsigned variable, Node node);

  // Gives the new phis their operands, once all writes to their variables have been made.
  void FillPhis();

 private:
  // A block that gives a variable a value. Blocks go by their place in the dominator tree's
  // preorder, where each is followed by those that it dominates.
  struct Site {
    Node node;
    unsigned place;
    bool joins;
    llvm::Value* value = nullptr;  // the latest write, or else the phi
  };
  // From `place` to that of the next reach, the nearest site that dominates a block is `site`.
  struct Reach {
    unsigned place;
    unsigned site;
  };
  struct Variable {
    llvm::Constant* initial;
    unsigned first_reach;
    unsigned reaches;
  };

  unsigned PlaceOf(Node node) const;
  void AddJoins(llvm::ArrayRef<Node> writers, llvm::ArrayRef<Node> readers);
  void AddReaches(unsigned first_site);
  Site* NearestSite(unsigned variable, Node node);

  const FlowGraph& graph_;
  std::vector<llvm::SmallVector<Node, 2>> frontiers_;  // by node, once they are needed
  std::vector<unsigned> joined_;  // by node: the last variable that joins there
  llvm::SmallVector<Variable, 16> variables_;
  llvm::SmallVector<Site, 32> sites_;
  llvm::SmallVector<Reach, 64> reaches_;
  llvm::SmallVector<std::pair<unsigned, llvm::PHINode*>, 8> unfilled_;
};

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_SSA_H_
