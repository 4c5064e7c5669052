#include "passes/entry_points/counter_order.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::entry_points {
namespace {

// A handle that is copied takes its counter along.
bool MayReachCounter(const llvm::User* handle) {
  return llvm::any_of(handle->users(), [](const llvm::User* user) {
    return OperationName(user).empty() || IsOperation(user, IrOp::kCounter);
  });
}

}  // namespace

void RecordCounterOrder(llvm::Module& module, llvm::ArrayRef<llvm::Function*> roots) {
  llvm::SmallPtrSet<const llvm::Value*, 8> waiting;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (global.use_empty()) continue;
    const std::optional<Declaration> declaration = Declaration::Of(global);
    if (declaration &&
        declaration->type().Innermost().object() ==
            &ObjectWith(ObjectKind::Class::kStructuredBuffer, ObjectKind::kWritable) &&
        llvm::any_of(global.users(), MayReachCounter)) {
      waiting.insert(&global);
    }
  }

  llvm::SmallSetVector<llvm::Function*, 16> functions(roots.begin(), roots.end());
  int64_t next = 0;
  for (size_t i = 0; i < functions.size() && !waiting.empty(); ++i) {
    for (llvm::Instruction& instruction : InstructionsOf(*functions[i])) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr) continue;
      if (!callee->isDeclaration()) functions.insert(callee);
      if (call->arg_empty() || !waiting.contains(call->getArgOperand(0))) continue;
      const std::optional<DirectHandle> handle = AsDirectHandle(call);
      if (handle && MayReachCounter(call)) {
        waiting.erase(handle->resource);
        SetAttributes(*handle->resource,
                      AttributesOf(*handle->resource).With(Attr::kCounter, {next++}));
      }
    }
  }
}

}  // namespace weft::entry_points
