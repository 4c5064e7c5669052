#include "pipeline/analysis/spills.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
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
  if (forgotten_at != nullptr && forgotten_at != &entry) {
    builder.SetInsertPoint(forgotten_at->getFirstInsertionPt());
    builder.CreateStore(llvm::PoisonValue::get(type), variable);
  }
  ReplaceUses(uses, [&](llvm::Instruction* before) {
    builder.SetInsertPoint(before);
    return builder.CreateLoad(type, variable);
  });
}

void Spills::MakePhis() {
  if (variables_.empty()) return;
  llvm::DominatorTree tree(*variables_.front()->getFunction());
  llvm::PromoteMemToReg(variables_, tree);
  variables_.clear();
}

}  // namespace weft
