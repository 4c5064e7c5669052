#include "passes/remove_redundancy/twin_phis.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "pipeline/transform/rules.h"

namespace weft::remove_redundancy {
namespace {

// The most incoming values that one question looks at.
constexpr unsigned kMaxSearch = 256;

// Each pair has the phi that stays first. That is the one reached from `first`, wherever it stands
// in its block, so that the uses of many equal phis move only once.
using Twins = llvm::SmallSetVector<std::pair<llvm::PHINode*, llvm::PHINode*>, 8>;

// Takes two phis to be equal, and so the phis that they differ in, until nothing more is needed.
// Gives them all, or none if that fails.
Twins FindTwins(llvm::PHINode& first, llvm::PHINode& second) {
  Twins twins;
  const auto suppose = [&](llvm::Value* left, llvm::Value* right) {
    if (left == right) return true;
    auto* kept = llvm::dyn_cast<llvm::PHINode>(left);
    auto* other = llvm::dyn_cast<llvm::PHINode>(right);
    if (kept == nullptr || other == nullptr || kept->getParent() != other->getParent())
      return false;
    twins.insert({kept, other});
    return true;
  };
  suppose(&first, &second);
  unsigned searched = 0;
  for (size_t i = 0; i < twins.size(); ++i) {
    const auto [kept, other] = twins[i];
    if ((searched += kept->getNumIncomingValues()) > kMaxSearch) return {};
    for (const llvm::Use& value : kept->incoming_values()) {
      if (!suppose(value, other->getIncomingValueForBlock(kept->getIncomingBlock(value))))
        return {};
    }
  }
  return twins;
}

// What twins have in common: the first incoming value that is computed, and so no phi.
llvm::Value* FirstComputed(llvm::PHINode& phi) {
  const auto* found = llvm::find_if(phi.incoming_values(), [](const llvm::Value* value) {
    return llvm::isa<llvm::Instruction>(value) && !llvm::isa<llvm::PHINode>(value);
  });
  return found != phi.op_end() ? found->get() : nullptr;
}

}  // namespace

bool MergeTwinPhis(const FlowGraph& graph) {
  const Precision precision(graph.block(0)->getContext());
  llvm::SmallSetVector<llvm::PHINode*, 8> merged;
  for (Node node = 1; node < graph.size(); ++node) {
    llvm::SmallDenseMap<llvm::Value*, llvm::PHINode*, 8> by_value;
    for (llvm::PHINode& phi : graph.block(node)->phis()) {
      llvm::Value* computed = merged.contains(&phi) ? nullptr : FirstComputed(phi);
      if (computed == nullptr) continue;
      llvm::PHINode* earlier = by_value.try_emplace(computed, &phi).first->second;
      if (earlier == &phi) continue;
      for (const auto& [kept, other] : FindTwins(*earlier, phi)) {
        // Of three that are equal, the first may have gone already.
        if (merged.contains(kept) || !merged.insert(other)) continue;
        precision.Merge(*kept, *other);
        other->replaceAllUsesWith(kept);
      }
    }
  }
  for (llvm::PHINode* phi : merged) phi->eraseFromParent();
  return !merged.empty();
}

}  // namespace weft::remove_redundancy
