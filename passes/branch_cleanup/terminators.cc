// A switch on a bool is a branch, one on an odd width is widened, and one that is too wide or too
// long for OpSwitch hands what does not fit on to its default:
//
//   switch i128 %x, %d [1: %a, 2: %b]    =>    br (%x == 1), %a, %rest
//                                              rest: br (%x == 2), %b, %d

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "passes/branch_cleanup/steps.h"
#include "pipeline/analysis/hints.h"
#include "pipeline/analysis/merge_markers.h"

namespace weft::branch_cleanup {
namespace {

// Leads the default to a new switch with the last `count` cases.
void SplitOffCases(llvm::SwitchInst& choice, unsigned count) {
  llvm::BasicBlock* block = choice.getParent();
  auto* rest = llvm::BasicBlock::Create(block->getContext(), "cases", block->getParent());
  auto* second =
      llvm::SwitchInst::Create(choice.getCondition(), choice.getDefaultDest(), count, rest);
  second->copyMetadata(choice, {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_loop});
  choice.setDefaultDest(rest);
  for (unsigned i = 0; i < count; ++i) {
    const auto last = std::prev(choice.case_end());
    second->addCase(last->getCaseValue(), last->getCaseSuccessor());
    choice.removeCase(last);
  }
  for (llvm::BasicBlock* target : llvm::successors(rest)) {
    for (llvm::PHINode& phi : target->phis()) {
      phi.setIncomingBlock(phi.getBasicBlockIndex(block), rest);
    }
  }
}

void BranchOnBool(llvm::SwitchInst& choice) {
  llvm::LLVMContext& context = choice.getContext();
  if (choice.getNumCases() == 2) choice.getDefaultDest()->removePredecessor(choice.getParent());
  llvm::IRBuilder<> builder(&choice);
  builder.CreateCondBr(
      choice.getCondition(),
      choice.findCaseValue(llvm::ConstantInt::getTrue(context))->getCaseSuccessor(),
      choice.findCaseValue(llvm::ConstantInt::getFalse(context))->getCaseSuccessor());
  choice.eraseFromParent();
}

void Widen(llvm::SwitchInst& choice, unsigned width) {
  llvm::IRBuilder<> builder(&choice);
  choice.setCondition(builder.CreateZExt(choice.getCondition(), builder.getIntNTy(width)));
  for (const auto& item : choice.cases()) {
    item.setValue(builder.getInt(item.getCaseValue()->getValue().zext(width)));
  }
}

bool LegalizeSwitch(llvm::SwitchInst& choice) {
  const unsigned width = choice.getCondition()->getType()->getIntegerBitWidth();
  if (choice.getNumCases() == 0) return false;
  if (width == 1) {
    BranchOnBool(choice);
    return true;
  }
  bool changed = false;
  if (choice.getNumCases() > 1 && width < 64 && width != 32) {
    Widen(choice, width < 32 ? 32 : 64);
    changed = true;
  }
  const unsigned most = width > 64 ? 1 : kMaxSwitchCases;
  for (; choice.getNumCases() > most; changed = true) SplitOffCases(choice, most);
  return changed;
}

}  // namespace

bool LegalizeTerminators(llvm::Function& function) {
  bool changed = false;
  // Blocks that are split off come at the end, and have their turn.
  for (llvm::BasicBlock& block : function) {
    llvm::Instruction* old = block.getTerminator();
    auto* choice = llvm::dyn_cast<llvm::SwitchInst>(old);
    if (choice == nullptr && old->getNumSuccessors() < 2) continue;
    const bool hinted = BranchHintOf(*old) != BranchHint::kNone;
    llvm::MDNode* hint = hinted ? old->getMetadata(kBranchHintMetadata) : nullptr;
    llvm::MDNode* loop = old->getMetadata(llvm::LLVMContext::MD_loop);

    bool rewritten = choice != nullptr && LegalizeSwitch(*choice);
    rewritten |= llvm::ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
    if (!rewritten) continue;
    changed = true;
    llvm::Instruction* last = block.getTerminator();
    last->setMetadata(llvm::LLVMContext::MD_loop, loop);
    if (last->getNumSuccessors() > 1) last->setMetadata(kBranchHintMetadata, hint);
  }
  return changed;
}

}  // namespace weft::branch_cleanup
