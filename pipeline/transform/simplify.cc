// Blocks are visited in reverse post-order, so an instruction's operands are final when its turn
// comes, and a folded branch has taken its edge from the phis below. Only what flows round a loop
// needs another walk. Nothing is erased during a walk, and nothing depends on the order of uses.

#include "pipeline/transform/simplify.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/cost.h"
#include "pipeline/transform/debug_values.h"
#include "pipeline/transform/fold_instruction.h"
#include "pipeline/transform/members.h"
#include "pipeline/transform/rules.h"

namespace weft {
namespace {

enum class Reach : uint8_t {
  kNotYet,
  kLedTo,       // by a live block
  kLive,        // the walk has come to it
  kLiveHeader,  // and a later block led back to it when the walk began
};

bool IsAggregate(const llvm::Instruction& value) { return value.getType()->isAggregateType(); }

// The one value that a phi can have, or null.
llvm::Value* SoleValue(llvm::PHINode& phi) {
  llvm::Value* sole = nullptr;
  bool undefined = false;
  for (llvm::Value* value : phi.incoming_values()) {
    if (value == &phi || value == sole) continue;
    if (llvm::isa<llvm::UndefValue>(value)) {
      undefined = true;
    } else if (std::exchange(sole, value) != nullptr) {
      return nullptr;
    }
  }
  if (sole == nullptr) return llvm::UndefValue::get(phi.getType());
  // An instruction need not dominate the edges on which the value is undefined.
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(sole);
  return undefined && instruction != nullptr && !instruction->getParent()->isEntryBlock() ? nullptr
                                                                                          : sole;
}

// The only successor that `terminator` can go to, if it names others or that one twice.
llvm::BasicBlock* SoleTarget(llvm::Instruction& terminator) {
  if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst>(terminator)) return nullptr;
  auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (branch != nullptr && branch->isUnconditional()) return nullptr;
  if (llvm::all_equal(llvm::successors(&terminator))) return terminator.getSuccessor(0);
  llvm::Value* condition = branch != nullptr ? branch->getCondition() : choice->getCondition();
  if (llvm::isa<llvm::UndefValue>(condition)) {
    condition = llvm::Constant::getNullValue(condition->getType());
  }
  auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition);
  if (known == nullptr) return nullptr;
  if (branch != nullptr) return branch->getSuccessor(known->isZero() ? 1 : 0);
  return choice->findCaseValue(known)->getCaseSuccessor();
}

// Whether `whole` is a small struct or array with a part that is set member by member, and then
// joined by a phi.
bool IsJoinedFromMembers(llvm::Value* whole) {
  constexpr unsigned kMaxComponents = 128;
  constexpr unsigned kMaxSteps = 32;
  if (!llvm::isa<llvm::PHINode, llvm::InsertValueInst>(whole) ||
      !whole->getType()->isAggregateType() || ComponentCount(whole->getType()) > kMaxComponents ||
      ContainsHandle(whole->getType())) {
    return false;
  }
  llvm::SmallVector<std::pair<llvm::Value*, bool>, 16> sources = {{whole, false}};
  for (unsigned i = 0; i < sources.size() && i < kMaxSteps; ++i) {
    const auto [value, is_joined] = sources[i];
    const bool inserts = llvm::isa<llvm::InsertValueInst>(value);
    if (inserts && is_joined) return true;
    if (!inserts && !llvm::isa<llvm::PHINode>(value)) continue;
    for (llvm::Value* source : llvm::cast<llvm::User>(value)->operand_values()) {
      if (source->getType()->isAggregateType()) sources.emplace_back(source, !inserts);
    }
  }
  return false;
}

// The part of `whole` at `path`, made anew of its scalars and vectors.
llvm::Value* Rebuild(llvm::IRBuilderBase& builder, llvm::Value* whole,
                     llvm::SmallVectorImpl<unsigned>& path) {
  llvm::Type* type = llvm::ExtractValueInst::getIndexedType(whole->getType(), path);
  if (!type->isAggregateType()) return builder.CreateExtractValue(whole, path);
  llvm::Value* rebuilt = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < PartCount(type); ++i) {
    path.push_back(i);
    rebuilt = builder.CreateInsertValue(rebuilt, Rebuild(builder, whole, path), i);
    path.pop_back();
  }
  return rebuilt;
}

