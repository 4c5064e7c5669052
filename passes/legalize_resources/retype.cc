// Once handles in variables are only numbers, their types say so, and later passes need not know.

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/ReplaceConstant.h"
#include "passes/legalize_resources/choices.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::legalize_resources {
namespace {

llvm::Type* Plain(llvm::Type* type) {
  if (!ContainsHandle(type)) return type;
  if (type->isArrayTy()) return llvm::ArrayType::get(Plain(PartType(type, 0)), PartCount(type));
  return llvm::StructType::get(type->getContext(), llvm::map_to_vector(type->subtypes(), Plain));
}

llvm::Constant* PlainConstant(llvm::Constant* constant) {
  llvm::Type* type = Plain(constant->getType());
  if (type == constant->getType()) return constant;
  if (llvm::isa<llvm::UndefValue>(constant)) return llvm::UndefValue::get(type);
  if (constant->isNullValue()) return llvm::Constant::getNullValue(type);
  std::vector<llvm::Constant*> members;
  for (unsigned i = 0; i < PartCount(type); ++i) {
    members.push_back(PlainConstant(constant->getAggregateElement(i)));
  }
  if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    return llvm::ConstantArray::get(array, members);
  }
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), members);
}

void Retype(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::CallInst, llvm::ReturnInst>(instruction)) return;
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    local->setAllocatedType(Plain(local->getAllocatedType()));
  } else if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    step->setSourceElementType(Plain(step->getSourceElementType()));
    step->setResultElementType(Plain(step->getResultElementType()));
  }
  instruction.mutateType(Plain(instruction.getType()));
  for (llvm::Use& operand : instruction.operands()) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(operand);
    if (constant != nullptr) operand.set(PlainConstant(constant));
  }
}

}  // namespace

void RetypeHandleData(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals()) {
    if (!global.hasInitializer() || !ContainsHandle(global.getValueType()) ||
        Declaration::Of(global)) {
      continue;
    }
    llvm::convertUsersOfConstantsToInstructions({&global});
    global.replaceInitializer(PlainConstant(global.getInitializer()));
  }
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) Retype(instruction);
  }
}

}  // namespace weft::legalize_resources
