#include "targets/expansion.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/relaxed.h"

namespace weft {
namespace {

llvm::SmallString<64> OperationFor(std::string_view name) {
  llvm::SmallString<64> operation("spirv.");
  operation += llvm::StringRef(name);
  return operation;
}

}  // namespace

unsigned ComponentCount(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

bool Expansion::Replace(Unit& unit, llvm::CallInst& call, const Spelling& spelling,
                        IrOp operation) {
  Expansion expansion(unit, call, spelling);
  const llvm::Instruction* before = call.getPrevNode();
  llvm::Value* value = nullptr;
  if (HasTypes(call, operation != IrOp::kNone ? std::string_view(RowOf(operation).types)
                                              : spelling.types)) {
    value = spelling.expand ? spelling.expand(expansion) : expansion.Emit(expansion.operands());
  }
  if (expansion.has_failed_) return false;
  if (value == nullptr || (!call.getType()->isVoidTy() && value->getType() != call.getType())) {
    expansion.Fail("'" + call.getCalledOperand()->getName() + "' cannot take these types");
    return false;
  }
  if (value == &call) return true;
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction != nullptr && !llvm::is_contained(call.args(), value) &&
      call.hasMetadataOtherThanDebugLoc()) {
    for (const llvm::StringRef kind : {kRelaxedMetadata, llvm::StringLiteral("weft.precise")}) {
      if (llvm::MDNode* node = call.getMetadata(kind)) instruction->setMetadata(kind, node);
    }
  }
  if (llvm::MDNode* mark =
          call.hasMetadataOtherThanDebugLoc() ? call.getMetadata("weft.precise") : nullptr) {
    for (llvm::Instruction* made = call.getPrevNode(); made != before && made != nullptr;
         made = made->getPrevNode()) {
      if (llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator>(made) &&
          made->getType()->isFPOrFPVectorTy())
        made->setMetadata("weft.precise", mark);
    }
  }
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return true;
}

llvm::Value* Expansion::Emit(std::string_view name, llvm::Type* result, Operands operands) {
  return Emit(name, result, operands, spelling_.effect);
}

llvm::Value* Expansion::Emit(std::string_view name, llvm::Type* result, Operands operands,
                             Effect effect) {
  return CallOperation(ir_, OperationFor(name), result, operands, effect, ConvergenceToken(call_));
}

llvm::Value* Expansion::Convergent(llvm::Intrinsic::ID intrinsic, llvm::Type* overload,
                                   Operands operands) {
  llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
  call_.getOperandBundlesAsDefs(bundles);
  llvm::CallInst* call = ir_.CreateCall(
      llvm::Intrinsic::getOrInsertDeclaration(call_.getModule(), intrinsic, overload), operands,
      bundles);
  call->setConvergent();
  return call;
}

llvm::Value* Expansion::ByComponent(llvm::function_ref<llvm::Value*(Operands)> function) {
  if (!result()->isVectorTy()) return function(operands());
  llvm::Value* vector = llvm::PoisonValue::get(result());
  for (unsigned i = 0; i < ComponentCount(result()); ++i) {
    llvm::SmallVector<llvm::Value*, 12> scalars = operands();
    for (llvm::Value*& scalar : scalars) {
      if (scalar->getType()->isVectorTy()) scalar = ir_.CreateExtractElement(scalar, i);
    }
    llvm::Value* component = function(scalars);
    if (component->getType() != result()->getScalarType()) return nullptr;
    vector = ir_.CreateInsertElement(vector, component, i);
  }
  return vector;
}

llvm::Value* Expansion::Fail(const llvm::Twine& message) {
  unit_.Error(call_, message);
  has_failed_ = true;
  return nullptr;
}

}  // namespace weft
