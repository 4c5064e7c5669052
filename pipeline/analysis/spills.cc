#include "pipeline/analysis/spills.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

bool IsRecomputed(const llvm::Instruction& instruction) {
  const llvm::Type* type = instruction.getType();
  if (!type->isPointerTy() && !IsHandleType(type)) {
    return OperationName(&instruction) == kNonUniformOperation;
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

// LLVM lists a new phi's edges in the order of a use list.
void SortEdges(const FlowGraph& graph, llvm::PHINode& phi) {
  llvm::SmallVector<std::pair<Node, llvm::Value*>, 4> edges;
  for (const llvm::Use& use : phi.incoming_values()) {
    edges.emplace_back(graph.node(phi.getIncomingBlock(use)), use.get());
  }
  llvm::sort(edges, llvm::less_first());
  for (const auto [index, edge] : llvm::enumerate(edges)) {
    phi.setIncomingBlock(index, graph.block(edge.first));
    phi.setIncomingValue(index, edge.second);
  }
}

// Looks only at the blocks between the stores and the loads, where mem2reg would look at all that
// they dominate. A load has the value that its block ends with.
void Promote(const FlowGraph& graph, llvm::AllocaInst& variable) {
  llvm::SmallVector<llvm::PHINode*, 8> phis;
  llvm::SSAUpdater updater(&phis);
  updater.Initialize(variable.getAllocatedType(), "carried");
  llvm::SmallVector<std::pair<Node, llvm::Instruction*>, 4> loads;
  for (llvm::User* user : llvm::make_early_inc_range(variable.users())) {
    auto* access = llvm::cast<llvm::Instruction>(user);
    if (llvm::isa<llvm::LoadInst>(access)) {
      loads.emplace_back(graph.node(access->getParent()), access);
      continue;
    }
    updater.AddAvailableValue(access->getParent(), access->getOperand(0));
    access->eraseFromParent();
  }
  llvm::sort(loads, llvm::less_first());
  for (llvm::Instruction* load : llvm::make_second_range(loads)) {
    load->replaceAllUsesWith(updater.GetValueAtEndOfBlock(load->getParent()));
    load->eraseFromParent();
  }
  for (llvm::PHINode* phi : phis) SortEdges(graph, *phi);
  variable.eraseFromParent();
}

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

void Spills::MakePhis() {
  if (variables_.empty()) return;
  const FlowGraph graph(*variables_.front()->getFunction());
  for (llvm::AllocaInst* variable : std::exchange(variables_, {})) Promote(graph, *variable);
}

}  // namespace weft
