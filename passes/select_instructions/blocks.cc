// The walk over a function: its blocks, their phis and terminators, and the instructions between.

#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "passes/select_instructions/debug_variables.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/relaxed.h"
#include "pipeline/ir/walk.h"

namespace weft::selection {
namespace {

using llvm::Instruction;

bool TakesNoContraction(Op opcode) {
  return (opcode >= Op::OpFNegate && opcode <= Op::OpDot) || opcode == Op::OpExtInst;
}

class Body {
 public:
  Body(Selector& s, llvm::Function& function)
      : s_(s),
        function_(function),
        relaxed_kind_(function.getContext().getMDKindID(kRelaxedMetadata)),
        precise_kind_(function.getContext().getMDKindID("weft.precise")) {
    if (s.debug != nullptr && !function.empty()) variables_.emplace(s, function);
  }

  void Select() {
    const auto blocks = llvm::to_vector<16>(llvm::make_pointer_range(function_));
    labels_.resize(function_.getMaxBlockNumber());
    for (const llvm::BasicBlock* block : blocks) labels_[block->getNumber()] = s_.builder.NewId();
    for (llvm::BasicBlock* block : Forwards(blocks)) {
      SelectBlock(*block);
      if (s_.builder.failed()) return;
    }
    for (const auto [phi, value, label] : phi_operands_) {
      s_.AppendOperands(s_.Get(phi), {value, label});
    }
  }

 private:
  struct PhiOperand {
    llvm::PHINode* phi;
    Id value;
    Id label;
  };

  Id LabelOf(const llvm::BasicBlock* block) const { return labels_[block->getNumber()]; }

  void SelectBlock(llvm::BasicBlock& block) {
    label_ = LabelOf(&block);
    s_.ForgetBlock();
    s_.StartBlock(label_);
    for (Instruction& instruction : block) {
      s_.builder.WorkOn(&instruction);
      if (variables_) variables_->Describe(instruction);
      s_.SetLocation(instruction.getDebugLoc().get());
      if (SelectEnd(instruction) || s_.builder.failed()) return;
      SelectInstruction(instruction);
      if (s_.builder.failed()) return;
    }
  }

  // Selects the instruction if it ends its block.
  bool SelectEnd(Instruction& instruction) {
    if (instruction.isTerminator()) {
      SelectTerminator(instruction);
      return true;
    }
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !OperationOf(callee).Has(OperationRow::kEndsInvocation)) return false;
    if (!llvm::isa<llvm::UnreachableInst>(call->getNextNode())) {
      s_.builder.Fail("'" + OperationName(call) + "' must end its block");
    }
    SelectCall(s_, *call);
    return true;
  }

