#include "pipeline/transform/promote.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/debug_values.h"
#include "pipeline/transform/simplify.h"
#include "pipeline/transform/variable.h"

namespace weft {
namespace {

using Locals = llvm::SmallVector<llvm::AllocaInst*, 16>;

Locals LocalsOf(llvm::Function& function) {
  Locals locals;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) locals.push_back(local);
  }
  return locals;
}

bool IsNeverRead(const Variable& variable) {
  return llvm::all_of(variable.accesses, [](const Access& access) {
    return llvm::isa<llvm::StoreInst>(access.instruction());
  });
}

bool IsEntryPoint(const llvm::Function& function) {
  if (!function.use_empty()) return false;
  if (function.hasFnAttribute("hlsl.shader")) return true;
  const std::optional<Declaration> declaration = Declaration::Of(function);
  return declaration && (declaration->attributes().Has(Attr::kShader) ||
                         declaration->attributes().Has(Attr::kEntryPoint));
}

bool IsStatic(const llvm::GlobalVariable& global) {
  return global.hasLocalLinkage() && !global.isConstant() && global.hasDefinitiveInitializer() &&
         global.getAddressSpace() == 0 && !Declaration::Of(global);
}

bool IsUsedOnlyIn(llvm::Constant& address, const llvm::SmallPtrSetImpl<llvm::Function*>& allowed) {
  return llvm::all_of(address.users(), [&](llvm::User* user) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
      return allowed.contains(instruction->getFunction());
    }
    return llvm::isa<llvm::GEPOperator>(user) &&
           IsUsedOnlyIn(*llvm::cast<llvm::Constant>(user), allowed);
  });
}

// `address`, a constant path into a static, as instructions that start from `local`.
llvm::Value* Rebase(llvm::Value* address, llvm::AllocaInst* local, llvm::Instruction* before) {
  auto* path = llvm::dyn_cast<llvm::ConstantExpr>(address);
  if (path == nullptr) return local;
  llvm::Instruction* step = path->getAsInstruction();
  step->setOperand(0, Rebase(path->getOperand(0), local, before));
  step->insertBefore(before->getIterator());
  step->setDebugLoc(before->getDebugLoc());
  return step;
}

void Localize(llvm::Function& function, const llvm::SmallPtrSetImpl<llvm::Value*>& statics) {
  llvm::SmallDenseMap<llvm::Value*, llvm::AllocaInst*> locals;
  llvm::IRBuilder<> builder(function.getContext());
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    for (llvm::Use& operand : instruction.operands()) {
      if (!llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr>(operand)) continue;
      llvm::Value* root = RootOf(operand);
      if (!statics.contains(root)) continue;
      llvm::AllocaInst*& local = locals[root];
      if (local == nullptr) {
        auto* global = llvm::cast<llvm::GlobalVariable>(root);
        builder.SetInsertPoint(function.getEntryBlock().begin());
        local = builder.CreateAlloca(global->getValueType());
        DescribeLocalized(*global, *local);
        if (!llvm::isa<llvm::UndefValue, llvm::ConstantTargetNone>(global->getInitializer())) {
          builder.CreateStore(global->getInitializer(), local);
        }
      }
      auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
      if (phi == nullptr) {
        operand.set(Rebase(operand, local, &instruction));
      } else {
        llvm::BasicBlock* from = phi->getIncomingBlock(operand);
        phi->setIncomingValueForBlock(from, Rebase(operand, local, from->getTerminator()));
      }
    }
  }
}

// The graph is made if it is needed, which it is not for arrays that stay.
bool PromoteInReachedCode(llvm::Function& function, std::optional<FlowGraph>& known_graph) {
  const auto graph = [&]() -> const FlowGraph& {
    return known_graph ? *known_graph : known_graph.emplace(function);
  };
  bool changed = false;
  Locals locals = LocalsOf(function);
  std::vector<Variable> promotable;
  promotable.reserve(locals.size());
  for (size_t i = 0; i < locals.size(); ++i) {
    Variable variable = DescribeVariable(*locals[i]);
    if (variable.escapes) continue;
    if (!variable.addressed && !variable.indexed) {
      DescribeArguments(variable);
      promotable.push_back(std::move(variable));
    } else if (IsNeverRead(variable)) {
      EraseUnread(variable);
      changed = true;
    } else {
      changed |= (SoleStore(variable) != nullptr && ReadInPlace(variable, graph())) ||
                 SplitVariable(variable, locals);
    }
  }
  if (promotable.empty()) return changed;
  PromoteToValues(promotable, graph());
  return true;
}

}  // namespace

bool PromoteVariables(llvm::Function& function) {
  if (LocalsOf(function).empty()) return false;
  std::optional<FlowGraph> graph(std::in_place, function);
  const bool changed = RemoveUnreachableBlocks(*graph);
  return PromoteInReachedCode(function, graph) || changed;
}

bool LocalizeStatics(llvm::Module& module) {
  llvm::SmallPtrSet<llvm::Function*, 4> entry_points;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && IsEntryPoint(function)) entry_points.insert(&function);
  }
  llvm::SmallPtrSet<llvm::Value*, 16> statics;
  for (llvm::GlobalVariable& global : module.globals()) {
    if (!IsStatic(global)) continue;
    global.removeDeadConstantUsers();
    if (IsUsedOnlyIn(global, entry_points)) statics.insert(&global);
  }
  if (statics.empty()) return false;
  for (llvm::Function& function : module) {
    if (entry_points.contains(&function)) Localize(function, statics);
  }
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    if (!statics.contains(&global)) continue;
    global.removeDeadConstantUsers();
    global.eraseFromParent();
  }
  return true;
}

bool CleanUp(llvm::Function& function) {
  bool changed = PromoteVariables(function);
  changed |= Simplify(function);
  // An index that has become constant frees its array.
  for (std::optional<FlowGraph> graph; PromoteInReachedCode(function, graph); graph.reset()) {
    Simplify(function);
    changed = true;
  }
  return changed;
}

}  // namespace weft
