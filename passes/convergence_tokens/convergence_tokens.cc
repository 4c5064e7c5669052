// A convergence token ties a wave operation, barrier or derivative to an iteration of a loop, and
// so says which lanes run it together. This pass gives one to every convergent call that has none:
//
//   loop:                          loop:
//     call void @wave()      =>      %t = call token @convergence.loop() [ %entry ]
//                                    call void @wave() [ "convergencectrl"(token %t) ]
//
// A call gets the token of the innermost convergence region around it, or an anchor within an
// irreducible cycle. Tokens that are there stay, so a second run changes nothing.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/walk.h"

namespace weft::passes {
namespace {

// LLVM does not declare these convergent, and forgets it if told: each call has to say so.
bool IsDerivative(const llvm::Function& function) {
  return function.isIntrinsic() && (TraitsOf(&function) & OperationRow::kDerivative) != 0;
}

auto CallsTo(llvm::Function& function) {
  return llvm::make_filter_range(llvm::map_range(function.users(), llvm::DynCastTo<llvm::CallBase>),
                                 [&](const llvm::CallBase* call) {
                                   return call != nullptr && call->getCalledOperand() == &function;
                                 });
}

bool MarkDerivatives(llvm::Module& module) {
  bool changed = false;
  for (llvm::Function& function : llvm::make_filter_range(module, IsDerivative)) {
    for (llvm::CallBase* call : CallsTo(function)) {
      changed |= !call->isConvergent();
      call->setConvergent();
    }
  }
  return changed;
}

// A function that makes a convergent call is convergent itself, and so on up the call graph.
bool MarkCallers(llvm::Module& module) {
  llvm::SmallVector<llvm::Function*, 8> work;
  const auto mark = [&](llvm::Function* function) {
    if (function->isConvergent()) return;
    function->setConvergent();
    work.push_back(function);
  };
  for (llvm::Function& function : module) {
    if (!function.isConvergent() && llvm::any_of(InstructionsOf(function), NeedsToken)) {
      mark(&function);
    }
  }
  const bool changed = !work.empty();
  while (!work.empty()) {
    for (llvm::CallBase* call : CallsTo(*work.pop_back_val())) mark(call->getFunction());
  }
  return changed;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = MarkDerivatives(*unit.ir);
  changed |= MarkCallers(*unit.ir);
  for (llvm::Function& function : *unit.ir) changed |= CompleteTokens(function);
  return ChangedIf(changed);
}

}  // namespace

const Pass& ConvergenceTokens() {
  static constexpr Pass kPass = {
      .name = "convergence-tokens",
      .summary = "Give every convergent call the token of its loop or function",
      .provides = {Property::kTokens},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
