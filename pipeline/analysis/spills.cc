#include "pipeline/analysis/spills.h"

#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"

#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

bool IsRecomputed(const llvm::Instruction& instruction) {
  const llvm::Type* type = instruction.getType();
  if (!type->isPointerTy() && !IsHandleType(type)) {
    return IsOperation(&instruction, IrOp::kNonUniform);
  }
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return call->doesNotAccessMemory() && !call->isConvergent();
  }
  return llvm::isa<llvm::GetElementPtrInst, llvm::CastInst>(instruction);
}

// Gives each user a value made just before it, or for a phi at the end of the predecessor.
void ReplaceUses(llvm::ArrayRef<llvm::Use*> uses,
                 llvm::function_ref<llvm::Value*(llvm::Instruction* before)> make) {
  llvm::SmallDenseMap<llvm::Instruction*, llvm::Value*, 8> made;
  for (llvm::Use* use : uses) {
    auto* before = llvm::cast<llvm::Instruction>(use->getUser());
    if (llvm::isa<llvm::PHINode>(before)) before = BlockOfUse(*use)->getTerminator();
    llvm::Value*& value = made[before];
    if (value == nullptr) value = make(before);
    use->set(value);
  }
}

// Looks only at the dominance frontiers between a variable's stores and its loads, where LLVM's
// SSAUpdater would look at every block between them. A load has the value that its block ends with.
class Promoter {
 public:
  explicit Promoter(const FlowGraph& graph) : graph_(graph), frontiers_(graph.Frontiers()) {}

  void Promote(llvm::AllocaInst& variable) {
    type_ = variable.getAllocatedType();
    ends_.clear();
    joins_.clear();
    llvm::SmallVector<std::pair<Node, llvm::Instruction*>, 4> loads;
    llvm::SmallVector<Node, 8> stores;
    for (llvm::User* user : llvm::make_early_inc_range(variable.users())) {
      auto* access = llvm::cast<llvm::Instruction>(user);
      const Node node = graph_.node(access->getParent());
      if (llvm::isa<llvm::LoadInst>(access)) {
        loads.emplace_back(node, access);
        continue;
      }
      ends_[stores.emplace_back(node)] = access->getOperand(0);
      access->eraseFromParent();
    }
    llvm::sort(loads, llvm::less_first());
    FindJoins(stores, llvm::to_vector(llvm::make_first_range(loads)));
    for (const auto& [node, load] : loads) {
      load->replaceAllUsesWith(ValueAtEnd(node));
      load->eraseFromParent();
    }
    while (!unfilled_.empty()) Fill(*unfilled_.pop_back_val());
    variable.eraseFromParent();
  }

 private:
  // If a store dominates every access, nothing outside what it dominates matters.
  void FindJoins(llvm::SmallVectorImpl<Node>& work, llvm::ArrayRef<Node> loads) {
    if (work.empty()) return;
    Node top = *llvm::min_element(work);
    const auto is_under = [&](Node node) { return graph_.Dominates(top, node); };
    if (!llvm::all_of(work, is_under) || !llvm::all_of(loads, is_under)) top = 0;
    while (!work.empty()) {
      for (const Node join : frontiers_[work.pop_back_val()]) {
        if (join != top && is_under(join) && joins_.insert(join).second) work.push_back(join);
      }
    }
  }

  llvm::Value* ValueAtEnd(Node node) {
    llvm::SmallVector<Node, 16> passed;
    for (; node != 0 && !ends_.contains(node) && !joins_.contains(node);
         node = graph_.immediate_dominator(node)) {
      passed.push_back(node);
    }
    llvm::Value* value = ends_.lookup(node);
    if (value == nullptr && node == 0) return llvm::PoisonValue::get(type_);
    if (value == nullptr) {
      value = ends_[node] = unfilled_.emplace_back(
          llvm::PHINode::Create(type_, 2, "carried", graph_.block(node)->begin()));
    }
    for (const Node below : passed) ends_[below] = value;
    return value;
  }

  // In the order of the blocks, not of a use list.
  void Fill(llvm::PHINode& phi) {
    llvm::SmallVector<Node, 4> edges;
    for (const llvm::BasicBlock* from : llvm::predecessors(phi.getParent())) {
      edges.push_back(graph_.node(from));
    }
    llvm::sort(edges);
    for (const Node from : edges) phi.addIncoming(ValueAtEnd(from), graph_.block(from));
  }

  const FlowGraph& graph_;
  const std::vector<llvm::SmallVector<Node, 2>> frontiers_;

  // Of the variable at hand.
  llvm::Type* type_ = nullptr;
  llvm::SmallDenseMap<Node, llvm::Value*, 16> ends_;
  llvm::SmallDenseSet<Node, 16> joins_;
  llvm::SmallVector<llvm::PHINode*, 8> unfilled_;
};

}  // namespace

llvm::BasicBlock* BlockOfUse(const llvm::Use& use) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
  return phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
}

void Spills::Carry(llvm::Instruction& definition, llvm::ArrayRef<llvm::Use*> uses,
                   llvm::BasicBlock* forgotten_at) {
  if (IsRecomputed(definition)) {
    ReplaceUses(uses, [&](llvm::Instruction* before) {
      llvm::Instruction* copy = definition.clone();
      copy->insertBefore(before->getIterator());
      return copy;
    });
    return;
  }
  llvm::Type* type = definition.getType();
  llvm::BasicBlock& entry = definition.getFunction()->getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  llvm::AllocaInst* variable = variables_.emplace_back(builder.CreateAlloca(type));
  builder.SetInsertPoint(*definition.getInsertionPointAfterDef());
  builder.CreateStore(&definition, variable);
  if (forgotten_at != nullptr) {
    builder.SetInsertPoint(forgotten_at->getTerminator());
    builder.CreateStore(llvm::PoisonValue::get(type), variable);
  }
  ReplaceUses(uses, [&](llvm::Instruction* before) {
    builder.SetInsertPoint(before);
    return builder.CreateLoad(type, variable);
  });
}

void Spills::MakePhis(const FlowGraph& graph) {
  if (empty()) return;
  Promoter promoter(graph);
  for (llvm::AllocaInst* variable : std::exchange(variables_, {})) promoter.Promote(*variable);
}

}  // namespace weft
