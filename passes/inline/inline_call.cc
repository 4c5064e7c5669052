#include "passes/inline/inline_call.h"

#include <cassert>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::inlining {
namespace {

using Blocks = llvm::SmallVector<llvm::BasicBlock*, 16>;
using ValueMap = llvm::DenseMap<const llvm::Value*, llvm::Value*>;

llvm::AllocaInst* NewLocal(llvm::Function& function, llvm::Type* type) {
  return llvm::IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type);
}

// What the callee sees as a parameter.
llvm::Value* Argument(llvm::CallInst& call, const llvm::Argument& parameter) {
  llvm::Value* argument = call.getArgOperand(parameter.getArgNo());
  if (!parameter.hasByValAttr()) return argument;
  llvm::IRBuilder<> builder(&call);
  llvm::AllocaInst* copy = NewLocal(*call.getFunction(), parameter.getParamByValType());
  builder.CreateStore(builder.CreateLoad(copy->getAllocatedType(), argument), copy);
  return copy;
}

Blocks MoveBody(llvm::CallInst& call, llvm::Function& callee) {
  for (llvm::Argument& parameter : callee.args()) {
    llvm::Value* argument = Argument(call, parameter);
    // LLVM forgets a debugger's use of a value that is replaced by another function's.
    llvm::SmallVector<llvm::DbgVariableRecord*, 2> records;
    llvm::findDbgUsers(&parameter, records);
    for (llvm::DbgVariableRecord* record : records) {
      record->replaceVariableLocationOp(&parameter, argument);
    }
    parameter.replaceAllUsesWith(argument);
  }
  const Blocks blocks(llvm::make_pointer_range(callee));
  call.getFunction()->splice(std::next(call.getParent()->getIterator()), &callee);
  return blocks;
}

void Remap(llvm::Instruction& copy, const ValueMap& copies) {
  for (llvm::Use& operand : copy.operands()) {
    if (llvm::isa<llvm::Constant>(operand)) continue;
    if (llvm::Value* replacement = copies.lookup(operand)) operand.set(replacement);
  }
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&copy)) {
    for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i) {
      phi->setIncomingBlock(i, llvm::cast<llvm::BasicBlock>(copies.at(phi->getIncomingBlock(i))));
    }
  }
  for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(copy.getDbgRecordRange())) {
    for (unsigned i = 0; i < record.getNumVariableLocationOps(); ++i) {
      if (llvm::Value* replacement = copies.lookup(record.getVariableLocationOp(i))) {
        record.replaceVariableLocationOp(i, replacement);
      }
    }
  }
}

Blocks CopyBody(llvm::CallInst& call, llvm::Function& callee) {
  ValueMap copies(InstructionCount(callee) + callee.size() + callee.arg_size());
  for (llvm::Argument& parameter : callee.args()) copies[&parameter] = Argument(call, parameter);
  Blocks blocks;
  llvm::BasicBlock* after = call.getParent()->getNextNode();
  for (const llvm::BasicBlock& block : callee) {
    blocks.push_back(llvm::BasicBlock::Create(call.getContext(), "", call.getFunction(), after));
    copies[&block] = blocks.back();
    for (const llvm::Instruction& instruction : block) {
      llvm::Instruction* copy = instruction.clone();
      copy->insertInto(blocks.back(), blocks.back()->end());
      if (instruction.hasDbgRecords()) copy->cloneDebugInfoFrom(&instruction);
      copies[&instruction] = copy;
    }
  }
  for (llvm::BasicBlock* block : blocks) {
    for (llvm::Instruction& copy : *block) Remap(copy, copies);
  }
  return blocks;
}

