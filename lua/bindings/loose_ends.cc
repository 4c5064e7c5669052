#include "lua/bindings/loose_ends.h"

#include <utility>
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/registry.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/core/property.h"
#include "pipeline/ir/operations.h"
#include "pipeline/run/properties.h"

namespace weft::lua {
namespace {

constexpr Property kLowerings[] = {Property::kDispatched, Property::kExpanded};

bool Holds(const Unit& unit, Property property) {
  return unit.properties.Has(property) || !VerifyProperty(unit, property, StockPasses());
}

}  // namespace

void LooseEnds::NoteLowering(const Unit& unit, bool is_valid) {
  const auto held = [&](Property property) {
    return known_.Has(property) || (is_valid && Holds(unit, property));
  };
  lowered_.emplace();
  // Before `entry-points`, a unit without operations only seems to be lowered.
  if (!held(Property::kDispatched) || !held(Property::kWrapped)) return;
  for (const Property property : kLowerings) {
    if (held(property)) lowered_->Add({property});
  }
}

llvm::Instruction& LooseEnds::AwaitToken(llvm::Instruction& added) {
  if (!NeedsToken(added) || ConvergenceToken(llvm::cast<llvm::CallBase>(added)) != nullptr) {
    return added;
  }
  llvm::Value* none = llvm::ConstantTokenNone::get(added.getContext());
  llvm::CallBase* call = llvm::CallBase::addOperandBundle(
      llvm::cast<llvm::CallBase>(&added), llvm::LLVMContext::OB_convergencectrl,
      llvm::OperandBundleDef("convergencectrl", none), added.getIterator());
  if (call == &added) return added;
  call->copyMetadata(added);
  call->takeName(&added);
  added.replaceAllUsesWith(call);
  added.eraseFromParent();
  Await(*call->getFunction());
  return *call;
}

// A function that becomes convergent makes the calls to it so.
void LooseEnds::Await(llvm::Function& first) {
  llvm::SmallVector<llvm::Function*> work = {&first};
  while (!work.empty()) {
    llvm::Function& function = *work.pop_back_val();
    awaiting_.insert(&function);
    if (function.isConvergent()) continue;
    function.setConvergent();
    for (llvm::User* user : function.users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) work.push_back(call->getFunction());
    }
  }
}

void LooseEnds::CompleteTokens(llvm::Module& module) {
  const auto is_ended = [](const llvm::BasicBlock& block) { return block.getTerminator(); };
  for (llvm::Function& function : module) {
    if (!awaiting_.contains(&function) || !llvm::all_of(function, is_ended)) continue;
    awaiting_.erase(&function);
    weft::CompleteTokens(function);
  }
}

void LooseEnds::Lower(Unit& unit) {
  const Properties lowered = std::exchange(lowered_, std::nullopt).value_or(Properties());
  for (const Property property : kLowerings) {
    if (!lowered.Has(property) || unit.HasErrors() || Holds(unit, property)) continue;
    const auto* pass =
        llvm::find_if(StockPasses(), [&](const Pass* p) { return p->provides.Has(property); });
    if (pass != StockPasses().end()) (*pass)->run(unit, {});
  }
}

}  // namespace weft::lua
