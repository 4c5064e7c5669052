#include "passes/structurize/nest.h"

#include <algorithm>
#include <cassert>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Instructions.h"
#include "passes/structurize/loop_exits.h"

#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::structurize {
namespace {

// A case of more blocks, which is most of its switch, goes after it instead: what falls through
// into the rest of the function would nest without bound.
constexpr int kMaxFallenIntoBlocks = 128;

bool MayEndInvocation(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return false;
  return !callee->isDeclaration() ||
         (call->getType()->isVoidTy() && OperationOf(callee).Has(OperationRow::kEndsInvocation));
}

}  // namespace

Nest::Nest(llvm::Function& function)
    : graph_(function),
      contents_(ContentsOf(graph_)),
      regions_(graph_),
      places_(graph_.size()),
      surroundings_(graph_.size()) {
  WidenLoops(graph_, contents_, regions_);
  const auto nodes = llvm::seq(graph_.size());
  for (const Node node : llvm::drop_begin(nodes)) Attach(node);
  for (const Node from : nodes) {
    for (const Node to : graph_.successors(from)) NoteEdge(from, to);
  }
  for (const Node node : llvm::reverse(nodes)) SumUp(node);
  for (const Node node : nodes) {
    if (IsSwitch(node)) ArrangeCases(node);
    LayOut(node);
  }
  for (const Node from : nodes) {
    for (const Node to : graph_.successors(from)) CheckReach(from, to);
  }
}

// `node` if it is directly in the loop `level`, or else the header of the loop there that holds it.
Node Nest::Representative(Node node, Node level) const {
  for (Node loop = regions_.region(node); loop > level; loop = regions_.parent(loop)) node = loop;
  return node;
}

// A continue target has the only back edge, and no way out but to leave the loop.
Node Nest::FindLatch(Node header) const {
  const llvm::ArrayRef<Node> sources = graph_.predecessors(header);
  assert(sources.size() >= 2 && sources.back() >= header);  // a way in, and a back edge
  const Node latch = sources.back();
  if (sources[sources.size() - 2] >= header || regions_.region(latch) != header ||
      IsSwitch(latch)) {
    return kNoNode;
  }
  if (llvm::any_of(*graph_.block(latch), MayEndInvocation)) return kNoNode;
  const auto stays = [&](Node to) { return to != header && regions_.Contains(header, to); };
  return llvm::any_of(graph_.successors(latch), stays) ? kNoNode : latch;
}

void Nest::Attach(Node node) {
  Place& place = places_[node];
  if (IsLoopHeader(node)) place.latch = FindLatch(node);
  const Node level = regions_.Level(node);
  const Node dominator = graph_.immediate_dominator(node);
  const llvm::ArrayRef<Node> sources = graph_.predecessors(node);
  place.parent = Representative(dominator, level);
  if (places_[level].latch == node) {
    place.parent = level;
    place.role = Role::kLatch;
  } else if (regions_.region(dominator) != level) {
    place.role = Role::kFollower;
    places_[place.parent].followers.nodes.push_back(node);
  } else if (sources.size() > 1 && sources[1] < node) {
    place.role = Role::kLabel;
    places_[place.parent].labels.nodes.push_back(node);
  }
}

void Nest::NoteEdge(Node from, Node to) {
  if (to <= from || places_[to].role == Role::kLatch) {
    const Node loop = to <= from ? to : places_[to].parent;
    if (from != loop) places_[Representative(from, loop)].continues = true;
    return;
  }
  Node& under = places_[Representative(from, regions_.Level(to))].leads_under;
  under = std::min(under, places_[to].parent);
}

void Nest::SumUp(Node node) {
  Place& own = places_[node];
  own.convergent |= contents_[node].needs_token;
  const llvm::ArrayRef<Node> targets = graph_.successors(node);
  own.goes_on |= targets.empty() ? llvm::isa<llvm::ReturnInst>(graph_.block(node)->getTerminator())
                                 : own.continues || own.leads_under < node;
  if (IsLoopHeader(node)) ++own.size;  // for the continue target
  if (node == 0) return;
  Place& parent = places_[own.parent];
  parent.size += own.size;
  parent.convergent |= own.convergent;
  parent.goes_on |= own.goes_on;
  parent.leads_under = std::min(parent.leads_under, own.leads_under);
  if (!IsLoopHeader(own.parent) || own.role == Role::kFollower) parent.continues |= own.continues;
}

// A driver may keep lanes apart that reach a case by different values or by falling through. So
// such a case is a label after the switch if it has convergent calls, and otherwise stays inside.
void Nest::ArrangeCases(Node node) {
  const auto& choice = llvm::cast<llvm::SwitchInst>(*graph_.block(node)->getTerminator());
  llvm::SmallDenseMap<Node, unsigned, 8> values = {{graph_.node(choice.getDefaultDest()), 2}};
  for (const auto& item : choice.cases()) ++values[graph_.node(item.getCaseSuccessor())];

  llvm::SmallVector<Node, 2>& labels = places_[node].labels.nodes;
  for (const Node to : graph_.successors(node)) {
    if (!IsArm(node, to) || values[to] == 1 || !places_[to].convergent) continue;
    places_[to].role = Role::kLabel;
    labels.push_back(to);
  }
  llvm::sort(labels);
  for (const Node label : labels) {
    const Place& place = places_[label];
    if (!values.contains(label) || place.convergent) continue;
    if (place.size > kMaxFallenIntoBlocks && 2 * place.size > places_[node].size) continue;
    const Node source = FallthroughSource(node, label);
    if (source == kNoNode || (label == labels.back() && !LeavesSwitch(node, label))) continue;
    places_[source].falls_into = label;
    places_[label].role = Role::kFallenInto;
  }
  llvm::erase_if(labels, [&](Node label) { return places_[label].role != Role::kLabel; });
}

