#include "targets/rewrite.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/walk.h"
#include "targets/dxil/dxil.h"
#include "targets/expansion.h"
#include "targets/opencl/opencl.h"
#include "targets/vulkan/vulkan.h"

namespace weft {
namespace {

// Most calls only change their callee, which is found once for each declaration.
class Rewriter {
 public:
  explicit Rewriter(Unit& unit) : unit_(unit) {}

  bool ToIntrinsic(llvm::CallInst& call, llvm::Intrinsic::ID id) {
    llvm::SmallVector<llvm::Type*, 4> parameters;
    for (const llvm::Value* operand : call.args()) parameters.push_back(operand->getType());
    llvm::FunctionType* type = llvm::FunctionType::get(call.getType(), parameters, false);
    auto [known, is_new] = intrinsics_.try_emplace({id, type});
    llvm::SmallVector<llvm::Type*, 2> overloads;
    if (is_new && llvm::Intrinsic::getIntrinsicSignature(id, type, overloads)) {
      known->second = llvm::Intrinsic::getOrInsertDeclaration(unit_.ir.get(), id, overloads);
    }
    if (known->second == nullptr) return false;
    // LLVM's derivatives are not declared convergent, so the call says it.
    if (call.isConvergent() && !known->second->isConvergent()) call.setConvergent();
    call.setCalledFunction(known->second);
    return true;
  }

  bool ToSpelling(llvm::CallInst& call, const Spelling& spelling, IrOp operation) {
    if (spelling.expand != nullptr) return Expansion::Replace(unit_, call, spelling, operation);
    llvm::Function*& instruction = instructions_[call.getCalledFunction()];
    if (instruction == nullptr) {
      instruction =
          DeclareOperation(*unit_.ir, ("spirv." + llvm::Twine(spelling.instruction)).str(),
                           call.getType(), spelling.effect);
    }
    if (call.hasOperandBundles() && !instruction->isConvergent()) {
      return Expansion::Replace(unit_, call, spelling, operation);
    }
    call.setCalledFunction(instruction);
    call.setAttributes({});
    call.setCallingConv(instruction->getCallingConv());
    return true;
  }

 private:
  Unit& unit_;
  llvm::DenseMap<std::pair<llvm::Intrinsic::ID, llvm::Type*>, llvm::Function*> intrinsics_;
  llvm::DenseMap<const llvm::Function*, llvm::Function*> instructions_;
};

}  // namespace

const TargetTable& TableOf(const Target& target) {
  if (!target.IsSpirv()) return DxilTable();
  return target.HasPhysicalPointers() ? OpenClTable() : VulkanTable();
}

const TargetRow* FindRow(const TargetTable& table, const llvm::Function& callee) {
  if (const OperationRow& row = OperationOf(&callee); row.IsNeutral()) return table.Find(row.id);
  const llvm::Intrinsic::ID id = callee.getIntrinsicID();
  if (id == llvm::Intrinsic::not_intrinsic) return nullptr;
  if (const TargetRow* row = table.Find(id)) return row;
  for (const TargetTable* other : {&DxilTable(), &VulkanTable()}) {
    const TargetRow* row = other->Find(id);
    if (row != nullptr && row->operation != IrOp::kNone) return table.Find(row->operation);
  }
  return nullptr;
}

Outcome RewriteCalls(Unit& unit, llvm::function_ref<Rewrite(const llvm::Function&)> choose) {
  llvm::DenseMap<const llvm::Value*, Rewrite> rewrites;
  for (const llvm::Function& function : *unit.ir) {
    if (!function.isDeclaration() || function.use_empty()) continue;
    const Rewrite rewrite = choose(function);
    if (rewrite.intrinsic != llvm::Intrinsic::not_intrinsic || rewrite.spelling != nullptr) {
      rewrites[&function] = rewrite;
    }
  }
  if (rewrites.empty()) return Outcome::kUnchanged;

  Rewriter rewriter(unit);
  bool has_failed = false;
  // They are listed first, since an expander may split its block.
  llvm::SmallVector<llvm::CallInst*, 64> calls;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) calls.push_back(call);
    }
  }
  for (llvm::CallInst* call : calls) {
    const auto [intrinsic, spelling, operation] = rewrites.lookup(call->getCalledFunction());
    if (intrinsic != llvm::Intrinsic::not_intrinsic && rewriter.ToIntrinsic(*call, intrinsic)) {
      continue;
    }
    if (spelling != nullptr) has_failed |= !rewriter.ToSpelling(*call, *spelling, operation);
  }
  for (llvm::Function& function : llvm::make_early_inc_range(*unit.ir)) {
    if (function.use_empty() && rewrites.contains(&function)) function.eraseFromParent();
  }
  return has_failed ? Outcome::kFailed : Outcome::kChanged;
}

}  // namespace weft
