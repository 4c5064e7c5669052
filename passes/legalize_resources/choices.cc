#include "passes/legalize_resources/choices.h"

#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

namespace weft::legalize_resources {

Choice ChoiceOf(llvm::Value* value) {
  Choice choice;
  llvm::SmallPtrSet<llvm::Value*, 8> seen;
  llvm::SmallVector<llvm::Value*> queue = {value};
  for (size_t i = 0; i < queue.size(); ++i) {
    llvm::Value* next = queue[i];
    if (!seen.insert(next).second) continue;
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(next)) {
      choice.leaves.push_back(next);
      continue;
    }
    auto* node = llvm::cast<llvm::Instruction>(next);
    choice.nodes.push_back(node);
    llvm::append_range(
        queue, llvm::drop_begin(node->operands(), llvm::isa<llvm::SelectInst>(node) ? 1 : 0));
  }
  return choice;
}

std::vector<llvm::Instruction*> BranchAround(llvm::Instruction& access, llvm::Value* selector,
                                             llvm::ArrayRef<unsigned> keys, Adapter adapt) {
  assert(!keys.empty() && selector->getType()->isIntegerTy(32));
  if (keys.size() == 1) {
    adapt(access, 0);
    return {&access};
  }
  llvm::BasicBlock* before = access.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&access);
  llvm::IRBuilder<> builder(&access);
  llvm::PHINode* result = access.use_empty() ? nullptr : builder.CreatePHI(access.getType(), 2);
  std::vector<llvm::Instruction*> copies;
  for (size_t position = 0; position < keys.size(); ++position) {
    builder.SetInsertPoint(
        llvm::BasicBlock::Create(access.getContext(), "", after->getParent(), after));
    copies.push_back(builder.Insert(access.clone()));
    builder.CreateBr(after);
    adapt(*copies.back(), position);
    if (result != nullptr) result->addIncoming(copies.back(), copies.back()->getParent());
  }
  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  if (keys.size() == 2) {
    builder.CreateCondBr(builder.CreateICmpEQ(selector, builder.getInt32(keys[0])),
                         copies[0]->getParent(), copies[1]->getParent());
  } else {
    llvm::SwitchInst* choice = builder.CreateSwitch(selector, copies.back()->getParent());
    for (const auto [key, copy] : llvm::zip(keys.drop_back(), copies)) {
      choice->addCase(builder.getInt32(key), copy->getParent());
    }
  }
  if (result != nullptr) access.replaceAllUsesWith(result);
  access.eraseFromParent();
  return copies;
}

std::vector<llvm::Instruction*> RunAllAndSelect(llvm::Instruction& access, llvm::Value* selector,
                                                llvm::ArrayRef<unsigned> keys, Adapter adapt) {
  llvm::IRBuilder<> builder(&access);
  std::vector<llvm::Instruction*> copies;
  llvm::Value* result = nullptr;
  for (const auto [position, key] : llvm::enumerate(keys)) {
    llvm::Instruction* copy = copies.emplace_back(builder.Insert(access.clone()));
    adapt(*copy, position);
    result = result == nullptr
                 ? copy
                 : builder.CreateSelect(builder.CreateICmpEQ(selector, builder.getInt32(key)), copy,
                                        result);
  }
  access.replaceAllUsesWith(result);
  access.eraseFromParent();
  return copies;
}

}  // namespace weft::legalize_resources
