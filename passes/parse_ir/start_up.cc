#include "passes/parse_ir/start_up.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "passes/parse_ir/audit.h"
#include "passes/parse_ir/linkage.h"
#include "passes/parse_ir/modes.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/target.h"
#include "pipeline/core/triple.h"
#include "pipeline/ir/declaration.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::parse_ir {
namespace {

using llvm::Function;

constexpr llvm::StringLiteral kConstructors = "llvm.global_ctors";
constexpr llvm::StringLiteral kDestructors = "llvm.global_dtors";
constexpr llvm::StringLiteral kShader = "hlsl.shader";

// By rising priority.
std::vector<Function*> ListedIn(llvm::Module& module, llvm::StringRef name) {
  const llvm::GlobalVariable* list = module.getNamedGlobal(name);
  if (list == nullptr || !list->hasInitializer()) return {};
  std::vector<std::pair<uint64_t, Function*>> entries;
  for (const llvm::Value* value : list->getInitializer()->operand_values()) {
    const auto* entry = llvm::cast<llvm::Constant>(value);
    const auto* priority = llvm::dyn_cast<llvm::ConstantInt>(entry->getAggregateElement(0U));
    if (auto* function = llvm::dyn_cast_or_null<Function>(entry->getAggregateElement(1))) {
      entries.emplace_back(priority != nullptr ? priority->getLimitedValue() : 0, function);
    }
  }
  llvm::stable_sort(entries, llvm::less_first());
  const auto functions = llvm::make_second_range(entries);
  return {functions.begin(), functions.end()};
}

void EraseList(llvm::Module& module, llvm::StringRef name) {
  llvm::GlobalVariable* list = module.getNamedGlobal(name);
  if (list == nullptr || !list->use_empty()) return;
  const std::vector<Function*> functions = ListedIn(module, name);
  list->eraseFromParent();
  for (Function* function : functions) function->removeDeadConstantUsers();
}

bool HasEffect(const Function& function) {
  return function.isDeclaration() ||
         llvm::any_of(llvm::instructions(function),
                      [](const llvm::Instruction& it) { return it.mayHaveSideEffects(); });
}

void GiveMode(Unit& unit, llvm::StringRef list, spv::ExecutionMode mode) {
  for (Function* function : ListedIn(*unit.ir, list)) {
    if (function->getCallingConv() == llvm::CallingConv::SPIR_KERNEL) {
      AddMode(*function, mode);
    } else if (HasEffect(*function)) {
      Refuse(unit, *function, "a place in '" + list + "'");
    }
  }
}

// Adds code to an entry point, at first where it starts.
class EntryBuilder : public llvm::IRBuilder<> {
 public:
  explicit EntryBuilder(Function& entry) : llvm::IRBuilder<>(entry.getContext()) {
    llvm::BasicBlock::iterator start = entry.front().begin();
    for (; llvm::isa<llvm::AllocaInst, llvm::ConvergenceControlInst>(*start); ++start) {
      if (llvm::isa<llvm::ConvergenceControlInst>(*start)) token_ = &*start;
    }
    SetInsertPoint(&*start);
  }

  void Call(Function& callee) {
    llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
    if (token_ != nullptr && callee.isConvergent()) bundles.emplace_back("convergencectrl", token_);
    CreateCall(&callee, {}, bundles)->setCallingConv(callee.getCallingConv());
  }

 private:
  llvm::Value* token_ = nullptr;
};

// Clang gives zeros to every `groupshared` variable, though HLSL promises none.
bool HasFirstValue(const llvm::GlobalVariable& variable) {
  return variable.getAddressSpace() == kGroupSharedSpace && variable.hasInitializer() &&
         !llvm::isa<llvm::UndefValue>(variable.getInitializer()) && !Declaration::Of(variable) &&
         !(variable.getInitializer()->isNullValue() && IsFromClang(*variable.getParent()));
}

// The first thread of a group writes, and the others wait.
void WriteFirstValues(EntryBuilder& builder, llvm::ArrayRef<llvm::GlobalVariable*> variables) {
  llvm::Instruction& next = *builder.GetInsertPoint();
  llvm::Value* thread = builder.CreateIntrinsic(
      builder.getInt32Ty(), llvm::Intrinsic::spv_flattened_thread_id_in_group, {});
  builder.SetInsertPoint(
      llvm::SplitBlockAndInsertIfThen(builder.CreateIsNull(thread), next.getIterator(), false));
  for (llvm::GlobalVariable* variable : variables) {
    builder.CreateStore(variable->getInitializer(), variable);
  }
  builder.SetInsertPoint(&next);
  builder.Call(*llvm::Intrinsic::getOrInsertDeclaration(
      next.getModule(), llvm::Intrinsic::spv_group_memory_barrier_with_group_sync));
}

bool IsCalledIn(const Function& function, const llvm::BasicBlock& block) {
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call != nullptr && call->getParent() == &block;
  });
}

