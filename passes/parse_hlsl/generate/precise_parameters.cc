#include "passes/parse_hlsl/generate/precise_parameters.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::hlsl {
namespace {

bool HoldsFloat(llvm::Type* type) {
  return HoldsType(type, [](const llvm::Type* part) { return part->isFloatingPointTy(); });
}

void MakePrecise(llvm::StoreInst& store) {
  llvm::Value* value = store.getValueOperand();
  if (llvm::isa<llvm::Constant>(value) || !HoldsFloat(value->getType())) return;
  llvm::IRBuilder<> builder(&store);
  store.setOperand(0, CallOperation(builder, IrOp::kPrecise, value->getType(), value));
}

}  // namespace

void MakeStoresPrecise(llvm::ArrayRef<llvm::Argument*> parameters) {
  llvm::SetVector<llvm::Value*> pointers(parameters.begin(), parameters.end());
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (const llvm::Use& use : pointers[i]->uses()) {
      llvm::User* user = use.getUser();
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        if (use.getOperandNo() == store->getPointerOperandIndex()) MakePrecise(*store);
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) {
        llvm::Function* callee = call->getCalledFunction();
        if (!callee->empty()) pointers.insert(callee->getArg(use.getOperandNo()));
      } else if (user->getType()->isPointerTy()) {
        pointers.insert(user);
      }
    }
  }
}

}  // namespace weft::hlsl
