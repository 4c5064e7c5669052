#include "passes/structurize/router.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/structurize/repair.h"

namespace weft::structurize {
namespace {

void Connect(const Edge& edge, llvm::BasicBlock* to) {
  if (edge.IsOpenEnd()) llvm::BranchInst::Create(to, edge.from)->setDebugLoc(edge.location);
  for (unsigned i = 0; i < edge.successors; ++i) {
    edge.from->getTerminator()->setSuccessor(edge.first_successor + i, to);
  }
}

void AddIncoming(llvm::PHINode& phi, const Edge& edge, llvm::Value* value) {
  for (unsigned i = 0; i < std::max(edge.successors, 1U); ++i) phi.addIncoming(value, edge.from);
}

llvm::SmallDenseMap<unsigned, llvm::Value*, 8> ValuesBySlot(const Edge& edge) {
  llvm::SmallDenseMap<unsigned, llvm::Value*, 8> values;
  for (const auto [slot, value] : edge.values) values[slot] = value;
  return values;
}

llvm::Constant* PositionValue(llvm::LLVMContext& context, Position position) {
  return llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), position);
}

// Adds the smaller lists to the largest, which a long row of tests passes on from one to the next.
llvm::SmallVector<Position, 2> TakeDestinations(llvm::MutableArrayRef<Edge> edges) {
  const auto fewer = [](const Edge& a, const Edge& b) {
    return a.destinations.size() < b.destinations.size();
  };
  llvm::SmallVector<Position, 2> all = std::move(llvm::max_element(edges, fewer)->destinations);
  for (const Edge& edge : edges) {
    for (const Position position : edge.destinations) {
      auto* place = llvm::lower_bound(all, position, std::greater());
      if (place == all.end() || *place != position) all.insert(place, position);
    }
  }
  return all;
}

}  // namespace

Router::Router(const Nest& nest)
    : nest_(nest), function_(*nest.graph().block(0)->getParent()), entrances_(nest.graph().size()) {
  const FlowGraph& graph = nest.graph();
  llvm::SmallDenseMap<std::pair<llvm::Type*, unsigned>, unsigned, 16> slots;
  unsigned replaced = 0;
  for (Node to = 0; to < graph.size(); ++to) {
    Entrance& entrance = entrances_[to];
    llvm::SmallDenseMap<llvm::Type*, unsigned, 8> counts;
    for (llvm::PHINode& phi : graph.Forwards(to).phis()) {
      const std::pair key = {phi.getType(), counts[phi.getType()]++};
      entrance.phis.push_back({&phi, slots.try_emplace(key, slots.size()).first->second});
    }
    entrance.first_value = incoming_.size();
    incoming_.resize(incoming_.size() + entrance.phis.size() * graph.predecessors(to).size());
    for (const auto [index, phi] : llvm::enumerate(entrance.phis)) {
      for (const auto [value, from] : llvm::zip(phi.old->incoming_values(), phi.old->blocks())) {
        incoming_[FirstValue(graph.node(from), to) + index] = value;
      }
      phi.old->removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
    }
    if (!nest.IsLoopHeader(to)) replaced += entrance.phis.size();
  }
  replacements_.reserve(replaced);
  order_.push_back(graph.block(0));
}

size_t Router::FirstValue(Node from, Node to) const {
  const llvm::ArrayRef<Node> sources = nest_.graph().predecessors(to);
  const size_t source = llvm::lower_bound(sources, from) - sources.begin();
  return entrances_[to].first_value + source * entrances_[to].phis.size();
}

Edge Router::Depart(const Edge& end, Node from, Node to) const {
  Edge edge = {
      .from = end.from, .destinations = {nest_.Destination(from, to)}, .location = end.location};
  size_t index = FirstValue(from, to);
  for (const Phi& phi : entrances_[to].phis) {
    llvm::Value* value = incoming_[index++];
    edge.values.push_back({phi.slot, replacements_.lookup_or(value, value)});
  }
  return edge;
}

llvm::BasicBlock* Router::Arrive(const Edge& edge, Node node) {
  llvm::BasicBlock* block = nest_.graph().block(node);
  if (node == 0) return block;
  const auto values = ValuesBySlot(edge);
  for (const auto [old, slot] : entrances_[node].phis) {
    llvm::Value* value = replacements_[old] = values.at(slot);
    auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
    if (phi != nullptr && edge.IsOpenEnd() && phi->getParent() == edge.from && phi->use_empty()) {
      phi->takeName(old);
      phi->copyMetadata(*old);
    }
    old->replaceAllUsesWith(value);
    old->eraseFromParent();
  }
  if (!edge.IsOpenEnd()) {
    Connect(edge, block);
    return order_.emplace_back(block);
  }
  if (block->hasName() && edge.from != order_.front()) edge.from->takeName(block);
  edge.from->splice(edge.from->end(), block);
  return edge.from;
}

llvm::BasicBlock* Router::Enter(Edge edge, Node header) {
  Land(edge);
  LeadToHeader(edge, header);
  return order_.emplace_back(nest_.graph().block(header));
}

