#include "passes/unroll/iteration.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/transform/fold_instruction.h"

namespace weft::unroll {
namespace {

// A merge instruction, a branch, and two labels with a branch between them.
constexpr int64_t kBranchCost = 5;

// The constant that a phi has on all the edges that count, or null.
llvm::Constant* CommonValue(const llvm::PHINode& phi,
                            llvm::function_ref<bool(const llvm::BasicBlock*)> counts,
                            llvm::function_ref<llvm::Constant*(llvm::Value*)> value_of) {
  llvm::Constant* common = nullptr;
  for (const llvm::Use& use : phi.incoming_values()) {
    if (!counts(phi.getIncomingBlock(use))) continue;
    llvm::Constant* value = value_of(use.get());
    if (value == nullptr || (common != nullptr && value != common)) return nullptr;
    common = value;
  }
  return common;
}

}  // namespace

Iteration Iteration::First(const LoopBody& body) {
  Constants phis;
  for (const llvm::PHINode& phi : body.header()->phis()) {
    phis[&phi] = CommonValue(
        phi, [&](const llvm::BasicBlock* from) { return !body.members.contains(from); },
        [](llvm::Value* value) { return llvm::dyn_cast<llvm::Constant>(value); });
  }
  return {body, std::move(phis)};
}

Iteration Iteration::Next() const {
  Constants phis;
  for (const llvm::PHINode& phi : body_->header()->phis()) phis[&phi] = Agreed(phi);
  return {*body_, std::move(phis)};
}

Iteration::Iteration(const LoopBody& body, Constants header_phis)
    : body_(&body), constants_(std::move(header_phis)) {
  reached_.insert(body.header());
  for (llvm::BasicBlock* block : body.blocks) {
    if (Reaches(block)) Run(*block);
  }
  work_ += static_cast<int64_t>(body.blocks.size());
}

bool Iteration::Takes(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
  return Reaches(from) && (Choice(from) == nullptr || Choice(from) == to);
}

llvm::Constant* Iteration::ValueOf(llvm::Value* value) const {
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant != nullptr ? constant : constants_.lookup(value);
}

llvm::Constant* Iteration::Agreed(const llvm::PHINode& phi) const {
  return CommonValue(
      phi, [&](const llvm::BasicBlock* from) { return Takes(from, phi.getParent()); },
      [&](llvm::Value* value) { return ValueOf(value); });
}

llvm::Constant* Iteration::Fold(llvm::Instruction& instruction) const {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    if (phi->getParent() == body_->header()) return ValueOf(phi);
    return body_->inner_headers.contains(phi->getParent()) ? nullptr : Agreed(*phi);
  }
  if (instruction.getType()->isVoidTy() || instruction.getType()->isTokenTy()) return nullptr;
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::SmallVector<llvm::Constant*, 4> operands;
  for (llvm::Value* operand : call != nullptr ? call->args() : instruction.operands()) {
    operands.push_back(ValueOf(operand));
  }
  if (!llvm::is_contained(operands, nullptr)) return FoldInstruction(instruction, operands);

  // One operand can settle a condition such as `i < 4 && more`.
  if (llvm::isa<llvm::SelectInst>(instruction)) {
    const auto* condition = llvm::dyn_cast_or_null<llvm::ConstantInt>(operands[0]);
    return condition == nullptr ? nullptr : operands[condition->isOne() ? 1 : 2];
  }
  if (!instruction.isBitwiseLogicOp()) return nullptr;
  llvm::Constant* absorbing =
      llvm::ConstantExpr::getBinOpAbsorber(instruction.getOpcode(), instruction.getType());
  return llvm::is_contained(operands, absorbing) ? absorbing : nullptr;
}

// Whether a copy will be gone in the end. An element of a local array that constants choose becomes
// a plain value.
bool Iteration::IsFree(const llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::ConvergenceControlInst>(instruction) || IsLeave(&instruction)) return true;
  if (llvm::isa<llvm::PHINode>(instruction)) return instruction.getParent() == body_->header();
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr) pointer = &instruction;
  while (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    if (llvm::any_of(step->indices(), [&](llvm::Value* i) { return ValueOf(i) == nullptr; })) {
      return false;
    }
    pointer = step->getPointerOperand();
  }
  return llvm::isa<llvm::AllocaInst>(pointer);
}

void Iteration::Run(llvm::BasicBlock& block) {
  for (llvm::Instruction& instruction : block) {
    ++work_;
    if (instruction.isTerminator()) {
      Branch(instruction);
    } else if (llvm::Constant* value = Fold(instruction)) {
      constants_[&instruction] = value;
    } else if (!IsFree(instruction)) {
      ++cost_;
    }
  }
}

void Iteration::Branch(llvm::Instruction& terminator) {
  llvm::BasicBlock* block = terminator.getParent();
  if (terminator.getNumSuccessors() > 1) {
    auto* value = llvm::dyn_cast_or_null<llvm::ConstantInt>(ValueOf(terminator.getOperand(0)));
    auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
    if (value == nullptr) {
      cost_ += kBranchCost;
    } else {
      choices_[block] = choice != nullptr ? choice->findCaseValue(value)->getCaseSuccessor()
                                          : terminator.getSuccessor(value->isOne() ? 0 : 1);
    }
  }
  for (const llvm::BasicBlock* to : llvm::successors(block)) {
    if (!Takes(block, to) || !body_->members.contains(to)) continue;
    repeats_ |= to == body_->header();
    reached_.insert(to);
  }
}

}  // namespace weft::unroll