// One step from the root instead of two.
llvm::Value* JoinSteps(llvm::GetElementPtrInst& step, llvm::IRBuilderBase& builder) {
  auto* outer = llvm::dyn_cast<llvm::GEPOperator>(step.getPointerOperand());
  if (outer == nullptr || !IsTypedStep(*outer) ||
      !IsTypedStep(llvm::cast<llvm::GEPOperator>(step)) ||
      outer->getResultElementType() != step.getSourceElementType()) {
    return nullptr;
  }
  const AccessPath indices(step.idx_begin() + 1, step.idx_end());
  return PartAddress(builder, step.getSourceElementType(), outer, indices);
}

class Walk {
 public:
  Walk(llvm::Function& function, FloatRules rules)
      : rules_(rules),
        precision_(function.getContext()),
        builder_(function.getContext()),
        reach_(function.getMaxBlockNumber(), Reach::kNotYet) {}

  void Run(const BlockSearch& search) {
    changed_ = changed_graph_ = RemoveUnreachableBlocks(search);
    const std::vector<llvm::BasicBlock*> order = ReversePostOrder(search);
    for (llvm::BasicBlock* block : Forwards(order)) {
      const unsigned number = block->getNumber();
      if (reach_[number] == Reach::kLedTo || block == order.front()) {
        reach_[number] = Reach::kLive;
        VisitBlock(*block);
      } else if (llvm::pred_empty(block)) {
        KeepOnlyEdge(*block, nullptr);
      } else {
        again_ = true;  // it is reached only round a cycle, if at all
      }
      for (const unsigned to : search.successors(number)) {
        if (reach_[to] == Reach::kLive) reach_[to] = Reach::kLiveHeader;
      }
    }
    for (llvm::BasicBlock* block : described_) DescribeMembers(*block, members_);
    if (again_) return;
    for (const unsigned number : llvm::reverse(search.postorder())) {
      if (reach_[number] != Reach::kLiveHeader) continue;
      for (llvm::PHINode& phi : search[number].block->phis()) again_ |= ResolvePhis(phi);
    }
  }

  bool changed() const { return changed_; }
  bool changed_graph() const { return changed_graph_; }
  bool again() const { return again_; }
  // Whether it passed a value that may be unused, or be part of an unused cycle.
  bool saw_litter() const { return saw_litter_; }

