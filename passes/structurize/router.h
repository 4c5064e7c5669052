// Rebuilds a function's edges, and carries along them what the phis at their ends will need.
//
// Edges to different labels may have to share a merge block. What comes out of it is one edge with
// several destinations and a selector, the flag that says which is meant. The values for phis share
// too: the Nth phi of a type uses the same slot in every block, so a merge block needs no more phis
// than its neediest destination, however many there are.

#ifndef PASSES_STRUCTURIZE_ROUTER_H_
#define PASSES_STRUCTURIZE_ROUTER_H_

#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "passes/structurize/nest.h"
#include "pipeline/ir/walk.h"

namespace weft::structurize {

// An edge that does not lead anywhere yet.
struct Edge {
  struct Carried {
    unsigned slot;
    llvm::Value* value;
  };

  // Whether `from` still lacks its terminator.
  bool IsOpenEnd() const { return successors == 0; }
  Position nearest() const { return destinations.back(); }

  llvm::BasicBlock* from = nullptr;
  unsigned first_successor = 0;
  unsigned successors = 0;
  llvm::SmallVector<Position, 2> destinations;  // descending
  llvm::Value* selector = nullptr;              // if there are several
  llvm::SmallVector<Carried, 4> values;
  llvm::DebugLoc location;
};

class Router {
 public:
  // Takes the operands out of the function's phis.
  explicit Router(const Nest& nest);

  // The edge that stands for one of the old graph, at the open end `end`.
  Edge Depart(const Edge& end, Node from, Node to) const;
  // Puts a block's code, with its old terminator, where the edge leads. Returns the block it is in.
  llvm::BasicBlock* Arrive(const Edge& edge, Node node);
  // As Arrive, for a loop's header, which keeps its phis.
  llvm::BasicBlock* Enter(Edge edge, Node header);
  void LeadToHeader(const Edge& edge, Node header);

  // Leads the edge into a new block, whose open end it becomes.
  void Extend(Edge& edge, const llvm::Twine& name = "");
  // Extends an edge that is not an open end.
  void Land(Edge& edge, const llvm::Twine& name = "");
  // Leads edges from different blocks into a new block. With no edges, that block is unreachable.
  std::pair<llvm::BasicBlock*, std::optional<Edge>> Join(llvm::MutableArrayRef<Edge> edges,
                                                         const llvm::Twine& name);
  // Takes the nearest destination out of an open end, and gives its edge and the test for it.
  std::pair<Edge, llvm::Value*> Separate(Edge& edge);
  // Ends the block that two open ends share with a conditional branch.
  static llvm::BranchInst* Fork(llvm::Value* condition, Edge& if_true, Edge& if_false);

  // Orders the blocks as they were reached, and leaves valid SSA.
  void Finish();

 private:
  struct Phi {
    llvm::PHINode* old;  // erased on arrival, except in a loop's header
    unsigned slot;
  };
  struct Entrance {
    llvm::SmallVector<Phi, 4> phis;
    size_t first_value = 0;  // in `incoming_`, which has those of each predecessor in turn
  };

  size_t FirstValue(Node from, Node to) const;

  llvm::BasicBlock* NewBlock(const llvm::Twine& name);
  llvm::Value* Merge(llvm::BasicBlock& block, llvm::ArrayRef<Edge> edges,
                     llvm::ArrayRef<llvm::Value*> values);

  const Nest& nest_;
  llvm::Function& function_;
  std::vector<Entrance> entrances_;  // by node
  std::vector<llvm::Value*> incoming_;
  InstructionMap<llvm::Value*> replacements_;  // of old phis
  std::vector<llvm::BasicBlock*> order_;
  std::vector<llvm::PHINode*> merged_;
  std::vector<llvm::ICmpInst*> tests_;
};

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_ROUTER_H_
