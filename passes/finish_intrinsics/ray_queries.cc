//   %q = alloca query
//   OpRayQueryInitializeKHR(%inner, ...)        OpRayQueryInitializeKHR(%inner, ...)
//   store (load %inner), %q                 =>
//   OpRayQueryProceedKHR(%q)                    OpRayQueryProceedKHR(%inner)

#include "passes/finish_intrinsics/ray_queries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::finish_intrinsics {
namespace {

using llvm::StoreInst;
using llvm::Value;

bool IsQuery(const llvm::Type* type) {
  const auto* spirv = llvm::dyn_cast<llvm::TargetExtType>(type);
  return spirv != nullptr && llvm::is_contained(spirv->int_params().take_front(),
                                                static_cast<unsigned>(spv::Op::OpTypeRayQueryKHR));
}

bool HoldsQuery(const llvm::Type* type) { return HoldsType(type, IsQuery); }

// Where the query `value` was loaded from, if that is one place on all paths. A constant is a query
// that was never started, so any other can stand for it.
struct Origin {
  Value* pointer = nullptr;
  bool is_known = true;
};

Origin OriginOf(Value* value) {
  Origin origin;
  llvm::SmallSetVector<Value*, 4> values;
  values.insert(value);
  for (size_t i = 0; i < values.size() && origin.is_known; ++i) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(values[i])) {
      values.insert_range(phi->incoming_values());
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(values[i])) {
      origin.is_known = origin.pointer == nullptr || origin.pointer == load->getPointerOperand();
      origin.pointer = load->getPointerOperand();
    } else {
      origin.is_known = llvm::isa<llvm::Constant>(values[i]);
    }
  }
  return origin;
}

// A variable can give way to the original if nothing uses it before the copy, and nothing else is
// stored in it.
bool Resolve(StoreInst& copy, const llvm::DominatorTree& dominators) {
  const auto [original, is_known] = OriginOf(copy.getValueOperand());
  if (!is_known) return false;
  if (original == nullptr || original == copy.getPointerOperand()) return true;
  auto* variable = llvm::dyn_cast<llvm::AllocaInst>(copy.getPointerOperand());
  if (variable == nullptr || variable->getAllocatedType() != copy.getValueOperand()->getType() ||
      !dominators.dominates(original, &copy)) {
    return false;
  }
  const bool is_only_copy = llvm::all_of(variable->uses(), [&](const llvm::Use& use) {
    return use.getUser() == &copy ||
           (!llvm::isa<StoreInst>(use.getUser()) && dominators.dominates(&copy, use));
  });
  if (!is_only_copy) return false;
  variable->replaceAllUsesWith(original);
  variable->eraseFromParent();
  return true;
}

Outcome ResolveIn(Unit& unit, llvm::Function& function) {
  llvm::SmallVector<StoreInst*> copies;
  llvm::SmallVector<llvm::Instruction*> values;
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
    if (!MovesRayQuery(instruction)) continue;
    auto* store = llvm::dyn_cast<StoreInst>(&instruction);
    if (store == nullptr) {
      values.push_back(&instruction);
    } else if (store->getValueOperand()->getType()->isStructTy() ||
               !llvm::isa<llvm::Constant>(store->getValueOperand())) {
      copies.push_back(store);
    } else {
      store->eraseFromParent();
      changed = true;
    }
  }
  if (copies.empty() && values.empty()) return ChangedIf(changed);

  const llvm::DominatorTree dominators(function);
  const auto refuse = [&](const llvm::Instruction& at) {
    return unit.Error(at,
                      "SPIR-V cannot copy a RayQuery, and this one is not always the same query; "
                      "declare it once, and pass it as an argument");
  };
  for (StoreInst* copy : copies) {
    if (copy->getValueOperand()->getType()->isStructTy() || !Resolve(*copy, dominators)) {
      return refuse(*copy);
    }
    copy->eraseFromParent();
  }
  // What is left must be dead. It is not where a function that is not inlined passes a query on.
  const auto passes_on = [](const Value* user) { return HoldsQuery(user->getType()); };
  for (llvm::Instruction* value : values) {
    if (llvm::isa<llvm::CallInst>(value) || !llvm::all_of(value->users(), passes_on)) {
      return refuse(*value);
    }
  }
  for (llvm::Instruction* value : values) value->dropAllReferences();
  for (llvm::Instruction* value : values) value->eraseFromParent();
  return Outcome::kChanged;
}

}  // namespace

bool MovesRayQuery(const llvm::Instruction& instruction) {
  const auto* store = llvm::dyn_cast<StoreInst>(&instruction);
  llvm::Type* type = store != nullptr ? store->getValueOperand()->getType() : instruction.getType();
  return (type->isTargetExtTy() || type->isAggregateType()) && HoldsQuery(type);
}

Outcome ResolveRayQueryCopies(Unit& unit) {
  Outcome outcome = Outcome::kUnchanged;
  for (llvm::Function& function : *unit.ir) outcome = std::max(outcome, ResolveIn(unit, function));
  return outcome;
}

}  // namespace weft::finish_intrinsics
