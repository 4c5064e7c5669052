#include "pipeline/transform/spills.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/ssa.h"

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

// A load has the value that its block ends with.
void Promote(llvm::AllocaInst& variable, const FlowGraph& graph, SsaBuilder& ssa) {
  llvm::SmallVector<std::pair<Node, llvm::Instruction*>, 4> loads;
  llvm::SmallVector<std::pair<Node, llvm::Instruction*>, 4> stores;
  for (llvm::User* user : variable.users()) {
    auto* access = llvm::cast<llvm::Instruction>(user);
    (llvm::isa<llvm::LoadInst>(access) ? loads : stores)
        .emplace_back(graph.node(access->getParent()), access);
  }
  llvm::sort(loads, llvm::less_first());
  const unsigned number = ssa.AddVariable(llvm::PoisonValue::get(variable.getAllocatedType()),
                                          llvm::to_vector(llvm::make_first_range(stores)),
                                          llvm::to_vector(llvm::make_first_range(loads)));
  for (const auto& [node, store] : stores) {
    ssa.Write(number, node, store->getOperand(0));
    store->eraseFromParent();
  }
  for (const auto& [node, load] : loads) {
    load->replaceAllUsesWith(ssa.Read(number, node));
    load->eraseFromParent();
  }
  ssa.FillPhis();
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

void Spills::MakePhis(const FlowGraph& graph) {
  SsaBuilder ssa(graph);
  for (llvm::AllocaInst* variable : std::exchange(variables_, {})) Promote(*variable, graph, ssa);
}

}  // namespace weft