void MarkInlinedAt(const Blocks& blocks, const llvm::DILocation& call) {
  llvm::LLVMContext& context = call.getContext();
  llvm::DILocation* site = llvm::DILocation::getDistinct(context, call.getLine(), call.getColumn(),
                                                         call.getScope(), call.getInlinedAt());
  llvm::DenseMap<const llvm::MDNode*, llvm::MDNode*> chains;
  const auto inlined = [&](const llvm::DebugLoc& location) {
    return llvm::DILocation::get(context, location.getLine(), location.getCol(),
                                 location.getScope(),
                                 llvm::DebugLoc::appendInlinedAt(location, site, context, chains));
  };
  for (llvm::BasicBlock* block : blocks) {
    for (llvm::Instruction& instruction : *block) {
      const llvm::DebugLoc& location = instruction.getDebugLoc();
      // A phi that joins a variable is at no one place.
      if (location || !llvm::isa<llvm::PHINode>(instruction)) {
        instruction.setDebugLoc(location ? inlined(location) : &call);
      }
      for (llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
        record.setDebugLoc(inlined(record.getDebugLoc()));
      }
    }
    llvm::updateLoopMetadataDebugLocations(
        *block->getTerminator(), [&](llvm::Metadata* operand) -> llvm::Metadata* {
          auto* location = llvm::dyn_cast_or_null<llvm::DILocation>(operand);
          return location != nullptr ? inlined(location) : operand;
        });
  }
}

// Hands the callee's variables and its entry token over to the caller.
void AdoptEntry(llvm::BasicBlock& entry, llvm::CallInst& call) {
  llvm::BasicBlock& home = call.getFunction()->getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(entry)) {
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (llvm::isa<llvm::Constant>(local->getArraySize())) local->moveBefore(home, home.begin());
      continue;
    }
    auto* token = llvm::dyn_cast<llvm::ConvergenceControlInst>(&instruction);
    if (token == nullptr || !token->isEntry()) continue;
    llvm::Value* outer = ConvergenceToken(call);
    if (outer == nullptr && !token->use_empty()) {
      outer = llvm::IRBuilder<>(token).CreateIntrinsic(
          llvm::Intrinsic::experimental_convergence_anchor, {});
    }
    if (outer != nullptr) token->replaceAllUsesWith(outer);
    token->eraseFromParent();
  }
}

void SpliceIn(llvm::BasicBlock& body, llvm::CallInst& call) {
  llvm::Value* result = llvm::cast<llvm::ReturnInst>(body.getTerminator())->getReturnValue();
  if (result != nullptr) call.replaceAllUsesWith(result);
  call.getParent()->splice(call.getIterator(), &body, body.begin(),
                           body.getTerminator()->getIterator());
  body.eraseFromParent();
}

void BranchThrough(const Blocks& blocks, llvm::CallInst& call) {
  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&call);
  after->moveAfter(blocks.back());
  before->getTerminator()->setSuccessor(0, blocks.front());
  llvm::PHINode* result = nullptr;
  if (!call.use_empty()) {
    result = llvm::PHINode::Create(call.getType(), 2, "", after->begin());
    call.replaceAllUsesWith(result);
  }
  for (llvm::BasicBlock* block : blocks) {
    auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block->getTerminator());
    if (exit == nullptr) continue;
    if (result != nullptr) result->addIncoming(exit->getReturnValue(), block);
    llvm::BranchInst::Create(after, exit->getIterator())->setDebugLoc(exit->getDebugLoc());
    exit->eraseFromParent();
  }
}

}  // namespace

void InlineCall(llvm::CallInst& call, Transfer transfer) {
  llvm::Function& callee = *call.getCalledFunction();
  llvm::Function& caller = *call.getFunction();
  assert(&callee != &caller && !callee.empty());
  assert(transfer == Transfer::kCopy || callee.hasOneUse());
  const Blocks blocks =
      transfer == Transfer::kMove ? MoveBody(call, callee) : CopyBody(call, callee);
  if (!call.getDebugLoc()) caller.setSubprogram(nullptr);
  if (caller.getSubprogram() != nullptr) MarkInlinedAt(blocks, *call.getDebugLoc());
  AdoptEntry(*blocks.front(), call);
  if (blocks.size() == 1 && llvm::isa<llvm::ReturnInst>(blocks.front()->getTerminator())) {
    SpliceIn(*blocks.front(), call);
  } else {
    BranchThrough(blocks, call);
  }
  call.eraseFromParent();
}

}  // namespace weft::inlining
