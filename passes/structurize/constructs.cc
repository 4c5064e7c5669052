// An edge to a label leaves by `break` or `continue` if it can. Otherwise it falls out of each
// construct through its merge block, and a test skips every label that it is not meant for. Blocks
// are only ever joined at merge blocks and continue targets, and none is copied, so each runs once
// an iteration with all the lanes that reach it.
//
// The walk recurses only into a construct, so SPIR-V's limit on depth is also its own.

#include "passes/structurize/constructs.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/structurize/router.h"
#include "pipeline/analysis/hints.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/core/unit.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::structurize {
namespace {

// From this many selections that each end the one around them, as in a row of `else if`s, the rest
// go in sequence in a wrapper.
constexpr unsigned kMaxChain = 24;
// An arm of more blocks is laid out after the smaller ones, so that it may follow them in sequence.
constexpr int kLargeArm = 24;

using Edges = std::vector<Edge>;

// A loop, switch or wrapper.
struct Breakable {
  llvm::BasicBlock* header = nullptr;
  Position next = kEndOfFunction;  // what follows it
  bool in_choice = false;          // whether it is in a switch or wrapper of the same loop
  Edges breaks = {};
};

struct Loop : Breakable {
  Position continue_position = 0;
  Edges continues;
};

struct Scope {
  Scope Inside() const { return {loop, choice, next, depth + 1, chain + 1}; }

  Loop* loop = nullptr;
  Breakable* choice = nullptr;     // the innermost switch or wrapper in that loop
  Position next = kEndOfFunction;  // where falling out leads first
  unsigned depth = 0;
  unsigned chain = 0;
};

// How a statement goes on: along `edge` with `node` in sequence, or falling out if there is no
// node, or not at all if there is no edge.
struct Step {
  std::optional<Edge> edge;
  Node node = kNoNode;
};

// The exits that take the edge straight out, or null if it has to fall out.
Edges* ExitFor(const Edge& edge, const Scope& scope) {
  const Position nearest = edge.nearest();
  if (scope.loop != nullptr && nearest >= scope.loop->next) return &scope.loop->breaks;
  const bool leaves_choice = scope.choice != nullptr && nearest >= scope.choice->next;
  // Mesa's drivers lose a `continue` that leaves two switches, so it leaves them one at a time.
  if (leaves_choice && scope.choice->in_choice) return &scope.choice->breaks;
  if (scope.loop != nullptr && edge.selector == nullptr &&
      nearest == scope.loop->continue_position) {
    // The end of the body is reached through merge blocks, where every driver reconverges.
    if (nearest != (leaves_choice ? scope.choice->next : scope.next)) return &scope.loop->continues;
  }
  return leaves_choice ? &scope.choice->breaks : nullptr;
}

Edges* ExitFor(const Step& step, const Scope& scope) {
  return step.node == kNoNode ? ExitFor(*step.edge, scope) : nullptr;
}

Step Leave(std::optional<Edge> edge, const Scope& scope) {
  Edges* exits = edge ? ExitFor(*edge, scope) : nullptr;
  if (exits == nullptr) return {std::move(edge)};
  exits->push_back(std::move(*edge));
  return {};
}

Step GoOn(Step step, const Scope& scope) {
  return step.node == kNoNode ? Leave(std::move(step.edge), scope) : std::move(step);
}

void Add(Edges& edges, std::optional<Edge> edge) {
  if (edge) edges.push_back(std::move(*edge));
}

uint32_t SelectionControl(const llvm::Instruction& terminator) {
  using Mask = spv::SelectionControlMask;
  constexpr Mask kMasks[] = {Mask::MaskNone, Mask::DontFlatten, Mask::Flatten};
  return static_cast<uint32_t>(kMasks[static_cast<int>(BranchHintOf(terminator))]);
}

uint32_t LoopControl(const LoopHint& hint) {
  using Mask = spv::LoopControlMask;
  if (hint.keep) return static_cast<uint32_t>(Mask::DontUnroll);
  return static_cast<uint32_t>(hint.unroll ? Mask::Unroll : Mask::MaskNone);
}

class Builder {
 public:
  explicit Builder(const Nest& nest) : nest_(nest), graph_(nest.graph()), router_(nest) {}

