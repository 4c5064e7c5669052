#include "passes/unroll/copies.h"

#include <cassert>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/ir/operations.h"

namespace weft::unroll {
namespace {

// An edge to the old header, which is to lead to the next copy, with the values for its phis.
struct Arrival {
  llvm::BasicBlock* from;
  llvm::SmallVector<llvm::Value*, 4> values;
};

class Copier {
 public:
  Copier(const LoopBody& body, Spills& spills) : body_(body), header_(*body.header()) {
    CarryOut(spills);
    for (llvm::Instruction& instruction : header_) {
      auto* token = llvm::dyn_cast<llvm::ConvergenceControlInst>(&instruction);
      if (token != nullptr && token->isLoop()) token_ = token;
    }
    if (token_ != nullptr) new_token_ = ConvergenceToken(*token_);
    // A phi's order of edges, unlike that of the predecessors, is the same in every run.
    auto* phi = llvm::dyn_cast<llvm::PHINode>(&header_.front());
    for (llvm::BasicBlock* from : phi != nullptr ? llvm::to_vector(phi->blocks())
                                                 : llvm::to_vector(llvm::predecessors(&header_))) {
      if (!body.members.contains(from)) Arrive(from, from);
    }
  }

  llvm::CallInst* token() const { return token_; }

  // Returns the copy of the header. With `heads_loop`, that keeps its phis and its token.
  llvm::BasicBlock* Copy(const Iteration& iteration, bool heads_loop = false) {
    copies_.clear();
    for (llvm::BasicBlock* block : body_.blocks) {
      if (!iteration.Reaches(block)) continue;
      copies_[block] = llvm::BasicBlock::Create(block->getContext(), block->getName(),
                                                block->getParent(), &header_);
    }
    if (token_ != nullptr && !heads_loop) copies_[token_] = new_token_;
    CopyHeaderPhis(iteration, heads_loop);
    llvm::BasicBlock* header = CopyOf(&header_);
    LeadTo(header);
    for (llvm::BasicBlock* block : body_.blocks) {
      if (iteration.Reaches(block)) CopyInstructions(iteration, *block);
    }
    for (llvm::BasicBlock* block : body_.blocks) {
      if (iteration.Reaches(block)) Connect(*block);
    }
    if (token_ != nullptr) new_token_ = copies_[token_];
    return header;
  }

  // Leads the last copy back to the first.
  void CloseLoop(llvm::BasicBlock* header) {
    for (const auto [index, phi] : llvm::enumerate(header->phis())) AddArrivals(phi, index);
    LeadTo(header);
  }

 private:
  // Code after the loop gets its values from whichever copy the lane left by.
  void CarryOut(Spills& spills) const {
    for (llvm::BasicBlock* block : llvm::reverse(body_.blocks)) {
      for (llvm::Instruction& instruction : llvm::reverse(*block)) {
        llvm::SmallVector<llvm::Use*, 4> outside;
        for (llvm::Use& use : instruction.uses()) {
          if (!body_.members.contains(BlockOfUse(use))) outside.push_back(&use);
        }
        if (!outside.empty()) spills.Carry(instruction, outside);
      }
    }
  }

  template <typename T>
  T* CopyOf(T* value) const {
    return llvm::cast<T>(copies_.lookup_or(value, value));
  }

  void Arrive(llvm::BasicBlock* old_from, llvm::BasicBlock* from) {
    Arrival& arrival = arrivals_.emplace_back(Arrival{.from = from});
    for (const llvm::PHINode& phi : header_.phis()) {
      arrival.values.push_back(CopyOf(phi.getIncomingValueForBlock(old_from)));
    }
  }

  void AddArrivals(llvm::PHINode& phi, size_t index) const {
    for (const Arrival& arrival : arrivals_) phi.addIncoming(arrival.values[index], arrival.from);
  }

  void LeadTo(llvm::BasicBlock* header) {
    for (const Arrival& arrival : std::exchange(arrivals_, {})) {
      arrival.from->getTerminator()->replaceSuccessorWith(&header_, header);
    }
  }

