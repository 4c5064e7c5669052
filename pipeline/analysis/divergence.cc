#include "pipeline/analysis/divergence.h"

#include <memory>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

using spv::BuiltIn;

constexpr BuiltIn kSharedInputs[] = {BuiltIn::WorkgroupId,  BuiltIn::NumWorkgroups,
                                     BuiltIn::SubgroupSize, BuiltIn::SubgroupId,
                                     BuiltIn::NumSubgroups, BuiltIn::DrawIndex};

constexpr spv::StorageClass kSharedStorage[] = {spv::StorageClass::Workgroup,
                                                spv::StorageClass::CrossWorkgroup,
                                                spv::StorageClass::Uniform,
                                                spv::StorageClass::UniformConstant,
                                                spv::StorageClass::StorageBuffer,
                                                spv::StorageClass::PushConstant,
                                                spv::StorageClass::TaskPayloadWorkgroupEXT};

// Clang's constant and local memory, and its buffers and push constants.
constexpr unsigned kSharedAddressSpaces[] = {2, 3, 11, 12, 13};

enum class Varies : uint8_t { kWithOperands, kAlways, kNever };

Varies ClassifyCall(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return Varies::kAlways;
  const uint16_t traits = TraitsOf(callee);
  if ((traits & OperationRow::kPerLane) != 0) return Varies::kAlways;
  if ((traits & OperationRow::kPerWave) != 0) return Varies::kNever;
  // Arithmetic has a scope, a group operation and a value.
  if ((traits & OperationRow::kCombinesLanes) != 0 && call.arg_size() >= 3) {
    const auto* operation = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
    return operation != nullptr && operation->isZero() ? Varies::kNever : Varies::kAlways;
  }
  return Varies::kWithOperands;
}

// `discard` may yet become either kind.
bool MayEndInvocation(const llvm::Function& callee) {
  return IsOperation(&callee, IrOp::kDiscard) ||
         callee.getIntrinsicID() == llvm::Intrinsic::spv_discard ||
         callee.getIntrinsicID() == llvm::Intrinsic::dx_discard ||
         (TraitsOf(&callee) & OperationRow::kEndsInvocation) != 0;
}

enum class Memory : uint8_t {
  kShared,   // all lanes see the same
  kPrivate,  // each lane has its own, which starts alike in all
  kPerLane,  // each lane has its own, which others may have filled
};

Memory ClassifyGlobal(const llvm::GlobalVariable& global) {
  const Attributes attributes = AttributesOf(global);
  if (const std::optional<Attribute> built_in =
          FindDecoration(attributes, spv::Decoration::BuiltIn)) {
    return llvm::is_contained(kSharedInputs, static_cast<BuiltIn>(built_in->Int(1).value_or(0)))
               ? Memory::kShared
               : Memory::kPerLane;
  }
  const auto is_in = [&](spv::StorageClass storage) { return HasStorage(global, storage); };
  if (attributes.Has(Attr::kGroupShared) || llvm::any_of(kSharedStorage, is_in) ||
      llvm::is_contained(kSharedAddressSpaces, global.getAddressSpace())) {
    return Memory::kShared;
  }
  // A specialization constant has an initializer too, and nothing writes it.
  return global.hasInitializer() ? Memory::kPrivate : Memory::kPerLane;
}

// A pointer that is a parameter differs between lanes by itself.
Memory Classify(const llvm::Value* root) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root))
    return ClassifyGlobal(*global);
  return llvm::isa<llvm::AllocaInst>(root) ? Memory::kPrivate : Memory::kShared;
}

// The variables and buffers that an instruction may access.
llvm::SmallVector<const llvm::Value*, 2> RootsOf(const llvm::Instruction& instruction) {
  llvm::SmallVector<const llvm::Value*, 2> roots;
  if (!instruction.mayReadOrWriteMemory()) return roots;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  for (const llvm::Value* operand : call != nullptr ? call->args() : instruction.operands()) {
    if (!operand->getType()->isPointerTy()) continue;
    llvm::getUnderlyingObjects(operand, roots, /*LI=*/nullptr, /*MaxLookup=*/0);
  }
  return roots;
}

struct FunctionFlow {
  explicit FunctionFlow(llvm::Function& function)
      : graph(function), regions(graph), post_dominators(function) {}

  const FlowGraph graph;
  const ConvergenceRegions regions;
  const llvm::PostDominatorTree post_dominators;
};

// Spreads along uses, from a branch to the blocks that it controls, from a block to the functions
// that it calls, and through private variables, which stand for their contents.
class Propagation {
 public:
  explicit Propagation(llvm::DenseSet<const llvm::Value*>& divergent) : divergent_(divergent) {}

  void Run(llvm::Module& module) {
    for (llvm::Function& function : module) {
      if (function.empty()) continue;
      flows_[&function] = std::make_unique<FunctionFlow>(function);
      for (const llvm::Argument& argument : function.args()) Mark(&argument);
      for (const llvm::Instruction& instruction : InstructionsOf(function)) Seed(instruction);
    }
    Spread();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
    for (size_t i = 0; i < ends_.size(); ++i) {
      Abandon(*ends_[i]);
      Spread();
    }
    for (const llvm::Instruction* end : ends_) divergent_.insert(end->getParent());
  }