  std::optional<Location> Run() {
    Finish({Edge{}, 0}, Scope{});
    old_terminators_.clear();
    if (too_deep_) {
      graph_.block(0)->getParent()->deleteBody();
    } else {
      router_.Finish();
    }
    return too_deep_;
  }

 private:
  using Statement = llvm::function_ref<Step(const Scope&)>;

  // Lays out a sequence to its end, and gives what falls out.
  std::optional<Edge> Finish(Step step, const Scope& scope) {
    while (step.node != kNoNode && !too_deep_) {
      const Node node = step.node;
      if (scope.depth >= kMaxConstructDepth) {
        too_deep_ = LocationOf(*graph_.block(node)->getTerminator());
      } else if (nest_.IsLoopHeader(node)) {
        Edge edge = std::move(*step.edge);
        step = WithLabels(nest_[node].followers, edge, scope,
                          [&](const Scope& inner) { return BuildLoop(edge, node, inner); });
      } else {
        step = BuildBlock(router_.Arrive(*step.edge, node), node, scope);
      }
    }
    return too_deep_ ? std::nullopt : std::move(step.edge);
  }

  // Lays out `statement`, which starts at `start`, and then its labels up to the last.
  Step WithLabels(const Nest::Labels& labels, Edge& start, const Scope& scope,
                  Statement statement) {
    if (labels.nodes.empty()) return statement(scope);
    const auto before_last = [&](Scope inner) {
      inner.chain = 0;
      inner.next = nest_[labels.nodes.front()].position;
      std::optional<Edge> edge = Finish(statement(inner), inner);
      for (size_t i = 1; i < labels.nodes.size() && !too_deep_; ++i) {
        inner.next = nest_[labels.nodes[i]].position;
        edge = Finish(Reach(std::move(*edge), labels.nodes[i - 1], inner), inner);
      }
      return Step{std::move(edge)};
    };
    Scope up_to_last = scope;
    up_to_last.next = nest_[labels.nodes.back()].position;
    std::optional<Edge> edge =
        labels.wrapped ? Wrap(start, up_to_last, before_last) : before_last(up_to_last).edge;
    return too_deep_ ? Step{} : Reach(std::move(*edge), labels.nodes.back(), scope);
  }

  // Goes on with a label, for the lanes that are meant for it.
  Step Reach(Edge edge, Node label, const Scope& scope) {
    if (edge.selector == nullptr) return {std::move(edge), label};
    router_.Land(edge);
    auto [taken, test] = router_.Separate(edge);
    return BuildIf(test, {std::move(taken), label}, {std::move(edge)}, 0, scope);
  }

  // Sends all but the nearest destination out of the construct.
  Edge KeepNearest(Edge edge, const Scope& scope) {
    if (edge.selector == nullptr) return edge;
    router_.Land(edge);
    auto [taken, test] = router_.Separate(edge);
    Router::Fork(test, taken, edge);
    Leave(std::move(edge), scope);
    return std::move(taken);
  }

  // A block holds one merge instruction, and a loop's header has its own.
  void MakeRoomForMerge(Edge& edge, const Scope& scope) {
    if (!edge.IsOpenEnd() || (scope.loop != nullptr && edge.from == scope.loop->header)) {
      router_.Extend(edge);
    }
  }

  // Gives a selection its merge block.
  std::optional<Edge> Close(llvm::BasicBlock* header, Edges& edges, uint32_t control) {
    if (too_deep_) return std::nullopt;
    auto [merge, edge] = router_.Join(edges, "merge");
    AddMergeMarker(*header, {.merge = merge, .control = control});
    return std::move(edge);
  }

