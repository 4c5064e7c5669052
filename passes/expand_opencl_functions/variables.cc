#include "passes/expand_opencl_functions/variables.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/spirv/grammar.h"

namespace weft::expand_opencl_functions {
namespace {

using llvm::Value;

constexpr unsigned kInput = 7;  // the address space

// Empty for any other variable, and for a true input that is decorated already.
llvm::StringRef BuiltInOf(const llvm::GlobalVariable& global) {
  llvm::StringRef name = global.getName();
  const bool is_built_in = name.consume_front("__spirv_BuiltIn") &&
                           spirv::FindEnumerant(spirv::OperandKind::kBuiltIn, name) != nullptr;
  const bool is_input =
      global.getAddressSpace() == kInput && global.getMetadata("spirv.Decorations") != nullptr;
  return is_built_in && !is_input ? name : "";
}

bool IsStep(const Value* pointer) {
  return llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator, llvm::BitCastOperator>(pointer);
}

// Returns whether the load was from a built-in.
bool Expand(llvm::LoadInst& load) {
  llvm::SmallVector<llvm::User*, 4> steps;
  Value* root = load.getPointerOperand();
  for (; IsStep(root) && !llvm::is_contained(steps, root); root = steps.back()->getOperand(0)) {
    steps.push_back(llvm::cast<llvm::User>(root));
  }
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr || BuiltInOf(*global).empty()) return false;

  llvm::IRBuilder<> builder(&load);
  llvm::Type* type = global->getValueType();
  llvm::BasicBlock& entry = load.getFunction()->getEntryBlock();
  llvm::AllocaInst* copy = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), load.getAlign()));
  builder.CreateStore(CallOperation(builder, ("spirv.BuiltIn." + BuiltInOf(*global)).str(), type,
                                    {}, Effect::kPure),
                      copy);
  Value* pointer = copy;
  for (llvm::User* step : llvm::reverse(steps)) {
    if (auto* path = llvm::dyn_cast<llvm::GEPOperator>(step)) {
      pointer = builder.CreateGEP(path->getSourceElementType(), pointer,
                                  llvm::to_vector_of<Value*>(path->indices()));
    }
  }
  load.setOperand(llvm::LoadInst::getPointerOperandIndex(), pointer);
  for (llvm::User* step : steps) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(step);
    if (instruction != nullptr && instruction->use_empty()) instruction->eraseFromParent();
  }
  return true;
}

}  // namespace

bool ExpandBuiltInVariables(Unit& unit) {
  const auto is_built_in = [](const llvm::GlobalVariable& it) { return !BuiltInOf(it).empty(); };
  if (llvm::none_of(unit.ir->globals(), is_built_in)) return false;
  llvm::SmallVector<llvm::LoadInst*> loads;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) loads.push_back(load);
    }
  }
  bool changed = false;
  for (llvm::LoadInst* load : loads) changed |= Expand(*load);
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(unit.ir->globals())) {
    if (!is_built_in(global)) continue;
    global.removeDeadConstantUsers();
    if (!global.use_empty()) continue;  // selection refuses it, if any code is left that uses it
    global.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace weft::expand_opencl_functions
