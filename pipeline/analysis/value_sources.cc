#include "pipeline/analysis/value_sources.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

// Gives each variable what is stored in it, each function what it returns, and each parameter its
// arguments.
llvm::DenseMap<llvm::Value*, std::vector<llvm::Value*>> FindSources(llvm::Module& module) {
  llvm::DenseMap<llvm::Value*, std::vector<llvm::Value*>> sources;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        sources[RootOf(store->getPointerOperand())].push_back(store->getValueOperand());
      } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
        llvm::append_range(sources[&function], instruction.operands());
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        llvm::Function* callee = call->getCalledFunction();
        if (callee == nullptr || callee->empty()) continue;
        for (llvm::Argument& parameter : callee->args()) {
          llvm::Value* argument = call->getArgOperand(parameter.getArgNo());
          sources[&parameter].push_back(argument);
          if (argument->getType()->isPointerTy()) sources[RootOf(argument)].push_back(&parameter);
        }
      }
    }
  }
  return sources;
}

}  // namespace

void ForEachSource(llvm::Module& module, std::vector<llvm::Value*> values,
                   llvm::function_ref<bool(llvm::Value&)> visit) {
  const auto sources = FindSources(module);
  llvm::DenseSet<llvm::Value*> seen;
  while (!values.empty()) {
    llvm::Value* value = values.back();
    values.pop_back();
    if (!seen.insert(value).second || !visit(*value)) continue;
    if (const auto known = sources.find(value); known != sources.end()) {
      llvm::append_range(values, known->second);
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      values.push_back(RootOf(load->getPointerOperand()));
    } else if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
      llvm::append_range(values, instruction->operands());
    }
  }
}

}  // namespace weft
