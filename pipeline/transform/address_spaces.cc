#include "pipeline/transform/address_spaces.h"

#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "pipeline/ir/access_paths.h"

namespace weft {
namespace {

bool IsInCode(const llvm::User* user) {
  return llvm::isa<llvm::Instruction>(user) ||
         (llvm::isa<llvm::ConstantExpr>(user) && llvm::all_of(user->users(), IsInCode));
}

bool CanMove(llvm::Value& variable) {
  for (std::vector<llvm::Value*> pointers = {&variable}; !pointers.empty();) {
    llvm::Value* pointer = pointers.back();
    pointers.pop_back();
    for (const llvm::Use& use : pointer->uses()) {
      llvm::User* user = use.getUser();
      if (!IsInCode(user)) return false;
      if (llvm::isa<llvm::GEPOperator>(user) && user->getType()->isPointerTy()) {
        pointers.push_back(user);
      } else if (!llvm::isa<llvm::AddrSpaceCastOperator, llvm::MemIntrinsic>(user)) {
        auto* access = llvm::dyn_cast<llvm::Instruction>(user);
        const auto memory = access != nullptr ? MemoryOperandOf(*access) : std::nullopt;
        if (!memory || memory->pointer != &use) return false;
      }
    }
  }
  return true;
}

// An intrinsic is named after the types of its pointers.
void Redeclare(llvm::MemIntrinsic& transfer) {
  llvm::SmallVector<llvm::Type*, 3> types = {transfer.getRawDest()->getType()};
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer)) {
    types.push_back(copy->getRawSource()->getType());
  }
  types.push_back(transfer.getLength()->getType());
  transfer.setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(
      transfer.getModule(), transfer.getIntrinsicID(), types));
}

}  // namespace

bool MoveToAddressSpace(llvm::GlobalVariable& global, unsigned space) {
  global.removeDeadConstantUsers();
  if (!CanMove(global)) return false;
  llvm::convertUsersOfConstantsToInstructions({&global});
  auto* moved = new llvm::GlobalVariable(
      *global.getParent(), global.getValueType(), global.isConstant(), global.getLinkage(),
      global.hasInitializer() ? global.getInitializer() : nullptr, "", &global,
      global.getThreadLocalMode(), space);
  moved->copyAttributesFrom(&global);
  moved->copyMetadata(&global, 0);
  moved->takeName(&global);

  std::vector<llvm::User*> users(global.user_begin(), global.user_end());
  for (llvm::Use& use : llvm::make_early_inc_range(global.uses())) use.set(moved);
  global.eraseFromParent();
  while (!users.empty()) {
    llvm::User* user = users.back();
    users.pop_back();
    if (auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(user)) {
      Redeclare(*transfer);
    } else if (llvm::isa<llvm::GetElementPtrInst>(user)) {
      user->mutateType(moved->getType());
      llvm::append_range(users, user->users());
    } else if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == moved->getType()) {
      user->replaceAllUsesWith(user->getOperand(0));
      llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    }
  }
  return true;
}

}  // namespace weft