  llvm::PHINode* CopyPhi(llvm::PHINode& phi) {
    llvm::PHINode* copy =
        llvm::PHINode::Create(phi.getType(), 2, phi.getName(), CopyOf(phi.getParent()));
    copy->copyMetadata(phi);
    copies_[&phi] = copy;
    return copy;
  }

  void CopyHeaderPhis(const Iteration& iteration, bool heads_loop) {
    for (const auto [index, phi] : llvm::enumerate(header_.phis())) {
      if (llvm::Constant* value = iteration.ValueOf(&phi)) {
        copies_[&phi] = value;
      } else if (arrivals_.size() == 1 && !heads_loop) {
        copies_[&phi] = arrivals_.front().values[index];
      } else {
        AddArrivals(*CopyPhi(phi), index);
      }
    }
  }

  void CopyInstructions(const Iteration& iteration, llvm::BasicBlock& block) {
    llvm::BasicBlock* into = CopyOf(&block);
    for (llvm::Instruction& instruction : block) {
      if (copies_.contains(&instruction)) continue;
      if (llvm::Constant* value = iteration.ValueOf(&instruction)) {
        copies_[&instruction] = value;
      } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        CopyPhi(*phi);
      } else if (llvm::BasicBlock* to =
                     instruction.isTerminator() ? iteration.Choice(&block) : nullptr) {
        llvm::BranchInst::Create(to, into)->copyMetadata(
            instruction, {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_loop});
      } else {
        CopyInstruction(instruction, *into);
      }
    }
  }

  // Its operands have been copied, since blocks are in reverse postorder.
  void CopyInstruction(llvm::Instruction& instruction, llvm::BasicBlock& into) {
    llvm::Instruction* copy = instruction.clone();
    copy->insertInto(&into, into.end());
    if (instruction.hasName()) copy->setName(instruction.getName());
    for (llvm::Use& operand : copy->operands()) {
      if (llvm::isa<llvm::Instruction>(operand.get())) operand.set(CopyOf(operand.get()));
    }
    for (llvm::DbgVariableRecord& record :
         llvm::filterDbgVars(copy->cloneDebugInfoFrom(&instruction))) {
      for (unsigned i = 0; i < record.getNumVariableLocationOps(); ++i) {
        llvm::Value* value = record.getVariableLocationOp(i);
        if (value != nullptr) record.replaceVariableLocationOp(i, CopyOf(value));
      }
    }
    copies_[&instruction] = copy;
  }

  // Until now the copy's terminator has the old successors.
  void Connect(llvm::BasicBlock& block) {
    llvm::BasicBlock* from = CopyOf(&block);
    llvm::Instruction* last = from->getTerminator();
    for (unsigned i = 0; i < last->getNumSuccessors(); ++i) {
      llvm::BasicBlock* to = last->getSuccessor(i);
      if (to == &header_) {
        Arrive(&block, from);
        last->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
        continue;
      }
      last->setSuccessor(i, CopyOf(to));
      for (llvm::PHINode& phi : to->phis()) {
        auto* copy = llvm::dyn_cast<llvm::PHINode>(CopyOf<llvm::Value>(&phi));
        if (copy != nullptr) copy->addIncoming(CopyOf(phi.getIncomingValueForBlock(&block)), from);
      }
    }
  }

  const LoopBody& body_;
  llvm::BasicBlock& header_;
  llvm::CallInst* token_ = nullptr;
  llvm::Value* new_token_ = nullptr;  // what the copies use for it
  llvm::SmallVector<Arrival, 2> arrivals_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> copies_;  // in the current iteration
};

}  // namespace

void UnrollFully(const LoopBody& body, llvm::ArrayRef<Iteration> iterations, Spills& spills) {
  Copier copier(body, spills);
  if (copier.token() != nullptr) DiscountLeaves(*copier.token());
  for (const Iteration& iteration : iterations) copier.Copy(iteration);
}

void UnrollPartly(const LoopBody& body, unsigned count, Spills& spills) {
  assert(count >= 2);
  Copier copier(body, spills);
  const Iteration any = Iteration::Any(body);
  llvm::BasicBlock* header = copier.Copy(any, /*heads_loop=*/true);
  for (unsigned i = 1; i < count; ++i) copier.Copy(any);
  copier.CloseLoop(header);
}

}  // namespace weft::unroll