 private:
  void Spread() {
    while (!work_.empty()) {
      const llvm::Value* value = work_.pop_back_val();
      if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(value)) {
        SpreadInBlock(*block);
      } else {
        SpreadFromValue(*value);
      }
    }
  }

  void Mark(const llvm::Value* value) {
    if (divergent_.insert(value).second) work_.push_back(value);
  }

  void Seed(const llvm::Instruction& instruction) {
    for (const llvm::Value* root : RootsOf(instruction)) {
      const Memory memory = Classify(root);
      if (memory == Memory::kPerLane) Mark(&instruction);
      if (memory == Memory::kPrivate) readers_[root].push_back(&instruction);
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const Varies varies = call != nullptr ? ClassifyCall(*call) : Varies::kWithOperands;
    if (varies == Varies::kNever) per_wave_.insert(call);
    if (varies == Varies::kAlways || instruction.isAtomic()) Mark(&instruction);
  }

  void SpreadFromValue(const llvm::Value& value) {
    for (const llvm::User* user : value.users()) {
      if (!per_wave_.contains(user)) Mark(user);
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction == nullptr) return;
    if (instruction->isTerminator()) Part(*instruction->getParent());
    if (!instruction->mayWriteToMemory()) return;
    for (const llvm::Value* root : RootsOf(*instruction)) {
      for (const llvm::Instruction* reader : std::exchange(readers_[root], {})) Mark(reader);
    }
  }

  void SpreadInBlock(const llvm::BasicBlock& block) {
    SpreadAlong(block.begin(), block.end());
    Part(block);
    SpreadInLoop(block);
  }

  // Lanes that run an instruction at different times may get different values from it.
  void SpreadAlong(llvm::BasicBlock::const_iterator first, llvm::BasicBlock::const_iterator end) {
    for (const llvm::Instruction& instruction : llvm::make_range(first, end)) {
      if (llvm::isa<llvm::PHINode>(instruction) || instruction.mayWriteToMemory() ||
          per_wave_.contains(&instruction)) {
        Mark(&instruction);
      }
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr) continue;
      if (MayEndInvocation(*callee)) ends_.insert(call);
      if (!callee->empty()) MarkFrom(callee->getEntryBlock());
    }
  }

  // Marks all that can follow.
  void MarkFrom(const llvm::BasicBlock& first) {
    for (const llvm::BasicBlock* block : llvm::depth_first_ext(&first, followed_)) Mark(block);
  }

  // Some lanes end here, and are missed in the rest of this function and of its callers.
  void Abandon(const llvm::Instruction& end) {
    const llvm::BasicBlock& block = *end.getParent();
    SpreadAlong(std::next(end.getIterator()), block.end());
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) MarkFrom(*successor);
    for (const llvm::User* user : block.getParent()->users()) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) ends_.insert(call);
    }
  }

  // Every lane passes the blocks before a loop's only `break`, but each in an iteration of its own.
  void SpreadInLoop(const llvm::BasicBlock& header) {
    const auto& [graph, regions, post_dominators] = *flows_.at(header.getParent());
    const Node node = graph.node(&header);
    if (node == kNoNode || !graph.IsLoopHeader(node)) return;
    for (const Node member : regions.Blocks(node)) Mark(graph.block(member));
    const std::optional<MergeMarker> marker = MergeMarkerOf(header);
    if (!marker) return;
    const Node merge = graph.node(marker->merge);
    const llvm::ArrayRef<Node> dominated = graph.dominated(node);
    for (size_t i = 0; i < dominated.size();) {
      if (dominated[i] != merge) Mark(graph.block(dominated[i]));
      i += dominated[i] != merge ? 1 : graph.dominated(merge).size();
    }
  }

  void Part(const llvm::BasicBlock& block) {
    if (llvm::succ_size(&block) < 2) return;
    const llvm::PostDominatorTree& tree = flows_.at(block.getParent())->post_dominators;
    const llvm::DomTreeNode* join = tree.getNode(&block)->getIDom();
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = tree.getNode(successor);
           node != join && node->getBlock() != nullptr; node = node->getIDom()) {
        Mark(node->getBlock());
      }
    }
    if (join->getBlock() == nullptr) return;
    for (const llvm::PHINode& phi : join->getBlock()->phis()) {
      if (phi.hasConstantValue() == nullptr) Mark(&phi);
    }
  }

  llvm::DenseSet<const llvm::Value*>& divergent_;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<FunctionFlow>> flows_;
  llvm::SmallVector<const llvm::Value*, 32> work_;
  llvm::DenseSet<const llvm::Value*> per_wave_;
  // Of each private variable, until it may hold a divergent value.
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 2>> readers_;
  llvm::df_iterator_default_set<const llvm::BasicBlock*> followed_;
  llvm::SetVector<const llvm::Instruction*> ends_;  // calls that only some lanes may return from
};

}  // namespace

Divergence::Divergence(llvm::Module& module) { Propagation(divergent_).Run(module); }

}  // namespace weft