void Router::LeadToHeader(const Edge& edge, Node header) {
  Connect(edge, nest_.graph().block(header));
  const auto values = ValuesBySlot(edge);
  for (const auto [phi, slot] : entrances_[header].phis) AddIncoming(*phi, edge, values.at(slot));
}

llvm::BasicBlock* Router::NewBlock(const llvm::Twine& name) {
  return order_.emplace_back(llvm::BasicBlock::Create(function_.getContext(), name, &function_));
}

void Router::Extend(Edge& edge, const llvm::Twine& name) {
  llvm::BasicBlock* block = NewBlock(name);
  Connect(edge, block);
  edge.from = block;
  edge.successors = 0;
}

void Router::Land(Edge& edge, const llvm::Twine& name) {
  if (!edge.IsOpenEnd()) Extend(edge, name);
}

std::pair<llvm::BasicBlock*, std::optional<Edge>> Router::Join(llvm::MutableArrayRef<Edge> edges,
                                                               const llvm::Twine& name) {
  if (edges.size() == 1) {
    Extend(edges.front(), name);
    llvm::BasicBlock* block = edges.front().from;
    return {block, std::move(edges.front())};
  }
  llvm::BasicBlock* block = NewBlock(name);
  if (edges.empty()) {
    llvm::IRBuilder<>(block).CreateUnreachable();
    return {block, std::nullopt};
  }

  llvm::SmallVector<llvm::Value*, 4> selectors;
  llvm::SmallMapVector<unsigned, llvm::SmallVector<llvm::Value*, 4>, 8> slots;
  for (const auto [index, edge] : llvm::enumerate(edges)) {
    Connect(edge, block);
    selectors.push_back(edge.selector != nullptr
                            ? edge.selector
                            : PositionValue(block->getContext(), edge.nearest()));
    for (const auto [slot, value] : edge.values) {
      slots[slot].resize(edges.size());
      slots[slot][index] = value;
    }
  }
  Edge joined = {
      .from = block, .destinations = TakeDestinations(edges), .location = edges.back().location};
  if (joined.destinations.size() > 1) joined.selector = Merge(*block, edges, selectors);
  for (const auto& [slot, values] : slots) {
    joined.values.push_back({slot, Merge(*block, edges, values)});
  }
  return {block, std::move(joined)};
}

// `values` has one for each edge, which is null where the edge's destinations do not care.
llvm::Value* Router::Merge(llvm::BasicBlock& block, llvm::ArrayRef<Edge> edges,
                           llvm::ArrayRef<llvm::Value*> values) {
  llvm::Value* some = *llvm::find_if(values, [](const llvm::Value* v) { return v != nullptr; });
  const auto agrees = [&](const llvm::Value* value) {
    return value == some || (value == nullptr && !llvm::isa<llvm::Instruction>(some));
  };
  if (llvm::all_of(values, agrees)) return some;
  llvm::PHINode* phi = llvm::PHINode::Create(some->getType(), edges.size(), "", &block);
  for (const auto [edge, value] : llvm::zip_equal(edges, values)) {
    AddIncoming(*phi, edge, value != nullptr ? value : llvm::PoisonValue::get(some->getType()));
  }
  phi->setDebugLoc(edges.back().location);
  return merged_.emplace_back(phi);
}

std::pair<Edge, llvm::Value*> Router::Separate(Edge& edge) {
  const Position nearest = edge.destinations.pop_back_val();
  llvm::ICmpInst* test = tests_.emplace_back(
      new llvm::ICmpInst(edge.from, llvm::ICmpInst::ICMP_EQ, edge.selector,
                         PositionValue(function_.getContext(), nearest), "taken"));
  test->setDebugLoc(edge.location);
  if (edge.destinations.size() == 1) edge.selector = nullptr;
  return {Edge{.from = edge.from,
               .destinations = {nearest},
               .values = edge.values,
               .location = edge.location},
          test};
}

llvm::BranchInst* Router::Fork(llvm::Value* condition, Edge& if_true, Edge& if_false) {
  llvm::BasicBlock* block = if_true.from;
  llvm::BranchInst* branch = llvm::BranchInst::Create(block, block, condition, block);
  branch->setDebugLoc(if_true.location);
  if_true.first_successor = 0;
  if_false.first_successor = 1;
  if_true.successors = if_false.successors = 1;
  return branch;
}

void Router::Finish() {
  for (llvm::BasicBlock* block : order_) {
    if (block != &function_.back()) block->moveAfter(&function_.back());
  }
  while (&function_.front() != order_.front()) function_.front().eraseFromParent();
  if (tests_.empty()) return;

  // Only now is it known which slots the destinations read.
  for (llvm::PHINode* phi : llvm::reverse(merged_)) {
    if (phi->use_empty()) phi->eraseFromParent();
  }
  for (llvm::ICmpInst* test : tests_) NarrowToFlag(*test);
  RepairDominance(function_);
}

}  // namespace weft::structurize