 private:
  void VisitBlock(llvm::BasicBlock& block) {
    llvm::Instruction* next = &block.front();
    bool has_records = block.back().hasDbgRecords();
    while (!next->isTerminator()) {
      has_records |= next->hasDbgRecords();
      llvm::Instruction* previous = next->getPrevNode();
      // After a change, go on with what the rule inserted. The replaced instruction is unused.
      if (!Visit(*next)) {
        next = next->getNextNode();
      } else {
        next = previous != nullptr ? previous->getNextNode() : &block.front();
      }
    }
    if (has_records) described_.push_back(&block);
    if (llvm::BasicBlock* target = SoleTarget(*next)) {
      KeepOnlyEdge(block, target);
      changed_ = changed_graph_ = true;
    }
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      Reach& reach = reach_[successor->getNumber()];
      reach = std::max(reach, Reach::kLedTo);
    }
  }

  bool Visit(llvm::Instruction& instruction) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return StoreByMember(*store);
    if (instruction.use_empty()) {
      saw_litter_ = saw_litter_ || !HasEffect(instruction);
      return false;
    }
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      saw_litter_ |= IsAggregate(*phi);
      return ResolvePhis(*phi);
    }
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
      if (Members::CanTrace(extract->getAggregateOperand())) return TraceMember(*extract);
    }
    const llvm::Instruction* previous = instruction.getPrevNode();
    const bool narrows = precision_.Narrows(instruction);
    llvm::Value* simpler = FoldInstruction(instruction);
    if (simpler == nullptr) simpler = ApplyRules(instruction);
    if (simpler == nullptr) return false;
    changed_ = true;
    // The rule may have gone back to operands that need all their bits, as in `(x >> 16) >> 1`.
    if (narrows) instruction.setMetadata(precision_.relaxed, nullptr);
    if (simpler == &instruction) return true;
    if (instruction.hasMetadataOtherThanDebugLoc()) {
      for (auto* made = instruction.getPrevNode(); made != previous; made = made->getPrevNode()) {
        made->copyMetadata(instruction, {precision_.precise, precision_.relaxed});
      }
    }
    instruction.replaceAllUsesWith(simpler);
    return true;
  }

  llvm::Value* ApplyRules(llvm::Instruction& instruction) {
    switch (instruction.getOpcode()) {
      case llvm::Instruction::Alloca:
      case llvm::Instruction::Load:
      case llvm::Instruction::ExtractValue:
        return nullptr;
      case llvm::Instruction::Call:
        if (rules_ == FloatRules::kExact) return nullptr;
        return SimplifyFloatCall(llvm::cast<llvm::CallInst>(instruction), precision_);
      case llvm::Instruction::InsertValue:
        return SimplifyInsertion(llvm::cast<llvm::InsertValueInst>(instruction));
      case llvm::Instruction::GetElementPtr:
        return JoinSteps(llvm::cast<llvm::GetElementPtrInst>(instruction), At(instruction));
      case llvm::Instruction::ExtractElement:
      case llvm::Instruction::InsertElement:
      case llvm::Instruction::ShuffleVector:
        return SimplifyVector(instruction, At(instruction));
      case llvm::Instruction::FAdd:
      case llvm::Instruction::FSub:
      case llvm::Instruction::FMul:
      case llvm::Instruction::FDiv:
      case llvm::Instruction::FNeg:
        if (rules_ == FloatRules::kExact) return nullptr;
        return SimplifyFloat(instruction, At(instruction), precision_);
      default:
        return SimplifyExact(instruction, At(instruction));
    }
  }

  // Its members mostly have phis of their own, so one of the whole would repeat them.
  bool StoreByMember(llvm::StoreInst& store) {
    llvm::Value* whole = store.getValueOperand();
    if (!IsJoinedFromMembers(whole)) return false;
    llvm::SmallVector<unsigned, 4> path;
    store.setOperand(0, Rebuild(At(store), whole, path));
    changed_ = true;
    return true;
  }

  llvm::IRBuilderBase& At(llvm::Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    return builder_;
  }

  // Replaces `first` if it has one value, and then the phis that this leaves with one.
  bool ResolvePhis(llvm::PHINode& first) {
    bool changed = false;
    llvm::SmallVector<llvm::PHINode*, 8> phis = {&first};
    while (!phis.empty()) {
      llvm::PHINode* phi = phis.pop_back_val();
      llvm::Value* sole = phi->use_empty() ? nullptr : SoleValue(*phi);
      if (sole == nullptr) continue;
      for (llvm::User* user : phi->users()) {
        auto* other = llvm::dyn_cast<llvm::PHINode>(user);
        if (other != nullptr && other != phi && MayRevisit(*other)) phis.push_back(other);
      }
      // The walk has passed the users of another block's phi, unless the phi is new.
      again_ |= phi != &first && !traced_.contains(phi);
      phi->replaceAllUsesWith(sole);
      changed = true;
    }
    changed_ |= changed;
    return changed;
  }

  bool MayRevisit(const llvm::Instruction& instruction) const {
    return reach_[instruction.getParent()->getNumber()] >= Reach::kLive;
  }

  bool TraceMember(llvm::ExtractValueInst& extract) {
    // The members of a member are traced in one go.
    if (llvm::all_of(extract.users(), llvm::IsaPred<llvm::ExtractValueInst>) &&
        extract.getType()->isAggregateType()) {
      return false;
    }
    llvm::SmallVector<llvm::Instruction*, 8> created;
    extract.replaceAllUsesWith(
        members_.Get(extract.getAggregateOperand(), extract.getIndices(), created));
    traced_.insert_range(created);
    for (llvm::Instruction* instruction : llvm::reverse(created)) {
      if (MayRevisit(*instruction) && !llvm::isa<llvm::ExtractValueInst>(instruction)) {
        Visit(*instruction);
      }
    }
    traced_.clear();
    changed_ = true;
    return true;
  }

  FloatRules rules_;
  Precision precision_;
  llvm::IRBuilder<> builder_;
  std::vector<Reach> reach_;  // by block number
  Members members_;
  std::vector<llvm::BasicBlock*> described_;         // those with debug records
  llvm::SmallPtrSet<llvm::Instruction*, 8> traced_;  // made for the current `extractvalue`
  bool changed_ = false;
  bool changed_graph_ = false;
  bool again_ = false;
  bool saw_litter_ = false;
};