  // Makes the last arm the merge block of a selection whose other arms all lead elsewhere.
  Step CloseWith(llvm::BasicBlock* header, Step arm, uint32_t control, const Scope& scope) {
    if (too_deep_) return {};
    router_.Extend(*arm.edge, "merge");
    AddMergeMarker(*header, {.merge = arm.edge->from, .control = control});
    return GoOn(std::move(arm), scope);
  }

  // Puts a statement in `switch (0) { default: ... }`, and moves `start` inside.
  std::optional<Edge> Wrap(Edge& start, const Scope& scope, Statement statement) {
    MakeRoomForMerge(start, scope);
    Breakable wrapper = {start.from, scope.next, scope.choice != nullptr};
    llvm::IRBuilder<> builder(start.from);
    builder.SetCurrentDebugLocation(start.location);
    builder.CreateSwitch(builder.getInt32(0), start.from, 0);
    start.first_successor = 0;
    start.successors = 1;
    router_.Extend(start, "once");

    Scope inner = scope.Inside();
    inner.choice = &wrapper;
    Add(wrapper.breaks, Finish(statement(inner), inner));
    return Close(wrapper.header, wrapper.breaks, 0);
  }

  // Takes a block's old terminator away, and gives its open end.
  Edge OpenEnd(llvm::BasicBlock* block) {
    llvm::Instruction* terminator = old_terminators_.emplace_back(block->getTerminator()).get();
    terminator->removeFromParent();
    return {.from = block, .location = terminator->getDebugLoc()};
  }

  Step Arm(const Edge& end, Node from, const llvm::BasicBlock* target) const {
    const Node to = graph_.node(target);
    return {router_.Depart(end, from, to), nest_.IsArm(from, to) ? to : kNoNode};
  }

  Step BuildBlock(llvm::BasicBlock* block, Node node, const Scope& scope) {
    if (graph_.successors(node).empty()) return {};
    llvm::Instruction* old = block->getTerminator();
    Edge end = OpenEnd(block);
    return WithLabels(nest_[node].labels, end, scope, [&](const Scope& inner) {
      Step first = Arm(end, node, old->getSuccessor(0));
      if (graph_.successors(node).size() == 1) return GoOn(std::move(first), inner);
      if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(old)) {
        return BuildSwitch(end, node, *choice, inner);
      }
      return BuildIf(llvm::cast<llvm::BranchInst>(old)->getCondition(), std::move(first),
                     Arm(end, node, old->getSuccessor(1)), SelectionControl(*old), inner);
    });
  }

  bool FallsOut(const Step& arm, const Scope& scope) const {
    if (arm.node == kNoNode) return ExitFor(arm, scope) == nullptr;
    if (scope.choice != nullptr && scope.choice->next == scope.next) return false;
    return nest_.FallsOut(arm.node) ||
           (nest_[arm.node].continues && scope.next == scope.loop->continue_position);
  }

  int Size(const Step& arm) const { return arm.node == kNoNode ? 0 : nest_[arm.node].size; }

  // Of two arms that do not meet again, the second gets the merge block. Only there do drivers
  // promise that a quad is together, so it is for the arm that needs that, as after `else
  // discard;`.
  bool RatherFollows(const Step& first, const Step& second) const {
    if (first.node == kNoNode || !nest_[first.node].convergent || Size(second) > kLargeArm)
      return false;
    return second.node == kNoNode || !nest_[second.node].convergent || !nest_[second.node].goes_on;
  }

