#include "passes/import_resources/variables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "passes/import_resources/shapes.h"
#include "pipeline/analysis/sharing.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::import_resources {
namespace {

using llvm::GlobalVariable;

// Puts a variable of another type in the place of `global`, and leaves its accesses as they are.
GlobalVariable& Retype(GlobalVariable& global, llvm::Type* type) {
  auto* variable = new GlobalVariable(
      *global.getParent(), type, global.isConstant(), global.getLinkage(),
      global.hasInitializer() ? llvm::Constant::getNullValue(type) : nullptr, "", &global,
      global.getThreadLocalMode(), global.getAddressSpace(), global.isExternallyInitialized());
  variable->copyMetadata(&global, 0);
  variable->takeName(&global);
  global.replaceAllUsesWith(variable);
  global.eraseFromParent();
  return *variable;
}

bool DropZeros(GlobalVariable& global) {
  if (global.getAddressSpace() != kGroupSharedSpace || !global.hasInitializer() ||
      !global.getInitializer()->isNullValue()) {
    return false;
  }
  global.setInitializer(llvm::PoisonValue::get(global.getValueType()));
  return true;
}

bool IsBoolBuiltIn(const llvm::Metadata* decoration) {
  const auto* node = llvm::dyn_cast_or_null<llvm::MDNode>(decoration);
  if (node == nullptr || node->getNumOperands() != 2) return false;
  const auto is = [&](unsigned operand, auto enumerant) {
    const auto* number =
        llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(operand));
    return number != nullptr && number->equalsInt(static_cast<uint32_t>(enumerant));
  };
  return is(0, spv::Decoration::BuiltIn) &&
         (is(1, spv::BuiltIn::FrontFacing) || is(1, spv::BuiltIn::HelperInvocation) ||
          is(1, spv::BuiltIn::FullyCoveredEXT));
}

// Vulkan has three built-in inputs that are a `bool`, and no other input or output may be one.
// Clang has it the other way round.
bool RetypeTruth(GlobalVariable& global) {
  const llvm::MDNode* decorations = global.getMetadata("spirv.Decorations");
  llvm::Type* old = global.getValueType();
  if (decorations == nullptr || !global.isDeclaration() || !old->isIntOrIntVectorTy()) return false;
  const bool is_bool = llvm::any_of(decorations->operands(), IsBoolBuiltIn);
  const auto is_whole = [&](const llvm::User* user) {
    return llvm::getLoadStorePointerOperand(user) == &global && llvm::getLoadStoreType(user) == old;
  };
  if (is_bool == old->isIntOrIntVectorTy(1) || !llvm::all_of(global.users(), is_whole))
    return false;
  llvm::Type* type = old->getWithNewBitWidth(is_bool ? 1 : 32);
  GlobalVariable& variable = Retype(global, type);
  for (llvm::User* user : llvm::to_vector(variable.users())) {
    auto* access = llvm::cast<llvm::Instruction>(user);
    llvm::IRBuilder<> builder(access);
    const auto convert = [&](llvm::Value* value, llvm::Type* to) {
      return to->isIntOrIntVectorTy(1) ? builder.CreateIsNotNull(value)
                                       : builder.CreateZExt(value, to);
    };
    if (llvm::isa<llvm::StoreInst>(access)) {
      access->setOperand(0, convert(access->getOperand(0), type));
      continue;
    }
    access->replaceAllUsesWith(
        convert(builder.CreateLoad(type, &variable, access->isVolatile()), old));
    access->eraseFromParent();
  }
  return true;
}

bool IsCallTo(const llvm::User* user, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

// C++'s runtime guards a function's static against other threads, and each has its own.
bool UseAsFlag(GlobalVariable& guard) {
  const auto acquires = [](const llvm::User* user) {
    return IsCallTo(user, "__cxa_guard_acquire") && user->getType()->isIntegerTy();
  };
  const auto guards = [&](const llvm::User* user) {
    return acquires(user) || (IsCallTo(user, "__cxa_guard_release") && user->use_empty());
  };
  if (guard.use_empty() || !llvm::all_of(guard.users(), guards)) return false;
  GlobalVariable& flag = Retype(guard, llvm::Type::getInt1Ty(guard.getContext()));
  for (llvm::User* user : llvm::to_vector(flag.users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::IRBuilder<> builder(call);
    if (acquires(call)) {
      llvm::Value* is_first = builder.CreateNot(builder.CreateLoad(builder.getInt1Ty(), &flag));
      call->replaceAllUsesWith(builder.CreateZExt(is_first, call->getType()));
    } else {
      builder.CreateStore(builder.getTrue(), &flag);
    }
    call->eraseFromParent();
  }
  return true;
}

// LLVM's back end wraps their type, and reaches them through an intrinsic.
bool UnwrapPushConstants(GlobalVariable& global) {
  llvm::TargetExtType* wrapper = AsExtension(global.getValueType(), "spirv.PushConstant");
  if (wrapper == nullptr || wrapper->getNumTypeParameters() != 1 ||
      !wrapper->getTypeParameter(0)->isSized()) {
    return false;
  }
  GlobalVariable& variable = Retype(global, wrapper->getTypeParameter(0));
  for (llvm::User* user : llvm::to_vector(variable.users())) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::spv_pushconstant_getpointer) {
      continue;
    }
    call->replaceAllUsesWith(
        llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(&variable, call->getType()));
    call->eraseFromParent();
  }
  return true;
}

}  // namespace

bool RespellVariables(llvm::Module& module) {
  bool changed = false;
  for (GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    changed |= DropZeros(global) || RetypeTruth(global) || UseAsFlag(global) ||
               UnwrapPushConstants(global);
  }
  return changed;
}

}  // namespace weft::import_resources