std::vector<Function*> TakeList(Unit& unit, llvm::StringRef list) {
  std::vector<Function*> functions = ListedIn(*unit.ir, list);
  EraseList(*unit.ir, list);
  llvm::erase_if(functions, [&](const Function* function) {
    if (!function->arg_empty()) Refuse(unit, *function, "parameters and a place in '" + list + "'");
    return !function->arg_empty();
  });
  return functions;
}

// A resource is found without its constructor, but no other variable gets its value.
void WarnOfUnrunConstructors(Unit& unit) {
  for (const Function* constructor : ListedIn(*unit.ir, kConstructors)) {
    const llvm::DenseSet<const llvm::Value*> reached = FindReached(constructor);
    for (const llvm::GlobalVariable& variable : unit.ir->globals()) {
      if (reached.contains(&variable) && variable.hasInitializer() && !variable.isConstant() &&
          !HoldsResource(variable.getValueType())) {
        Warn(unit, variable,
             "'" + variable.getName() + "' is not initialized: no entry point runs '" +
                 constructor->getName() + "'");
      }
    }
  }
}

void SettleShaders(Unit& unit, bool is_library) {
  const auto is_entry = [](const Function& it) {
    return !it.empty() && it.hasFnAttribute(kShader);
  };
  const bool has_entry = llvm::any_of(*unit.ir, is_entry);
  // Clang leaves the lists in a library, whose entry points call their functions all the same.
  is_library |= !has_entry && StageOf(unit.triple) == Stage::kLibrary;
  if (is_library && !has_entry) WarnOfUnrunConstructors(unit);
  std::vector<llvm::GlobalVariable*> variables;
  if (llvm::any_of(unit.ir->globals(), HasFirstValue)) {
    const llvm::DenseSet<const llvm::Value*> kept = FindKept(unit);
    for (llvm::GlobalVariable& variable : unit.ir->globals()) {
      if (HasFirstValue(variable) && kept.contains(&variable)) variables.push_back(&variable);
    }
  }
  std::vector<Function*> constructors;
  std::vector<Function*> destructors;
  if (!is_library) {
    constructors = TakeList(unit, kConstructors);
    destructors = TakeList(unit, kDestructors);
  }
  bool has_group = false;
  for (Function& entry : *unit.ir) {
    if (!is_entry(entry)) continue;
    EntryBuilder builder(entry);
    if (!variables.empty() && entry.getFnAttribute(kShader).getValueAsString() == "compute") {
      WriteFirstValues(builder, variables);
      has_group = true;
    }
    // An entry point that calls one first thing, or last, has seen to it.
    for (Function* function : constructors) {
      if (!IsCalledIn(*function, *builder.GetInsertBlock())) builder.Call(*function);
    }
    for (llvm::BasicBlock& block : entry) {
      if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      for (Function* function : llvm::reverse(destructors)) {
        if (!IsCalledIn(*function, block)) builder.Call(*function);
      }
    }
  }
  for (llvm::GlobalVariable& variable : unit.ir->globals()) {
    if (!HasFirstValue(variable)) continue;
    if (!has_group && llvm::is_contained(variables, &variable) &&
        !variable.getInitializer()->isNullValue()) {
      Refuse(unit, variable, "a first value in the memory of a group, without a compute shader");
    }
    variable.setConstant(false);
    variable.setInitializer(llvm::PoisonValue::get(variable.getValueType()));
  }
  for (Function* function : llvm::concat<Function*>(constructors, destructors)) {
    if (!has_entry && HasEffect(*function)) {
      Refuse(unit, *function, "a constructor or destructor without an entry point");
    }
  }
}

}  // namespace

void SettleStartUp(Unit& unit, bool is_library) {
  if (!unit.target().HasPhysicalPointers()) return SettleShaders(unit, is_library);
  GiveMode(unit, kConstructors, spv::ExecutionMode::Initializer);
  GiveMode(unit, kDestructors, spv::ExecutionMode::Finalizer);
}

}  // namespace weft::parse_ir
