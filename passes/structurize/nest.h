// The plan: a place for each block in a program of nested statements. It follows the dominator
// tree, except that what comes after a loop moves out of it. Each block is laid out so:
//
//   loop {                    if it is a loop's header
//     instructions
//     if or switch { arms }   the successors that only this block leads to
//     labels                  the joins that it is the immediate dominator of, in order
//     continue: latch
//   }
//   followers                 the blocks outside the loop whose immediate dominator is inside
//
// Positions number this layout. Every edge other than a back edge leads to a later one.

#ifndef PASSES_STRUCTURIZE_NEST_H_
#define PASSES_STRUCTURIZE_NEST_H_

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "passes/structurize/contents.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::structurize {

using Position = int;
inline constexpr Position kEndOfFunction = std::numeric_limits<Position>::max();

class Nest {
 public:
  enum class Role : uint8_t { kArm, kFallenInto, kLabel, kLatch, kFollower };

  struct Labels {
    llvm::SmallVector<Node, 2> nodes;
    // Whether all before the last label is in a one-trip wrapper, so that `break` leads there.
    bool wrapped = false;
  };

  struct Place {
    Node parent = kNoNode;
    Role role = Role::kArm;
    Labels labels;
    Node falls_into = kNoNode;  // of a switch's case
    Position position = 0;

    // Of a loop's header.
    Labels followers;
    Node latch = kNoNode;  // a block that can serve as continue target, which may be the header
    Position continue_position = 0;

    // Of the block with all that is placed under it.
    int size = 1;
    bool convergent = false;
    bool goes_on = false;    // whether some way through it does not end the invocation
    bool continues = false;  // whether it leads to the continue target of the loop around it
    Node leads_under = kAfterAllNodes;  // the first parent of what it leads to
  };

  explicit Nest(llvm::Function& function);

  const FlowGraph& graph() const { return graph_; }
  const Place& operator[](Node node) const { return places_[node]; }
  bool IsLoopHeader(Node node) const { return node != 0 && regions_.IsHeader(node); }
  bool IsArm(Node from, Node to) const {
    return from < to && places_[to].parent == from && places_[to].role == Role::kArm;
  }
  // Whether the code under a block may run on to a label after it, in the same loop.
  bool FallsOut(Node node) const { return places_[node].leads_under < node; }
  Position Destination(Node from, Node to) const {
    return to <= from ? places_[to].continue_position : places_[to].position;
  }

  // The edges to shared returns that pass over other code.
  const std::vector<std::pair<Node, Node>>& far_returns() const { return far_returns_; }

 private:
  // What comes next at some points of a block's layout.
  struct Surroundings {
    Position after = kEndOfFunction;
    Position after_loop = kEndOfFunction;
    Position after_branch = kEndOfFunction;
    Node in_switch = kNoNode;
  };

  Node Representative(Node node, Node level) const;
  bool IsSwitch(Node node) const { return contents_[node].is_switch; }
  Node FindLatch(Node header) const;
  void Attach(Node node);
  void NoteEdge(Node from, Node to);
  void SumUp(Node node);
  void ArrangeCases(Node node);
  Node FallthroughSource(Node node, Node label) const;
  bool LeavesSwitch(Node node, Node except) const;
  void LayOut(Node node);
  void CheckReach(Node from, Node to);

  FlowGraph graph_;
  std::vector<Contents> contents_;
  ConvergenceRegions regions_;
  std::vector<Place> places_;
  std::vector<Surroundings> surroundings_;
  std::vector<std::pair<Node, Node>> far_returns_;
};

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_NEST_H_