using Blocks = llvm::ArrayRef<llvm::BasicBlock*>;
using Instructions = llvm::SmallVector<llvm::Instruction*, 32>;

// Erases unused instructions, the last first, and lists those that stay and are `suspect`.
bool EraseUnused(Blocks order, llvm::function_ref<bool(llvm::Instruction&)> suspect,
                 Instructions& suspects) {
  bool changed = false;
  for (llvm::BasicBlock* block : Backwards(order)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(*block))) {
      if (instruction.use_empty()) {
        if (HasEffect(instruction)) continue;
        instruction.eraseFromParent();
        changed = true;
      } else if (suspect(instruction) && !HasEffect(instruction)) {
        suspects.push_back(&instruction);
      }
    }
  }
  return changed;
}

// Erases those of `suspects` that only each other use.
bool EraseCycles(const Instructions& suspects) {
  if (llvm::none_of(suspects, llvm::IsaPred<llvm::PHINode>)) return false;
  llvm::DenseSet<const llvm::Value*> dead(suspects.begin(), suspects.end());
  Instructions live;
  for (llvm::Instruction* suspect : suspects) {
    const auto is_dead = [&](const llvm::User* user) { return dead.contains(user); };
    if (!llvm::all_of(suspect->users(), is_dead)) live.push_back(suspect);
  }
  for (const llvm::Instruction* instruction : live) dead.erase(instruction);
  while (!live.empty()) {
    for (llvm::Value* operand : live.pop_back_val()->operands()) {
      if (dead.erase(operand)) live.push_back(llvm::cast<llvm::Instruction>(operand));
    }
  }
  for (llvm::Instruction* suspect : suspects) {
    if (dead.contains(suspect)) suspect->dropAllReferences();
  }
  for (llvm::Instruction* suspect : suspects) {
    if (dead.contains(suspect)) suspect->eraseFromParent();
  }
  return !dead.empty();
}

bool RemoveUnused(Blocks order, llvm::function_ref<bool(llvm::Instruction&)> suspect) {
  Instructions suspects;
  const bool changed = EraseUnused(order, suspect, suspects);
  if (!EraseCycles(suspects)) return changed;
  EraseUnused(order, [](llvm::Instruction&) { return false; }, suspects);
  return true;
}

}  // namespace

bool HasEffect(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return instruction.isTerminator() || instruction.mayWriteToMemory();
  // Tokens stay: they describe the loop even while nothing uses them.
  return call->getType()->isTokenTy() || !call->onlyReadsMemory() || !call->willReturn();
}

bool RemoveUnusedValues(llvm::Function& function) {
  return RemoveUnused(ReversePostOrder(BlockSearch(function)),
                      [](llvm::Instruction&) { return true; });
}

bool Simplify(llvm::Function& function, FloatRules rules) {
  std::optional<BlockSearch> search(std::in_place, function);
  bool changed = false;
  bool saw_litter = false;
  for (bool again = true; again;) {
    Walk walk(function, rules);
    walk.Run(*search);
    if (walk.changed_graph()) search.emplace(function);
    changed |= walk.changed();
    saw_litter |= walk.saw_litter();
    again = walk.again();
  }
  std::vector<llvm::BasicBlock*> order;
  changed |= TidyBlocks(*search, order);
  // Tracing members leaves cycles of aggregates behind. Others are rare, and costly to look for.
  if (changed || saw_litter) changed |= RemoveUnused(order, IsAggregate);
  return changed;
}

}  // namespace weft