  // Both arms start at the same open end.
  Step BuildIf(llvm::Value* condition, Step first, Step second, uint32_t control,
               const Scope& scope) {
    if (control == 0 && (ExitFor(first, scope) != nullptr || ExitFor(second, scope) != nullptr)) {
      Router::Fork(condition, *first.edge, *second.edge);
      if (ExitFor(first, scope) == nullptr) std::swap(first, second);
      if (ExitFor(first, scope) == ExitFor(second, scope)) router_.Extend(*second.edge);
      Leave(std::move(first.edge), scope);
      return GoOn(std::move(second), scope);
    }
    const bool first_falls = FallsOut(first, scope);
    const bool second_falls = FallsOut(second, scope);
    if (first_falls && second_falls && scope.chain >= kMaxChain) {
      const auto again = [&](const Scope& inner) {
        second.edge->from = first.edge->from;
        return BuildIf(condition, std::move(first), std::move(second), control, inner);
      };
      return Leave(Wrap(*first.edge, scope, again), scope);
    }

    MakeRoomForMerge(*first.edge, scope);
    llvm::BasicBlock* header = second.edge->from = first.edge->from;
    Router::Fork(condition, *first.edge, *second.edge);
    if (first_falls != second_falls ? first_falls
                                    : Size(first) > std::max(kLargeArm, Size(second)) ||
                                          (!first_falls && RatherFollows(first, second))) {
      std::swap(first, second);
    }
    Edges ends;
    AddArm(ends, header, std::move(first), scope.Inside());
    if (ends.empty()) return CloseWith(header, std::move(second), control, scope);
    AddArm(ends, header, std::move(second), scope.Inside());
    return Leave(Close(header, ends, control), scope);
  }

  // Only the header may branch conditionally to a selection's merge block, and only one way.
  void AddArm(Edges& ends, const llvm::BasicBlock* header, Step arm, const Scope& scope) {
    if (ExitFor(arm, scope) != nullptr) router_.Extend(*arm.edge);
    std::optional<Edge> end = Finish(GoOn(std::move(arm), scope), scope);
    if (!end) return;
    if (end->from != header || (!ends.empty() && ends.front().from == header)) router_.Land(*end);
    ends.push_back(std::move(*end));
  }

  // Ends the block with a new switch, in which a case comes just before the one that it falls into.
  // Gives each target's edge, in that order.
  std::vector<std::pair<Node, Step>> WriteSwitch(const Edge& end, Node node,
                                                 llvm::SwitchInst& old) {
    llvm::SmallDenseMap<llvm::BasicBlock*, llvm::SmallVector<llvm::ConstantInt*, 1>, 8> values;
    for (const auto& item : old.cases())
      values[item.getCaseSuccessor()].push_back(item.getCaseValue());
    auto* choice =
        llvm::SwitchInst::Create(old.getCondition(), end.from, old.getNumCases(), end.from);
    choice->setDebugLoc(end.location);

    llvm::SmallVector<Node, 8> targets(graph_.successors(node));
    std::rotate(targets.begin(), targets.begin() + 1, targets.end());  // the default last
    std::vector<std::pair<Node, Step>> cases;
    for (const Node head : targets) {
      if (nest_[head].role == Nest::Role::kFallenInto && nest_[head].parent == node) continue;
      const bool is_arm = nest_.IsArm(node, head);
      for (Node to = head; to != kNoNode; to = is_arm ? nest_[to].falls_into : kNoNode) {
        Edge edge = router_.Depart(end, node, to);
        edge.successors = 1;
        if (to != targets.back()) {
          edge.first_successor = choice->getNumSuccessors();
          for (llvm::ConstantInt* value : values[graph_.block(to)])
            choice->addCase(value, end.from);
          edge.successors = choice->getNumSuccessors() - edge.first_successor;
        }
        cases.emplace_back(is_arm ? nest_[to].falls_into : kNoNode,
                           Step{std::move(edge), is_arm ? to : kNoNode});
      }
    }
    return cases;
  }

