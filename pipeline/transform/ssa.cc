#include "pipeline/transform/ssa.h"

#include <algorithm>
#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"

namespace weft {
namespace {

constexpr unsigned kNone = ~0U;

}  // namespace

unsigned SsaBuilder::PlaceOf(Node node) const {
  assert(node != kNoNode && "a variable is accessed only in reachable blocks");
  return graph_.dominated(node).data() - graph_.dominated(0).data();
}

unsigned SsaBuilder::AddVariable(llvm::Constant* initial, llvm::ArrayRef<Node> writers,
                                 llvm::ArrayRef<Node> readers) {
  const unsigned first_site = sites_.size();
  const unsigned first_reach = reaches_.size();
  if (!writers.empty() && !readers.empty()) AddJoins(writers, readers);
  for (const Node writer : writers) sites_.push_back({writer, PlaceOf(writer), false});

  // One site for each block, and that a join if it is one.
  const auto own = llvm::drop_begin(sites_, first_site);
  std::ranges::sort(own, {}, [](const Site& site) { return 2 * site.place + !site.joins; });
  sites_.erase(std::ranges::unique(own, {}, &Site::place).begin(), sites_.end());
  AddReaches(first_site);
  variables_.push_back(
      {initial, first_reach, static_cast<unsigned>(reaches_.size()) - first_reach});
  return variables_.size() - 1;
}

// If one write comes before every other access, nothing outside what it dominates matters. That
// keeps the variables of a deep loop out of the headers of all the loops around it.
void SsaBuilder::AddJoins(llvm::ArrayRef<Node> writers, llvm::ArrayRef<Node> readers) {
  Node top = *llvm::min_element(writers);
  const auto is_below = [&](Node node) { return node != top && graph_.Dominates(top, node); };
  const auto is_top = [&](Node node) { return node == top; };
  if (!llvm::all_of(readers, is_below) ||
      !llvm::all_of(writers, [&](Node node) { return is_top(node) || is_below(node); })) {
    top = 0;
  }
  if (llvm::all_of(writers, is_top)) return;

  if (frontiers_.empty()) {
    frontiers_ = graph_.Frontiers();
    joined_.assign(graph_.size(), kNone);
  }
  const unsigned variable = variables_.size();
  llvm::SmallVector<Node, 16> work(writers);
  while (!work.empty()) {
    for (const Node join : frontiers_[work.pop_back_val()]) {
      if (!is_below(join) || std::exchange(joined_[join], variable) == variable) continue;
      sites_.push_back({join, PlaceOf(join), true});
      work.push_back(join);
    }
  }
}

void SsaBuilder::AddReaches(unsigned first_site) {
  llvm::SmallVector<unsigned, 16> open = {kNone};
  const auto close_before = [&](unsigned place) {
    while (open.back() != kNone) {
      const Site& site = sites_[open.back()];
      const unsigned end = site.place + graph_.dominated(site.node).size();
      if (end > place) return;
      open.pop_back();
      reaches_.push_back({end, open.back()});
    }
  };
  for (unsigned site = first_site; site < sites_.size(); ++site) {
    close_before(sites_[site].place);
    open.push_back(site);
    reaches_.push_back({sites_[site].place, site});
  }
  close_before(graph_.size());
}

SsaBuilder::Site* SsaBuilder::NearestSite(unsigned variable, Node node) {
  const auto own = llvm::ArrayRef(reaches_).slice(variables_[variable].first_reach,
                                                  variables_[variable].reaches);
  const Reach* next = std::ranges::upper_bound(own, PlaceOf(node), {}, &Reach::place);
  return next == own.begin() || next[-1].site == kNone ? nullptr : &sites_[next[-1].site];
}

void SsaBuilder::Write(unsigned variable, Node node, llvm::Value* value) {
  Site* site = NearestSite(variable, node);
  assert(site != nullptr && site->node == node && "the block was named as a writer");
  site->value = value;
}

llvm::Value* SsaBuilder::Read(unsigned variable, Node node) {
  llvm::Constant* initial = variables_[variable].initial;
  Site* site = NearestSite(variable, node);
  if (site == nullptr) return initial;
  if (site->value != nullptr) return site->value;
  if (!site->joins) {
    assert(site->node == node && "a dominator's writes come first");
    return node == 0 ? initial : Read(variable, graph_.immediate_dominator(node));
  }
  auto* phi = llvm::PHINode::Create(initial->getType(), 2, "", graph_.block(site->node)->begin());
  unfilled_.emplace_back(variable, phi);
  return site->value = phi;
}

void SsaBuilder::FillPhis() {
  llvm::SmallVector<Node, 8> edges;
  while (!unfilled_.empty()) {
    const auto [variable, phi] = unfilled_.pop_back_val();
    edges.clear();
    for (const llvm::BasicBlock* from : llvm::predecessors(phi->getParent())) {
      edges.push_back(graph_.node(from));
    }
    // The order of a use list must not show.
    std::ranges::sort(edges, {}, [&](Node from) { return PlaceOf(from); });
    for (const Node from : edges) phi->addIncoming(Read(variable, from), graph_.block(from));
  }
}

}  // namespace weft
