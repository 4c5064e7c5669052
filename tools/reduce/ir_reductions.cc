// Reductions of LLVM IR. Each works on the parsed module, so that the result is well formed.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/saved_unit.h"
#include "tools/reduce/reductions.h"

namespace weft {
namespace {

// Called at each place where a reduction could apply, and says whether it should.
struct Chooser {
  bool operator()() { return places++ - first < count; }

  size_t first;
  size_t count;
  size_t places = 0;
};

void DropLocations(llvm::Module& module, Chooser& chosen) {
  if (chosen()) llvm::StripDebugInfo(module);
  for (llvm::NamedMDNode& node : llvm::make_early_inc_range(module.named_metadata())) {
    if (chosen()) node.eraseFromParent();
  }
}

void DropGlobals(llvm::Module& module, Chooser& chosen) {
  std::vector<llvm::GlobalObject*> unused;
  for (llvm::GlobalObject& global : module.global_objects()) {
    global.removeDeadConstantUsers();
    if (global.use_empty() && chosen()) unused.push_back(&global);
  }
  for (llvm::GlobalObject* global : unused) global->eraseFromParent();
}

void DropAttributes(llvm::Module& module, Chooser& chosen) {
  for (llvm::GlobalObject& global : module.global_objects()) {
    if (global.hasMetadata() && chosen()) global.clearMetadata();
  }
  for (llvm::Function& function : module) {
    if (!function.isIntrinsic() && !function.getAttributes().isEmpty() && chosen())
      function.setAttributes({});
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadataOtherThanDebugLoc() && chosen())
        instruction.dropUnknownNonDebugMetadata();
    }
  }
}

void Jump(llvm::BasicBlock& block, llvm::BasicBlock* target) {
  bool kept = false;
  for (llvm::BasicBlock* successor : llvm::successors(&block)) {
    if (successor == target && !std::exchange(kept, true)) continue;
    successor->removePredecessor(&block, /*KeepOneInputPHIs=*/true);
  }
  block.getTerminator()->eraseFromParent();
  llvm::BranchInst::Create(target, &block);
}

// A branch always goes to its first or last target.
template <bool kFirst>
void DecideBranches(llvm::Module& module, Chooser& chosen) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      const llvm::Instruction* exit = block.getTerminator();
      const unsigned targets = exit->getNumSuccessors();
      if (targets < 2 || !llvm::isa<llvm::BranchInst, llvm::SwitchInst>(exit) || !chosen())
        continue;
      Jump(block, exit->getSuccessor(kFirst ? 0 : targets - 1));
    }
    if (!function.empty()) llvm::EliminateUnreachableBlocks(function);
  }
}

void MergeBlocks(llvm::Module& module, Chooser& chosen) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
      const llvm::BasicBlock* before = block.getSinglePredecessor();
      if (before != nullptr && before->getSingleSuccessor() != nullptr && chosen()) {
        llvm::MergeBlockIntoPredecessor(&block);
      }
    }
  }
}

// An instruction goes, and its users get zero, or else its first operand of the same type.
template <bool kToOperand>
void DropInstructions(llvm::Module& module, Chooser& chosen) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      llvm::Type* type = instruction.getType();
      llvm::Value* substitute = nullptr;
      if (kToOperand) {
        for (llvm::Value* operand : llvm::reverse(instruction.operand_values())) {
          if (operand->getType() == type && operand != &instruction) substitute = operand;
        }
      } else if (type->isSized() && !type->isPointerTy() && !type->isTargetExtTy()) {
        substitute = llvm::Constant::getNullValue(type);
      }
      const bool can_go = instruction.use_empty() ? !kToOperand : substitute != nullptr;
      if (instruction.isTerminator() || !can_go || !chosen()) continue;
      if (substitute != nullptr) instruction.replaceAllUsesWith(substitute);
      instruction.eraseFromParent();
    }
  }
}

Reduction ReductionOf(std::string name, void (*reduce)(llvm::Module&, Chooser&)) {
  return {std::move(name), [reduce](llvm::StringRef text, size_t first, size_t count) -> Attempt {
            const bool saved = IsSavedUnit(text);
            Unit unit = saved ? RestoreUnit("", text, {}) : Unit();
            if (!saved && ReadIr(unit, "", text) != Outcome::kFailed) unit.form = Form::kIr;
            if (unit.form != Form::kIr) return {};
            Chooser chosen = {first, count};
            reduce(*unit.ir, chosen);
            if (llvm::errorToBool(VerifyIr(*unit.ir))) return {chosen.places, ""};
            unit.files.clear();
            return {chosen.places, saved ? SaveUnit(unit) : UnitBody(unit)};
          }};
}

}  // namespace

std::vector<Reduction> IrReductions() {
  return {
      ReductionOf("locations", DropLocations),
      ReductionOf("globals", DropGlobals),
      ReductionOf("branches", DecideBranches<false>),
      ReductionOf("branches", DecideBranches<true>),
      ReductionOf("instructions", DropInstructions<false>),
      ReductionOf("operands", DropInstructions<true>),
      ReductionOf("blocks", MergeBlocks),
      ReductionOf("attributes", DropAttributes),
  };
}

}  // namespace weft