  Step BuildSwitch(Edge& end, Node node, llvm::SwitchInst& old, const Scope& scope) {
    MakeRoomForMerge(end, scope);
    const uint32_t control = SelectionControl(old);
    Breakable choice = {end.from, scope.next, scope.choice != nullptr};
    Scope inner = scope.Inside();
    inner.choice = &choice;

    std::vector<std::pair<Node, Step>> cases = WriteSwitch(end, node, old);
    const auto alone = [&](const auto& item) {
      return item.first == kNoNode && Size(item.second) > 0 &&
             nest_[item.second.node].role == Nest::Role::kArm;
    };
    const auto largest = llvm::max_element(cases, [&](const auto& a, const auto& b) {
      return (alone(a) ? Size(a.second) : 0) < (alone(b) ? Size(b.second) : 0);
    });
    if (alone(*largest) && Size(largest->second) > kLargeArm) {
      std::rotate(largest, largest + 1, cases.end());
    }

    bool header_breaks = false;
    std::optional<Edge> falling;
    for (auto& item : cases) {
      auto& [falls_into, arm] = item;
      if (too_deep_) return {};
      const bool may_follow = &item == &cases.back() && alone(item);
      if (may_follow && choice.breaks.empty()) {
        return CloseWith(choice.header, std::move(arm), control, scope);
      }
      if (falling) {
        Edge ways_in[] = {std::move(*arm.edge), std::move(*falling)};
        arm.edge = router_.Join(ways_in, "case").second;
      } else if (may_follow && scope.chain >= kMaxChain) {
        if (header_breaks) router_.Extend(*arm.edge);
        choice.breaks.push_back(std::move(*arm.edge));
        return Reach(*Close(choice.header, choice.breaks, control), arm.node, scope);
      } else if (ExitFor(arm, inner) != &choice.breaks || std::exchange(header_breaks, true)) {
        router_.Extend(*arm.edge, "case");
      }
      inner.next = falls_into == kNoNode ? scope.next : nest_[falls_into].position;
      falling = Finish(GoOn(std::move(arm), inner), inner);
      if (falling) router_.Land(falling.emplace(KeepNearest(std::move(*falling), inner)));
      inner.next = scope.next;
    }
    return Leave(Close(choice.header, choice.breaks, control), scope);
  }

  Step BuildLoop(const Edge& entry, Node node, const Scope& scope) {
    const Nest::Place& place = nest_[node];
    const uint32_t control = LoopControl(LoopHintOf(graph_, node));
    Loop loop;
    loop.header = router_.Enter(entry, node);
    loop.next = scope.next;
    loop.continue_position = place.continue_position;
    const Scope inner = {.loop = &loop, .next = place.continue_position, .depth = scope.depth + 1};

    llvm::BasicBlock* continue_target = loop.header;
    if (place.latch == node) {
      BuildLatch(loop.header, node, node, loop);
    } else {
      std::optional<Edge> end = Finish(BuildBlock(loop.header, node, inner), inner);
      if (too_deep_) return {};
      if (end) loop.continues.push_back(KeepNearest(std::move(*end), inner));
      std::tie(continue_target, end) = router_.Join(loop.continues, "continue");
      if (place.latch == kNoNode) {
        router_.LeadToHeader(*end, node);
      } else {
        BuildLatch(router_.Arrive(*end, place.latch), place.latch, node, loop);
      }
    }
    auto [merge, edge] = router_.Join(loop.breaks, "merge");
    AddMergeMarker(*loop.header, {merge, continue_target, control});
    return Leave(std::move(edge), scope);
  }

  void BuildLatch(llvm::BasicBlock* block, Node latch, Node header, Loop& loop) {
    const auto* old = llvm::cast<llvm::BranchInst>(block->getTerminator());
    const Edge end = OpenEnd(block);
    Edge back = router_.Depart(end, latch, header);
    if (const llvm::ArrayRef<Node> targets = graph_.successors(latch); targets.size() == 2) {
      const bool repeats = targets[0] == header;
      Edge out = router_.Depart(end, latch, targets[repeats ? 1 : 0]);
      Router::Fork(old->getCondition(), repeats ? back : out, repeats ? out : back);
      loop.breaks.push_back(std::move(out));
    }
    router_.LeadToHeader(back, header);
  }

  const Nest& nest_;
  const FlowGraph& graph_;
  Router router_;
  std::optional<Location> too_deep_;
  std::vector<std::unique_ptr<llvm::Instruction, llvm::ValueDeleter>> old_terminators_;
};

}  // namespace

std::optional<Location> BuildConstructs(const Nest& nest) { return Builder(nest).Run(); }

}  // namespace weft::structurize