// The one case of the switch that leads to `label`, if it may fall through.
Node Nest::FallthroughSource(Node node, Node label) const {
  Node source = kNoNode;
  for (const Node from : graph_.predecessors(label)) {
    if (from == node || from >= label) continue;
    if (source == kNoNode) {
      for (source = from; places_[source].parent != node;) source = places_[source].parent;
    }
    if (!graph_.Dominates(source, from)) return kNoNode;
  }
  if (source == kNoNode || places_[source].falls_into != kNoNode) return kNoNode;
  const Role role = places_[source].role;
  return role == Role::kArm || role == Role::kFallenInto ? source : kNoNode;
}

// Whether the switch needs its merge block to go further than the label `except`.
bool Nest::LeavesSwitch(Node node, Node except) const {
  const auto leaves = [&](Node child) { return places_[child].leads_under < node; };
  const llvm::ArrayRef<Node> targets = graph_.successors(node);
  for (const Node to : targets) {
    if (to == except) continue;
    if (to <= node || places_[to].role == Role::kLatch) {
      if (to == targets.front()) return true;  // the default, so the loop's body ends here
    } else if (regions_.Level(to) == regions_.region(node) &&
               (places_[to].parent != node || leaves(to))) {
      return true;
    }
  }
  return llvm::any_of(places_[node].labels.nodes,
                      [&](Node label) { return label != except && leaves(label); });
}

// Deals out the block's positions from the last to the first, so that what follows each is known.
void Nest::LayOut(Node node) {
  Place& place = places_[node];
  Surroundings& around = surroundings_[node];
  Position end = place.position + place.size;
  const auto put = [&](Node child, Position after, Node in_switch) {
    surroundings_[child] = {.after = after, .in_switch = in_switch};
    return places_[child].position = end -= places_[child].size;
  };
  const auto put_all = [&](llvm::ArrayRef<Node> children, Position after, Node in_switch) {
    for (const Node child : llvm::reverse(children)) after = put(child, after, in_switch);
    return after;
  };

  Position after = around.after;
  if (IsLoopHeader(node)) {
    around.after_loop = put_all(place.followers.nodes, after, around.in_switch);
    const bool has_latch = place.latch != kNoNode && place.latch != node;
    after = place.continue_position = has_latch ? put(place.latch, after, kNoNode) : --end;
    if (has_latch) surroundings_[place.latch].after = after;
  }
  around.after_branch = put_all(place.labels.nodes, after, around.in_switch);
  for (const Node to : graph_.successors(node)) {
    if (!IsArm(node, to)) continue;
    llvm::SmallVector<Node, 4> chain;
    for (Node link = to; link != kNoNode; link = places_[link].falls_into) chain.push_back(link);
    put_all(chain, around.after_branch, IsSwitch(node) ? node : around.in_switch);
  }
}

// An edge is free if its label is next after the branch, or after the loop or switch that it breaks
// out of. One that passes over other code would need a flag, unless it can leave a wrapper.
void Nest::CheckReach(Node from, Node to) {
  const Place& target = places_[to];
  if (to <= from || (target.role != Role::kLabel && target.role != Role::kFollower)) return;
  const Node level = regions_.Level(to);
  const Node start = Representative(from, level);
  const bool leaves_loop = regions_.region(from) != level;
  const Surroundings& around = surroundings_[start];
  Position next = leaves_loop ? around.after_loop : around.after_branch;
  Node left = leaves_loop ? start : kNoNode;  // the outermost loop or switch
  for (Node choice = !leaves_loop && IsSwitch(start) ? start : around.in_switch;
       next != target.position && choice != kNoNode &&
       surroundings_[choice].after_branch <= target.position;
       choice = surroundings_[choice].in_switch) {
    next = surroundings_[choice].after_branch;
    left = choice;
  }

  const bool is_next = next == target.position;
  const bool leaves_loops = leaves_loop && regions_.region(from) != start;
  if ((!is_next || leaves_loops) && contents_[to].is_shared_return)
    far_returns_.emplace_back(from, to);
  if (is_next) return;
  // After a loop or switch there is a flag either way, and one test of it is less than a wrapper.
  if (left != kNoNode && (target.parent == left || surroundings_[left].after == target.position)) {
    return;
  }
  Place& parent = places_[target.parent];
  Labels& labels = target.role == Role::kLabel ? parent.labels : parent.followers;
  if (labels.nodes.back() == to) labels.wrapped = true;
}

}  // namespace weft::structurize