  void SelectInstruction(Instruction& instruction) {
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction); copy && s_.builder.kernel()) {
      return SelectCopy(s_, *copy);
    }
    if (llvm::isa<llvm::MemIntrinsic>(instruction)) return s_.SetAside(instruction);
    const Id first_new = s_.builder.module().bound;
    Id pointer = 0;
    if (const std::optional<MemoryOperand> memory = MemoryOperandOf(instruction)) {
      pointer = TryPointerTo(s_, memory->pointer->get(), memory->type);
      if (pointer == 0) return s_.SetAside(instruction);
    }
    const Id id = SelectValue(instruction, pointer);
    if (!instruction.getType()->isVoidTy()) s_.Set(&instruction, id);
    if (id >= first_new && instruction.hasMetadataOtherThanDebugLoc()) Mark(instruction, id);
  }

  Id SelectValue(Instruction& instruction, Id pointer) {
    if (instruction.isAtomic()) return SelectAtomic(s_, instruction);
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
      return SelectBinary(s_, *binary);
    }
    if (instruction.isCast()) {
      return SelectCast(s_, instruction.getOpcode(), instruction.getOperand(0),
                        instruction.getType());
    }
    switch (instruction.getOpcode()) {
      case Instruction::Call:
        return SelectCall(s_, llvm::cast<llvm::CallInst>(instruction));
      case Instruction::Load:
        return SelectLoad(s_, llvm::cast<llvm::LoadInst>(instruction), pointer);
      case Instruction::Store:
        SelectStore(s_, llvm::cast<llvm::StoreInst>(instruction), pointer);
        return 0;
      case Instruction::GetElementPtr:
        return SelectElementPointer(s_, llvm::cast<llvm::GEPOperator>(instruction));
      case Instruction::Alloca:
        return SelectVariable(s_, llvm::cast<llvm::AllocaInst>(instruction));
      case Instruction::FNeg:
        return SelectUnary(s_, llvm::cast<llvm::UnaryOperator>(instruction));
      case Instruction::ICmp:
      case Instruction::FCmp:
        return SelectComparison(s_, llvm::cast<llvm::CmpInst>(instruction));
      case Instruction::Select:
        return SelectChoice(s_, llvm::cast<llvm::SelectInst>(instruction));
      case Instruction::ExtractElement:
        return SelectExtractElement(s_, llvm::cast<llvm::ExtractElementInst>(instruction));
      case Instruction::InsertElement:
        return SelectInsertElement(s_, llvm::cast<llvm::InsertElementInst>(instruction));
      case Instruction::ShuffleVector:
        return SelectShuffle(s_, llvm::cast<llvm::ShuffleVectorInst>(instruction));
      case Instruction::ExtractValue:
        return SelectExtractValue(s_, llvm::cast<llvm::ExtractValueInst>(instruction));
      case Instruction::InsertValue:
        return SelectInsertValue(s_, llvm::cast<llvm::InsertValueInst>(instruction));
      case Instruction::PHI:
        if (llvm::cast<llvm::PHINode>(instruction).getNumIncomingValues() == 0) {
          return s_.globals.Undef(s_.PlainOf(&instruction));
        }
        return s_.Emit(Op::OpPhi, s_.PlainOf(&instruction), {});
      case Instruction::Freeze:
        // SPIR-V has no poison, so only an undefined value needs pinning down.
        return llvm::isa<llvm::UndefValue>(instruction.getOperand(0))
                   ? s_.globals.Null(s_.PlainOf(&instruction))
                   : s_.Get(instruction.getOperand(0));
      default:
        return s_.Unsupported(instruction);
    }
  }

  void Mark(const Instruction& instruction, Id id) {
    const Op opcode = s_.Definition(id).opcode;
    if (opcode == Op::OpNop) return;
    const llvm::MDNode* relaxed = instruction.getMetadata(relaxed_kind_);
    const bool is_relaxed = relaxed != nullptr && PrepareToRelax(id, RelaxedSign(relaxed));
    Facts& facts = s_.builder.facts(id);
    facts.precise = instruction.hasMetadata(precise_kind_) && TakesNoContraction(opcode);
    facts.relaxed = is_relaxed;
  }

  // A device widens a relaxed integer by the sign of its type. One whose type cannot be the right
  // one keeps its full precision.
  bool PrepareToRelax(Id id, std::optional<bool> is_signed) {
    const Type* type = s_.TypeOf(id);
    if (type->Is(Op::OpTypeMatrix) || type->Scalar()->Is(Op::OpTypeFloat)) return true;
    if (!type->Scalar()->Is(Op::OpTypeInt) || !is_signed) return false;
    const Type* wanted = s_.types.WithSign(type, *is_signed);
    return s_.TryRetype(id, wanted) || type == wanted;
  }

  // A phi's operand is converted, if it must be, at the end of the block that it comes from.
  void FeedPhis(llvm::BasicBlock& block) {
    llvm::SmallPtrSet<llvm::BasicBlock*, 4> seen;
    for (llvm::BasicBlock* successor : llvm::successors(&block)) {
      if (successor->phis().empty() || !seen.insert(successor).second) continue;
      // The phis of a block mostly list their predecessors in one order.
      unsigned index = IncomingIndex(*successor->phis().begin(), block);
      for (llvm::PHINode& phi : successor->phis()) {
        if (phi.getIncomingBlock(index) != &block) index = phi.getBasicBlockIndex(&block);
        s_.builder.WorkOn(&phi);
        const Id value = s_.GetPlain(phi.getIncomingValue(index));
        phi_operands_.push_back({&phi, value, label_});
      }
    }
  }

  // getBasicBlockIndex() searches, which is quadratic after a large switch.
  unsigned IncomingIndex(const llvm::PHINode& phi, const llvm::BasicBlock& block) {
    if (phi.getNumIncomingValues() <= 8) return phi.getBasicBlockIndex(&block);
    if (!incoming_.contains({&phi, &block})) {
      for (const auto [index, from] : llvm::enumerate(phi.blocks()))
        incoming_[{&phi, from}] = index;
    }
    return incoming_.lookup({&phi, &block});
  }

  void SelectMarker(const llvm::Instruction& terminator) {
    const std::optional<MergeMarker> marker = MergeMarkerOf(*terminator.getParent());
    if (!marker) return;
    if (marker->continue_target == nullptr) {
      s_.Emit(Op::OpSelectionMerge, nullptr, LabelOf(marker->merge), marker->control);
    } else {
      s_.Emit(Op::OpLoopMerge, nullptr, {LabelOf(marker->merge), LabelOf(marker->continue_target)},
              marker->control);
    }
  }

  void SelectSwitch(llvm::SwitchInst& branch) {
    const Id selector = s_.GetPlain(branch.getCondition());
    Words cases;
    for (const auto& entry : branch.cases()) {
      const uint64_t value = entry.getCaseValue()->getLimitedValue();
      cases.push_back(llvm::Lo_32(value));
      if (s_.TypeOf(selector)->width > 32) cases.push_back(llvm::Hi_32(value));
      cases.push_back(LabelOf(entry.getCaseSuccessor()));
    }
    SelectMarker(branch);
    s_.Emit(Op::OpSwitch, nullptr, {selector, LabelOf(branch.getDefaultDest())}, cases);
  }

  void SelectTerminator(Instruction& terminator) {
    FeedPhis(*terminator.getParent());
    s_.builder.WorkOn(&terminator);
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
      Words operands;
      if (branch->isConditional()) operands.push_back(s_.Get(branch->getCondition()));
      for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
        operands.push_back(LabelOf(branch->getSuccessor(i)));
      }
      if (branch->isConditional() && s_.Definition(operands[0]).opcode == Op::OpLogicalNot) {
        operands = {s_.Definition(operands[0]).operands[0], operands[2], operands[1]};
      }
      SelectMarker(terminator);
      s_.Emit(branch->isConditional() ? Op::OpBranchConditional : Op::OpBranch, nullptr, operands);
    } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
      SelectSwitch(*choice);
    } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
      s_.Emit(Op::OpUnreachable, nullptr, {});
    } else if (!llvm::isa<llvm::ReturnInst>(terminator)) {
      s_.Unsupported(terminator);
    } else if (terminator.getNumOperands() == 0) {
      s_.Emit(Op::OpReturn, nullptr, {});
    } else {
      s_.Emit(Op::OpReturnValue, nullptr,
              s_.Get(terminator.getOperand(0), s_.functions.Get(function_).result));
    }
  }

  Selector& s_;
  llvm::Function& function_;
  const unsigned relaxed_kind_;
  const unsigned precise_kind_;
  std::optional<DebugVariables> variables_;
  llvm::SmallVector<Id, 16> labels_;  // by block number
  std::vector<PhiOperand> phi_operands_;
  llvm::DenseMap<std::pair<const llvm::PHINode*, const llvm::BasicBlock*>, unsigned> incoming_;
  Id label_ = 0;  // of the SPIR-V block being filled
};

}  // namespace

void SelectBody(Selector& s, llvm::Function& function) { Body(s, function).Select(); }

}  // namespace weft::selection
